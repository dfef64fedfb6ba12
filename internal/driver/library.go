//go:build cgo && linux && (amd64 || arm64)

package driver

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef uintptr_t word;
typedef word (*function)(word, word, word, word, word, word, word, word, word, word, word);

// Every function that is bound takes only integers and pointers. A device is current for
// one thread, so it is selected in the same call, before the goroutine can move.
static word invoke(word select, word device, word f, word *a) {
	int failure = select ? ((int (*)(word))select)(device) : 0;
	return failure ? failure : ((function)f)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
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

// A library maps our names for some C functions to their addresses.
type library map[string]uintptr

// load opens the first of the files that it can, and finds the symbols, each under our name for it.
func load(files []string, symbols map[string]string) (library, error) {
	var first error
	for _, file := range files {
		var problem [512]byte
		handle := C.load(cString(file), (*C.char)(unsafe.Pointer(&problem[0])), C.int(len(problem)))
		if handle == 0 {
			first = cmp.Or(first, errors.New(goString(problem[:])))
			continue
		}
		l := library{}
		for name, symbol := range symbols {
			if l[name] = uintptr(C.find(handle, cString(symbol))); l[name] == 0 {
				return nil, fmt.Errorf("%s lacks %s", file, symbol)
			}
		}
		return l, nil
	}
	return nil, first
}

func terminated(s string) *byte { return &append([]byte(s), 0)[0] }

func cString(s string) *C.char { return (*C.char)(unsafe.Pointer(terminated(s))) }

func goString(buffer []byte) string {
	text, _, _ := bytes.Cut(buffer, []byte{0})
	return string(text)
}

func stringAt(address uintptr) string { return C.GoString(C.text(C.word(address))) }

func pointerAt(address uintptr) unsafe.Pointer { return C.pointer(C.word(address)) }

// A selection is the function that makes a device current, and its argument. The zero value selects nothing.
type selection struct{ function, device uintptr }

func (s selection) invoke(f uintptr, args []uintptr) uintptr {
	var words [11]uintptr
	copy(words[:], args)
	return uintptr(C.invoke(C.word(s.function), C.word(s.device), C.word(f), (*C.word)(unsafe.Pointer(&words[0]))))
}

// call returns the raw result. The directive keeps in place whatever an argument was converted from.
//
//go:uintptrescapes
func (l library) call(name string, args ...uintptr) uintptr { return selection{}.invoke(l[name], args) }
