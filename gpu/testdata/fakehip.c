// A test double of libamdhip64 and libhiprtc. It compiles the same HIP source for the host
// with c++, runs a grid as loops, and holds work back until its stream is waited for.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum { invalidValue = 1, outOfMemory = 2, invalidDevice = 101, invalidImage = 200, notFound = 500 };
static const size_t capacity = 1 << 30;
static atomic_size_t used;
static _Thread_local int selected;

// Like the real library, every call that touches a device needs one to be current on this thread.
#define ON_DEVICE if (!selected) return invalidDevice

const char *hipGetErrorString(int code) { return code == outOfMemory ? "out of memory" : "failure"; }
int hipGetDeviceCount(int *count) { *count = 1; return 0; }
int hipSetDevice(int device) { selected = device == 0; return selected ? 0 : invalidDevice; }
int hipDeviceGetName(char *name, int size, int device) { snprintf(name, size, "HIP test double"); return 0; }
int hipDeviceTotalMem(size_t *bytes, int device) { *bytes = capacity; return 0; }
int hipMemGetInfo(size_t *available, size_t *total) { ON_DEVICE; *available = capacity - used; *total = capacity; return 0; }

int hipMalloc(void **p, size_t bytes) {
	ON_DEVICE;
	if (bytes > capacity - used) return outOfMemory;
	size_t *block = malloc(bytes + 16);
	used += *block = bytes;
	*p = memset(block + 2, 0xA5, bytes);
	return 0;
}
int hipFree(void *p) { ON_DEVICE; used -= ((size_t *)p)[-2]; free((size_t *)p - 2); return 0; }
int hipHostMalloc(void **p, size_t bytes, unsigned flags) { ON_DEVICE; *p = malloc(bytes); return 0; }
int hipHostFree(void *p) { ON_DEVICE; free(p); return 0; }
int hipHostRegister(void *p, size_t bytes, unsigned flags) { ON_DEVICE; return 0; }
int hipHostUnregister(void *p) { ON_DEVICE; return 0; }

// A kernel ignores the arguments that it does not declare.
enum { mostArguments = 32, mostThreads = 256, stackBytes = 64 << 10 };
#define FOUR(a) (a)[0], (a)[1], (a)[2], (a)[3]
#define SIXTEEN(a) FOUR(a), FOUR(a + 4), FOUR(a + 8), FOUR(a + 12)
typedef struct { void *library; void (*entry)(); unsigned *(*indexes)(void); void (**barrier)(void); int arguments; } module;
typedef struct { void *dst, *src; size_t bytes; int value; module *m; unsigned blocks, threads; uint64_t a[mostArguments]; } work;
typedef struct { work queue[64]; int length; } stream;

int hipStreamCreateWithFlags(stream **s, unsigned flags) { ON_DEVICE; *s = calloc(1, sizeof **s); return 0; }
int hipStreamDestroy(stream *s) { ON_DEVICE; free(s); return 0; }

int hipMemcpyAsync(void *dst, void *src, size_t bytes, int kind, stream *s) {
	ON_DEVICE;
	if (kind != 4) return invalidValue;
	s->queue[s->length++] = (work){dst, src, bytes};
	return 0;
}
int hipMemsetD8Async(void *dst, unsigned char value, size_t bytes, stream *s) {
	ON_DEVICE;
	s->queue[s->length++] = (work){dst, NULL, bytes, value};
	return 0;
}
int hipModuleLaunchKernel(module *m, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                          unsigned shared, stream *s, uint64_t **args, void **extra) {
	ON_DEVICE;
	if (gx == 0 || gy * gz * by * bz != 1 || extra || m->arguments > mostArguments || bx > mostThreads) return invalidValue;
	work w = {.m = m, .blocks = gx, .threads = bx};
	for (int i = 0; i < m->arguments; i++) w.a[i] = *args[i];
	s->queue[s->length++] = w;
	return 0;
}

// The threads of a block that has barriers are coroutines, each of which runs as far as the next barrier in turn.
static _Thread_local struct { work *w; ucontext_t scheduler, *threads; int running, ended; } block;

static void runThread(void) { block.w->m->entry(SIXTEEN(block.w->a), SIXTEEN(block.w->a + 16)); block.ended++; }
static void barrier(void) { swapcontext(&block.threads[block.running], &block.scheduler); }

static void runInTurns(work *w, unsigned *thread, char *stacks) {
	for (int t = 0; t < w->threads; t++) {
		getcontext(&block.threads[t]);
		block.threads[t].uc_stack = (stack_t){.ss_sp = stacks + t * stackBytes, .ss_size = stackBytes};
		block.threads[t].uc_link = &block.scheduler;
		makecontext(&block.threads[t], runThread, 0);
	}
	for (block.ended = 0; !block.ended;)
		for (int t = 0; t < w->threads; t++) {
			*thread = block.running = t;
			swapcontext(&block.scheduler, &block.threads[t]);
		}
	if (block.ended != w->threads) abort(); // they did not all meet the same barriers
}

static void runGrid(work *w) {
	unsigned *index = w->m->indexes();
	char *stacks = w->m->barrier ? malloc(mostThreads * stackBytes) : NULL;
	block.w = w, block.threads = stacks ? malloc(mostThreads * sizeof(ucontext_t)) : NULL;
	for (index[0] = 0; index[0] < w->blocks; index[0]++)
		if (stacks) runInTurns(w, &index[1], stacks);
		else for (index[1] = 0; index[1] < w->threads; index[1]++) runThread();
	free(stacks), free(block.threads);
}

int hipStreamSynchronize(stream *s) {
	ON_DEVICE;
	for (work *w = s->queue; w < s->queue + s->length; w++) {
		if (!w->m) {
			w->src ? memcpy(w->dst, w->src, w->bytes) : memset(w->dst, w->value, w->bytes);
			continue;
		}
		runGrid(w);
	}
	s->length = 0;
	return 0;
}

// The code object is the number of the kernel's arguments and the path of a shared library.
int hipModuleLoadData(module **m, const char *image) {
	ON_DEVICE;
	char *path;
	*m = calloc(1, sizeof **m);
	(*m)->arguments = strtol(image, &path, 10);
	(*m)->library = dlopen(path, RTLD_NOW);
	unlink(path);
	return (*m)->library ? 0 : invalidImage;
}
int hipModuleGetFunction(module **f, module *m, const char *name) {
	ON_DEVICE;
	m->indexes = dlsym(m->library, "indexes");
	if ((m->barrier = dlsym(m->library, "__syncthreads"))) *m->barrier = barrier;
	m->entry = dlsym(m->library, name);
	*f = m;
	return m->entry ? 0 : notFound;
}
int hipModuleUnload(module *m) { ON_DEVICE; dlclose(m->library); free(m); return 0; }

typedef struct { char *source, *code; } program;

static const char prelude[] =
	"#define __shared__ static thread_local\n#define __global__\n#define __device__\nstatic thread_local struct { unsigned x; } place[2];\n"
	"#define blockIdx place[0]\n#define threadIdx place[1]\nextern \"C\" void *indexes() { return place; }\n";

int hiprtcCreateProgram(program **p, const char *source, const char *name, int headers, void *texts, void *names) {
	*p = calloc(1, sizeof **p);
	(*p)->source = strdup(source);
	return headers;
}
int hiprtcCompileProgram(program *p, int count, const char **options) {
	ON_DEVICE;
	static atomic_int serial;
	char *path, *command;
	// The host compiler fuses wherever the real one would: unless it is told not to.
	const char *contract = "-ffp-contract=fast";
	for (int i = 0; i < count; i++)
		if (strstr(options[i], "-ffp-contract")) contract = options[i];
	asprintf(&path, "%s/%d.so", getenv("DEVMATH_FAKE_HIP"), serial++);
	asprintf(&command, "c++ -x c++ -O2 -march=native %s -shared -fPIC -o %s -", contract, path);
	FILE *compiler = popen(command, "w");
	fprintf(compiler, "%s%s%s", prelude, strstr(p->source, "__syncthreads") ? "void (*__syncthreads)();\n" : "", p->source);
	int arguments = 1;
	for (char *c = strstr(p->source, "__global__"); *c != ')'; c++) arguments += *c == ',';
	asprintf(&p->code, "%d%s", arguments, path);
	free(path), free(command);
	return pclose(compiler) ? 6 : 0;
}
int hiprtcGetProgramLogSize(program *p, size_t *size) { *size = 0; return 0; }
int hiprtcGetProgramLog(program *p, char *log) { return 0; }
int hiprtcGetCodeSize(program *p, size_t *size) { *size = strlen(p->code); return 0; }
int hiprtcGetCode(program *p, char *code) { memcpy(code, p->code, strlen(p->code)); return 0; }
int hiprtcDestroyProgram(program **p) { free((*p)->source), free((*p)->code), free(*p); return 0; }
