//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/ir"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// findDevices returns the machine's GPUs or those of the test double of HIP, or skips the test.
func findDevices(t *testing.T) []Info {
	all, err := Devices()
	if err != nil && os.Getenv("DEVMATH_FAKE_HIP") == "" {
		t.Skip("needs a GPU:", err)
	}
	check(t, err)
	return all
}

func openCUDA(t *testing.T) Device {
	info := findDevices(t)[0]
	if info.Platform != "CUDA" {
		t.Skip("needs CUDA")
	}
	return must(info.Open())
}

// inOwnProcess reports whether the test has a process to itself. If not, it runs the test in one.
func inOwnProcess(t *testing.T) bool {
	const variable = "DEVMATH_TEST_ALONE"
	if os.Getenv(variable) != "" {
		return true
	}
	test := exec.Command(must(os.Executable()), "-test.v", "-test.run=^"+t.Name()+"$")
	test.Env = append(os.Environ(), variable+"=yes")
	if out, err := test.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return false
}

var root = codegen.Program{Kernel: ir.Trace("Root", ir.Variant{T: ir.Float32}, func(c *ir.Call) { c.SetFloat("dst", ir.Sqrt(c.Float("x"))) })}

// exercise opens the device, computes a root, and closes it. It calls between after each step.
func exercise(t *testing.T, info Info, between func(step string)) {
	d := must(info.Open())
	between("Open")
	stream, memory := must(d.NewStream()), must(d.AllocHost(4))
	between("AllocHost")
	f := must(d.Compile(root))
	between("Compile")
	x := (*float32)(memory)
	*x = 9
	check(t, errors.Join(d.Launch(stream, f, oneBlock, []uint64{uint64(uintptr(memory)), uint64(uintptr(memory)), 1}), d.Wait(stream)))
	if between("Launch"); *x != 3 {
		t.Errorf("the root of 9 is %v", *x)
	}
	if _, err := d.Alloc(1 << 50); !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("allocating too much gave %v", err)
	}
	between("a failed Alloc")
	check(t, errors.Join(d.Unload(f), d.FreeHost(memory), d.DestroyStream(stream), d.Close()))
	between("Close")
}

// The test plays another library that uses CUDA on the same thread, first with no context and then with its own.
func TestThreadKeepsItsCUDAContext(t *testing.T) {
	check(t, openCUDA(t).Close())
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	other := must(load([]string{"libcuda.so.1"}, map[string]string{
		"create": "cuCtxCreate_v2", "destroy": "cuCtxDestroy_v2", "current": "cuCtxGetCurrent", "alloc": "cuMemAlloc_v2",
	}))
	var theirs, current, memory uintptr
	kept := func(step string) {
		if other.call("current", uintptr(unsafe.Pointer(&current))); current != theirs {
			t.Errorf("after %s the context is %#x, not %#x", step, current, theirs)
		}
	}
	exercise(t, findDevices(t)[0], kept)
	if status := int32(other.call("create", uintptr(unsafe.Pointer(&theirs)), 0, 0)); status != 0 {
		t.Fatal("cuCtxCreate:", status)
	}
	defer other.call("destroy", theirs)
	exercise(t, findDevices(t)[0], kept)
	if status := int32(other.call("alloc", uintptr(unsafe.Pointer(&memory)), 1024)); status != 0 {
		t.Error("the other library's cuMemAlloc:", status)
	}
}

// Each device also needs code for its own architecture.
func TestThreadKeepsItsHIPDevice(t *testing.T) {
	all := slices.DeleteFunc(findDevices(t), func(d Info) bool { return d.Platform != "ROCm" })
	if len(all) < 2 {
		t.Skip("needs two ROCm devices")
	}
	runtime.LockOSThread() // for good: the thread ends with the test
	other := must(load(hip.files, map[string]string{"set": "hipSetDevice", "current": "hipGetDevice"}))
	for ours, theirs := range []int32{1, 0} {
		other.call("set", uintptr(theirs))
		exercise(t, all[ours], func(step string) {
			var current int32
			if other.call("current", uintptr(unsafe.Pointer(&current))); current != theirs {
				t.Errorf("after %s the device is %d, not %d", step, current, theirs)
			}
		})
	}
}

func TestModuleOutlivesItsImageInGo(t *testing.T) {
	d := must(findDevices(t)[0].Open()).(*device)
	defer d.Close()
	image := slices.Grow(must(d.binding.image(d, root)), 1)
	f := must(d.Load(image, root.Entry()))
	clear(image) // as the collector may
	stream := must(d.NewStream())
	check(t, errors.Join(d.Launch(stream, f, oneBlock, []uint64{0, 0, 0}), d.Wait(stream), d.Unload(f), d.DestroyStream(stream)))
}

func TestFailedCompileCarriesCUDAsLog(t *testing.T) {
	d := openCUDA(t)
	defer d.Close()
	_, err := d.Load([]byte(".version 6.0\n.target sm_50\n.address_size 64\n.visible .entry k() { bra nowhere; }\n"), "k")
	if err == nil || !strings.Contains(err.Error(), "nowhere") {
		t.Errorf("got %v", err)
	}
	t.Log(err)
}

func TestFaultLosesTheDevice(t *testing.T) {
	d := openCUDA(t)
	defer d.Close()
	if !inOwnProcess(t) {
		return
	}
	const unmapped = 8
	stream := must(d.NewStream())
	check(t, d.Launch(stream, must(d.Compile(root)), oneBlock, []uint64{unmapped, unmapped, 1}))
	fault := d.Wait(stream)
	if _, later := d.Alloc(4); !errors.Is(fault, ErrDeviceLost) || !errors.Is(later, ErrDeviceLost) {
		t.Errorf("got %v, and then %v", fault, later)
	}
}

func TestStickyErrors(t *testing.T) {
	silent := *cuda
	silent.errorText = func(library, uintptr) string { return "" }
	b := &binding{platform: &silent}
	for code, lost := range map[int32]bool{
		214: true, 220: true, 226: true, 700: true, 719: true, 721: true, 810: true, 911: true,
		1: false, 2: false, 46: false, 218: false, 701: false, 712: false,
	} {
		if err := b.errorOf("wait", code); err == nil || errors.Is(err, ErrDeviceLost) != lost {
			t.Errorf("status %d gives %v", code, err)
		}
	}
}

var oneBlock = codegen.Grid{Blocks: 1, Threads: codegen.Threads}
