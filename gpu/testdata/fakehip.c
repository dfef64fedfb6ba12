// A test double of libamdhip64 and libhiprtc, with two devices. It compiles the same HIP source for the
// host with c++, runs a grid as loops, and holds work back until its stream is waited for.
// It is as strict as the real libraries, or stricter. DEVMATH_FAKE_HIP names a folder for its files.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { invalidValue = 1, outOfMemory = 2, invalidDevice = 101, invalidImage = 200, notFound = 500, notRegistered = 713 };
enum { devices = 2, capacity = 1 << 30 };
static const char *const architectures[devices] = {"gfx90a:sramecc+:xnack-", "gfx1100"};
static atomic_size_t used;

// A thread starts with a device that does not exist, so that a call fails unless one was made current for it.
enum { noDevice = 7 };
static _Thread_local int current = noDevice;
#define ON_DEVICE if (current == noDevice) return invalidDevice

const char *hipGetErrorString(int code) { return code == outOfMemory ? "out of memory" : "failure"; }
int hipGetDeviceCount(int *count) { *count = devices; return 0; }
int hipGetDevice(int *device) { *device = current; return 0; }
int hipSetDevice(int device) {
	if (device != noDevice && (device < 0 || device >= devices)) return invalidDevice;
	current = device;
	return 0;
}
int hipDeviceGetName(char *name, int size, int device) { snprintf(name, size, "HIP test double"); return 0; }
int hipDeviceTotalMem(size_t *bytes, int device) { *bytes = capacity; return 0; }
int hipGetDeviceProperties(char *properties, int device) {
	enum { size = 792, gcnArchName = 396 }; // in ROCm 5's hip_runtime_api.h
	strcpy((char *)memset(properties, '?', size) + gcnArchName, architectures[device]);
	return 0;
}
int hipMemGetInfo(size_t *available, size_t *total) { ON_DEVICE; *available = capacity - used; *total = capacity; return 0; }

// Memory.

// An allocation starts with its description, which is linked to the others.
typedef struct allocation { _Alignas(16) size_t bytes; int device; struct allocation *next; } allocation;
static allocation *allocations;
static pthread_mutex_t allocationsLock = PTHREAD_MUTEX_INITIALIZER;

int hipMalloc(void **p, size_t bytes) {
	ON_DEVICE;
	if (bytes > capacity - used) return outOfMemory;
	allocation *a = malloc(sizeof *a + bytes);
	used += bytes;
	*p = memset(a + 1, 0xA5, bytes);
	pthread_mutex_lock(&allocationsLock);
	*a = (allocation){bytes, current, allocations};
	allocations = a;
	return pthread_mutex_unlock(&allocationsLock);
}

// locate copies the description of the allocation that p lies in, and returns its start or NULL. It may also remove it.
static char *locate(char *p, allocation *description, int remove) {
	pthread_mutex_lock(&allocationsLock);
	allocation **link = &allocations, *a;
	while ((a = *link) && (size_t)(p - (char *)(a + 1)) >= a->bytes) link = &a->next;
	if (a) *description = *a;
	if (a && remove) *link = a->next;
	pthread_mutex_unlock(&allocationsLock);
	return a ? (char *)(a + 1) : NULL;
}
int hipFree(char *p) {
	ON_DEVICE;
	allocation a;
	if (locate(p, &a, 1) != p) abort();
	used -= a.bytes;
	free((allocation *)p - 1);
	return 0;
}
int hipMemGetAddressRange(char **start, size_t *bytes, char *p) {
	ON_DEVICE;
	allocation a;
	if (!(*start = locate(p, &a, 0))) return notFound;
	*bytes = a.bytes;
	return 0;
}
int hipPointerGetAttribute(void *value, int attribute, char *p) {
	enum { devicePointer = 3, deviceOrdinal = 9 };
	ON_DEVICE;
	allocation a;
	if (!locate(p, &a, 0)) return invalidValue;
	if (attribute == devicePointer) *(char **)value = p;
	else if (attribute == deviceOrdinal) *(int *)value = a.device;
	else return invalidValue;
	return 0;
}
int hipHostMalloc(void **p, size_t bytes, unsigned flags) { ON_DEVICE; *p = malloc(bytes); return 0; }
int hipHostFree(void *p) { ON_DEVICE; free(p); return 0; }

typedef struct region { char *start, *end; struct region *next; } region;
static region *regions;
static pthread_mutex_t regionsLock = PTHREAD_MUTEX_INITIALIZER;

// The real library accepts overlapping regions, and goes wrong later.
int hipHostRegister(char *p, size_t bytes, unsigned flags) {
	ON_DEVICE;
	if (madvise((void *)((uintptr_t)p & -4096), 1, MADV_POPULATE_WRITE)) return invalidValue; // it is read-only
	pthread_mutex_lock(&regionsLock);
	for (region *r = regions; r; r = r->next)
		if (p < r->end && r->start < p + bytes) abort();
	regions = memcpy(malloc(sizeof(region)), &(region){p, p + bytes, regions}, sizeof(region));
	return pthread_mutex_unlock(&regionsLock);
}
int hipHostUnregister(char *p) {
	ON_DEVICE;
	pthread_mutex_lock(&regionsLock);
	region **link = &regions, *found;
	while ((found = *link) && found->start != p) link = &found->next;
	if (found) *link = found->next;
	pthread_mutex_unlock(&regionsLock);
	int status = found ? 0 : notRegistered;
	free(found);
	return status;
}

// Modules. A code object is the number of the kernel's arguments and the path of a shared library.

typedef struct {
	void *library;
	const char *image; // the caller's, which the real library reads for as long as the module is loaded
	char *imageAsLoaded;
	int arguments;
	void (*run)(uint64_t *arguments);
	unsigned *(*indexes)(void);
	void (**barrier)(void);
	int (**swizzle)(int, int);
} module;

#define IMAGE_KEPT(m) if (strcmp((m)->image, (m)->imageAsLoaded)) return invalidImage

int hipModuleLoadData(module **m, const char *image) {
	ON_DEVICE;
	char *path;
	int arguments = strtol(image, &path, 10);
	void *library = dlopen(path, RTLD_NOW);
	if (!library) return invalidImage;
	unlink(path);
	*m = malloc(sizeof **m);
	**m = (module){library, image, strdup(image), arguments, dlsym(library, "run"), dlsym(library, "indexes"), dlsym(library, "__syncthreads"), dlsym(library, "__builtin_amdgcn_ds_swizzle")};
	return 0;
}
int hipModuleGetFunction(module **f, module *m, const char *name) {
	ON_DEVICE;
	IMAGE_KEPT(m);
	*f = m;
	return dlsym(m->library, name) ? 0 : notFound;
}
int hipModuleUnload(module *m) { ON_DEVICE; IMAGE_KEPT(m); dlclose(m->library); free(m->imageAsLoaded); free(m); return 0; }

// Streams.

enum { mostArguments = 4096 / 8, mostThreads = 1024, warpSize = 32, stackBytes = 64 << 10 };
typedef struct work {
	void *dst, *src; // a copy, or with no src a fill
	size_t bytes;
	int value;
	module *m; // or a launch
	unsigned blocks, threads;
	uint64_t *arguments;
	struct work *next;
} work;
typedef struct { work *first, *last; pthread_mutex_t lock; } stream;

static int enqueue(stream *s, work w) {
	work *added = memcpy(malloc(sizeof w), &w, sizeof w);
	pthread_mutex_lock(&s->lock);
	*(s->first ? &s->last->next : &s->first) = added;
	s->last = added;
	return pthread_mutex_unlock(&s->lock);
}

int hipStreamCreateWithFlags(stream **s, unsigned flags) { ON_DEVICE; *s = calloc(1, sizeof **s); return pthread_mutex_init(&(*s)->lock, NULL); }
int hipStreamDestroy(stream *s) { ON_DEVICE; free(s); return 0; }

int hipMemcpyAsync(void *dst, void *src, size_t bytes, int kind, stream *s) {
	ON_DEVICE;
	return kind == 4 ? enqueue(s, (work){dst, src, bytes}) : invalidValue;
}
int hipMemsetD8Async(void *dst, unsigned char value, size_t bytes, stream *s) { ON_DEVICE; return enqueue(s, (work){dst, NULL, bytes, value}); }

int hipModuleLaunchKernel(module *m, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                          unsigned shared, stream *s, uint64_t **args, void **extra) {
	ON_DEVICE;
	IMAGE_KEPT(m);
	if (gx == 0 || gy * gz * by * bz != 1 || extra || m->arguments > mostArguments || bx > mostThreads || bx % warpSize) return invalidValue;
	work w = {.m = m, .blocks = gx, .threads = bx, .arguments = calloc(m->arguments, sizeof(uint64_t))};
	for (int i = 0; i < m->arguments; i++) w.arguments[i] = *args[i];
	return enqueue(s, w);
}

// The threads of a block that meet are coroutines. Each warp in turn runs as far as the next barrier,
// and within it each thread in turn as far as the next shuffle. So a missing barrier shows.
typedef enum { atShuffle, atBarrier, ended } stop;
typedef struct { void *stack; stop stop; int shuffles, shown[2]; } thread;
static _Thread_local struct { work *w; void *scheduler; thread *threads; int running; } block;

// This leaves one stack for another. The C library's swapcontext would make a system call each time.
void switchStacks(void **from, void *to);
asm(".text\nswitchStacks: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; mov %rsp, (%rdi)\n"
    "mov %rsi, %rsp; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret");

static void halt(stop s) {
	block.threads[block.running].stop = s;
	switchStacks(&block.threads[block.running].stack, block.scheduler);
}
static void runThread(void) { block.w->m->run(block.w->arguments); halt(ended); }
static void barrier(void) { halt(atBarrier); }

// A pattern has masks with which to and, or and xor the lane's number. A thread is at most one shuffle ahead of another.
static int swizzle(int value, int pattern) {
	int self = block.running, turn = block.threads[self].shuffles++ % 2;
	int lane = ((self & pattern & 31) | (pattern >> 5 & 31)) ^ (pattern >> 10 & 31);
	block.threads[self].shown[turn] = value;
	halt(atShuffle);
	return block.threads[(self & -warpSize) + lane].shown[turn];
}

static stop runWarp(int first, unsigned *index) {
	do
		for (int t = first; t < first + warpSize; t++) {
			*index = block.running = t;
			switchStacks(&block.scheduler, block.threads[t].stack);
			if (block.threads[t].stop != block.threads[first].stop) abort(); // they did not all meet the same shuffles
		}
	while (block.threads[first].stop == atShuffle);
	return block.threads[first].stop;
}

static void runInTurns(work *w, unsigned *index, char *stacks) {
	for (int t = 0; t < w->threads; t++) {
		void **top = (void **)(stacks + (t + 1) * stackBytes) - t % 64 * 8; // staggered, for the cache
		top[-2] = runThread;
		block.threads[t] = (thread){top - 8};
	}
	do
		for (int first = 0; first < w->threads; first += warpSize)
			if (runWarp(first, index) != block.threads[0].stop) abort(); // or the same barriers
	while (block.threads[0].stop != ended);
}

static void runGrid(work *w) {
	unsigned *index = w->m->indexes(), floatMode = __builtin_ia32_stmxcsr();
	char *stacks = w->m->barrier ? malloc(w->threads * stackBytes) : NULL;
	if (stacks) *w->m->barrier = barrier, *w->m->swizzle = swizzle;
	block.w = w, block.threads = stacks ? malloc(w->threads * sizeof(thread)) : NULL;
	for (index[0] = 0; index[0] < w->blocks; index[0]++)
		if (stacks) runInTurns(w, &index[1], stacks);
		else for (index[1] = 0; index[1] < w->threads; index[1]++) w->m->run(w->arguments);
	free(stacks), free(block.threads);
	__builtin_ia32_ldmxcsr(floatMode); // as threads that take turns may restore each other's
}

int hipStreamSynchronize(stream *s) {
	ON_DEVICE;
	pthread_mutex_lock(&s->lock);
	for (work *w; (w = s->first); free(w->arguments), free(w)) {
		if (w->m) runGrid(w);
		else if (w->src) memcpy(w->dst, w->src, w->bytes);
		else memset(w->dst, w->value, w->bytes);
		s->first = w->next;
	}
	return pthread_mutex_unlock(&s->lock);
}

// The compiler.

typedef struct { char *source, *code, *log; } program;

// The card's estimates of roots are as far off as it allows, to a side that varies with the operand:
// 1 ULP for float32, which flushes subnormals, and 2**29 ULP for a float64 reciprocal root.
static const char prelude[] =
	"#define __shared__ static thread_local\n#define __global__\n#define __device__\n#define amdgpu_flat_work_group_size(least, most)\n"
	"static thread_local struct { unsigned x; } place[2];\n"
	"#define blockIdx place[0]\n#define threadIdx place[1]\nextern \"C\" void *indexes() { return place; }\n"
	"#ifndef ROOT_ERROR\n#define ROOT_ERROR 1\n#endif\n"
	"template <class Bits, class F> static F estimate(F x, F y, Bits error) {\n"
	"	int side = (int)(__builtin_bit_cast(Bits, x) % 3) - 1;\n"
	"	return __builtin_isnormal(y) ? __builtin_bit_cast(F, __builtin_bit_cast(Bits, y) + side * error) : y;\n}\n"
	"#define __builtin_amdgcn_sqrtf(x) estimate(x, __builtin_sqrtf(__builtin_fabsf(x) < 0x1p-126f ? x * 0 : x), (unsigned)ROOT_ERROR)\n"
	"#define __builtin_amdgcn_rsq(x) estimate(x, 1 / __builtin_sqrt(x), 1ull << 29)\n"
	"struct argument { unsigned long long bits; template <class T> operator T() { return (T)bits; } };\n"
	"struct floatMode {\n#ifdef FLUSH\n"
	"	unsigned old = __builtin_ia32_stmxcsr();\n"
	"	floatMode() { __builtin_ia32_ldmxcsr(old | 0x8040); }\n"
	"	~floatMode() { __builtin_ia32_ldmxcsr(old); }\n#endif\n};\n";

int hiprtcCreateProgram(program **p, const char *source, const char *name, int headers, void *texts, void *names) {
	*p = calloc(1, sizeof **p);
	(*p)->source = strdup(source), (*p)->log = "";
	return headers;
}

// DEVMATH_FAKE_HIP_OPTION is a further option for c++, with which a test makes the code wrong.
int hiprtcCompileProgram(program *p, int count, const char **options) {
	enum { compilationFailed = 6 };
	ON_DEVICE;
	// The host compiler fuses wherever the real one would: unless it is told not to.
	const char *contract = "-ffp-contract=fast", *aliasing = "", *architecture = "";
	for (int i = 0; i < count; i++) {
		if (strstr(options[i], "-ffp-contract")) contract = options[i];
		if (strstr(options[i], "-aliasing")) aliasing = options[i];
		if (strstr(options[i], "--offload-arch=")) architecture = strchr(options[i], '=') + 1;
	}
	if (strcmp(architecture, architectures[current])) {
		p->log = "Please provide architecture";
		return compilationFailed;
	}
	static atomic_int serial;
	char *path, *command;
	asprintf(&path, "%s/%d-%d.so", getenv("DEVMATH_FAKE_HIP"), getpid(), serial++);
	asprintf(&command, "c++ -x c++ -O1 -fexpensive-optimizations -march=native -fsanitize=alignment -fsanitize-undefined-trap-on-error %s %s %s -shared -fPIC -o %s -", contract, aliasing, getenv("DEVMATH_FAKE_HIP_OPTION") ?: "", path);
	FILE *compiler = popen(command, "w");
	int meets = strstr(p->source, "__syncthreads") || strstr(p->source, "ds_swizzle");
	fprintf(compiler, "%s%s%s", prelude, meets ? "void (*__syncthreads)();\nint (*__builtin_amdgcn_ds_swizzle)(int, int);\n" : "", p->source);

	// The function run calls the kernel with an array of arguments.
	const char *c = strstr(p->source, "__global__ void ") + strlen("__global__ void ");
	fprintf(compiler, "extern \"C\" void run(argument *a) { floatMode mode; %.*s(a[0]", (int)strcspn(c, "("), c);
	int arguments = 1;
	for (; *c != ')'; c++)
		if (*c == ',') fprintf(compiler, ", a[%d]", arguments++);
	fprintf(compiler, "); }\n");
	asprintf(&p->code, "%d%s", arguments, path);
	free(path), free(command);
	return pclose(compiler) ? compilationFailed : 0;
}
int hiprtcGetProgramLogSize(program *p, size_t *size) { *size = strlen(p->log); return 0; }
int hiprtcGetProgramLog(program *p, char *log) { memcpy(log, p->log, strlen(p->log)); return 0; }
int hiprtcGetCodeSize(program *p, size_t *size) { *size = strlen(p->code); return 0; }
int hiprtcGetCode(program *p, char *code) { memcpy(code, p->code, strlen(p->code)); return 0; }
int hiprtcDestroyProgram(program **p) { free((*p)->source), free((*p)->code), free(*p); return 0; }
