//go:build cgo && linux && (amd64 || arm64)

package driver

/*
#define _GNU_SOURCE
#include <errno.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// These report the present setting, as the real functions do, and change nothing.
static int keepAction(int signal, const struct sigaction *wanted, struct sigaction *old) { return sigaction(signal, NULL, old); }
static int keepStack(const stack_t *wanted, stack_t *old) { return sigaltstack(NULL, old); }

// segment returns the library's program header of a type, or an empty one.
static Elf64_Phdr segment(struct dl_phdr_info *library, int type) {
	for (int i = 0; i < library->dlpi_phnum; i++)
		if (library->dlpi_phdr[i].p_type == type) return library->dlpi_phdr[i];
	return (Elf64_Phdr){0};
}

// dynamic returns an entry of the library's dynamic section, or 0.
static size_t dynamic(struct dl_phdr_info *library, int tag) {
	Elf64_Dyn *entry = (Elf64_Dyn *)(library->dlpi_addr + segment(library, PT_DYNAMIC).p_vaddr);
	while (entry->d_tag != tag && entry->d_tag != DT_NULL) entry++;
	return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// table is dynamic for an address. glibc has added the library's base to it, and musl has not.
static void *table(struct dl_phdr_info *library, int tag) {
	size_t address = dynamic(library, tag);
	return (void *)(address < library->dlpi_addr ? library->dlpi_addr + address : address);
}

// setSlot writes to the global offset table, whose whole pages within RELRO the loader has made read-only.
static int setSlot(struct dl_phdr_info *library, size_t offset, void *function) {
	size_t size = getpagesize();
	Elf64_Phdr relro = segment(library, PT_GNU_RELRO);
	int readOnly = offset >= (relro.p_vaddr & -size) && offset < ((relro.p_vaddr + relro.p_memsz) & -size);
	void **slot = (void **)(library->dlpi_addr + offset), *page = (void *)((size_t)slot & -size);
	if (readOnly && mprotect(page, size, PROT_READ | PROT_WRITE)) return errno;
	*slot = function;
	return readOnly && mprotect(page, size, PROT_READ) ? errno : 0;
}

static int rebindRelocations(struct dl_phdr_info *library, int tableTag, int sizeTag) {
	Elf64_Rela *relocations = table(library, tableTag);
	Elf64_Sym *symbols = table(library, DT_SYMTAB);
	char *names = table(library, DT_STRTAB);
	int failure = 0;
	for (size_t i = 0, n = dynamic(library, sizeTag) / sizeof *relocations; i < n && !failure; i++) {
		char *name = names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
		if (!strcmp(name, "sigaction")) failure = setSlot(library, relocations[i].r_offset, keepAction);
		if (!strcmp(name, "sigaltstack")) failure = setSlot(library, relocations[i].r_offset, keepStack);
	}
	return failure;
}

static int rebindIfCompiler(struct dl_phdr_info *library, size_t size, void *unused) {
	if (!strstr(library->dlpi_name, "/libamd_comgr") && !strstr(library->dlpi_name, "/libLLVM")) return 0;
	return rebindRelocations(library, DT_RELA, DT_RELASZ) ?: rebindRelocations(library, DT_JMPREL, DT_PLTRELSZ);
}

static int rebindCompiler(void) { return dl_iterate_phdr(rebindIfCompiler, NULL); }
*/
import "C"

import (
	"fmt"
	"syscall"
)

// keepSignalsFromCompiler stops ROCm's compiler, which must be loaded, from changing how signals are handled.
//
// That compiler is LLVM, inside comgr or beside it. While it works it installs handlers for the whole process,
// so a nil dereference in any goroutine is taken for its own crash, and a SIGTERM never reaches os/signal.
// It has no switch for this. Putting Go's handlers back afterwards is too late, and compiling in a child
// process is not enough, as the HIP runtime compiles kernels of its own. So the calls that these
// libraries make to sigaction and sigaltstack are bound to functions that change nothing.
func keepSignalsFromCompiler() error {
	if errno := C.rebindCompiler(); errno != 0 {
		return fmt.Errorf("keeping ROCm's compiler from taking over signals: %w", syscall.Errno(errno))
	}
	return nil
}
