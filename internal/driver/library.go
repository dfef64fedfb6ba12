//go:build cgo && linux && (amd64 || arm64)

package driver

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Every function that is bound takes only integers and pointers, and ignores any more than it declares.
typedef uintptr_t word;
typedef word (*function)(word, word, word, word, word, word, word, word, word, word, word);
typedef int (*unary)(word);

// invoke calls f with a device current: see the Go type selection. It is one
// call from Go, as between two the goroutine could move to another thread.
static word invoke(word save, word enter, word leave, word device, word f, word *a) {
	word saved = 0;
	int failure = save ? ((unary)save)((word)&saved) : 0;
	if (!failure && enter) failure = ((unary)enter)(device);
	if (failure) return failure;
	word result = ((function)f)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
	if (leave) ((unary)leave)(saved);
	return result;
}

// launch is invoke for a kernel, whose arguments the platforms take by their addresses.
static word launch(word save, word enter, word leave, word device, word f,
                   word kernel, word blocks, word threads, word sharedBytes, word stream, uint64_t *arguments, int count) {
	uint64_t *addresses[count];
	for (int i = 0; i < count; i++) addresses[i] = &arguments[i];
	const word extra = 0;
	return invoke(save, enter, leave, device, f, (word[]){kernel, blocks, 1, 1, threads, 1, 1, sharedBytes, stream, (word)addresses, extra});
}

static char *text(word address) { return (char *)address; }
static void *pointer(word address) { return (void *)address; }

static word load(char *name, char *problem, int size) {
	void *handle = dlopen(name, RTLD_NOW);
	if (!handle) strncpy(problem, dlerror(), size - 1);
	return (word)handle;
}

static word find(word handle, char *name) { return (word)dlsym((void *)handle, name); }
*/
import "C"

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"unsafe"
)

// A library is some C functions of a shared library.
type library struct {
	file      string
	functions map[string]uintptr // their addresses, by our names for them
}

// load opens the first of the files that it can. The symbols map our name for each function to the library's.
func load(files []string, symbols map[string]string) (library, error) {
	var first error
	for _, file := range files {
		var problem [512]byte
		handle := C.load(cString(file), (*C.char)(unsafe.Pointer(&problem[0])), C.int(len(problem)))
		if handle == 0 {
			first = cmp.Or(first, errors.New(goString(problem[:])))
			continue
		}
		l := library{file, map[string]uintptr{}}
		for name, symbol := range symbols {
			if l.functions[name] = uintptr(C.find(handle, cString(symbol))); l.functions[name] == 0 {
				return library{}, fmt.Errorf("%s lacks %s", file, symbol)
			}
		}
		return l, nil
	}
	return library{}, first
}

// call returns the raw result. The directive keeps in place whatever an argument was converted from.
//
//go:uintptrescapes
func (l library) call(name string, args ...uintptr) uintptr {
	return selection{}.invoke(l.functions[name], args)
}

// A selection makes a device current for one call. Both platforms keep that for each thread, and other
// libraries rely on theirs, so it is put back: save(&old), enter(device), the call, leave(old).
// Each step is skipped if its function is zero.
type selection struct{ save, enter, leave, device uintptr }

func (s selection) invoke(f uintptr, args []uintptr) uintptr {
	var words [11]uintptr
	copy(words[:], args)
	return uintptr(C.invoke(C.word(s.save), C.word(s.enter), C.word(s.leave), C.word(s.device), C.word(f), (*C.word)(unsafe.Pointer(&words[0]))))
}

// launch calls f, which is a platform's function for that. It allocates nothing, as a small call on a stream is little else.
func (s selection) launch(f uintptr, kernel Function, blocks, threads int, stream Stream, args []uint64) uintptr {
	return uintptr(C.launch(C.word(s.save), C.word(s.enter), C.word(s.leave), C.word(s.device), C.word(f),
		C.word(kernel.Entry), C.word(blocks), C.word(threads), C.word(kernel.SharedBytes), C.word(stream), (*C.uint64_t)(&args[0]), C.int(len(args))))
}

// terminated returns s as a C string in Go's memory.
func terminated(s string) *byte { return &append([]byte(s), 0)[0] }

func cString(s string) *C.char { return (*C.char)(unsafe.Pointer(terminated(s))) }

// goString returns the C string at the start of a buffer.
func goString(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}

func stringAt(address uintptr) string { return C.GoString(C.text(C.word(address))) }

func pointerAt(address uintptr) unsafe.Pointer { return C.pointer(C.word(address)) }

// copyToC returns a copy of data, with a zero after it, that a library may keep until freeInC.
func copyToC(data []byte) unsafe.Pointer { return unsafe.Pointer(C.CString(string(data))) }

func freeInC(p unsafe.Pointer) { C.free(p) }
