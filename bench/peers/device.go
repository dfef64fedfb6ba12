package peers

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
)

// A session uses the driver as a C program would. Its first error makes the later steps do nothing.
type session struct {
	driver.Device
	stream driver.Stream
	undo   []func() error
	err    error
}

func openSession(info gpu.Info) *session {
	all, err := driver.Devices()
	s := &session{err: err}
	for _, d := range all {
		if d.Platform == info.Platform && d.Index == info.Index {
			if s.Device, s.err = d.Open(); s.err == nil {
				s.undo = append(s.undo, s.Device.Close)
			}
		}
	}
	s.stream = s.newStream()
	return s
}

func (s *session) newStream() (stream driver.Stream) {
	if s.err == nil {
		stream, s.err = s.NewStream()
		s.undo = append(s.undo, func() error { return s.DestroyStream(stream) })
	}
	return stream
}

func (s *session) alloc(bytes int) (p driver.Pointer) {
	if s.err == nil {
		p, s.err = s.Alloc(bytes)
		s.undo = append(s.undo, func() error { return s.Free(p) })
	}
	return p
}

// Close releases all that was made.
func (s *session) Close() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
	}
}

// hostAddress is for memory on the heap, which does not move, and which the caller keeps alive.
func hostAddress(s suite.Slice) driver.Pointer { return driver.Pointer(unsafe.Pointer(&s.Bytes[0])) }

// A Bus moves the arguments of a function of one input with no help from package gpu.
type Bus struct {
	*session
	args     []suite.Slice
	grid     codegen.Grid
	function driver.Function
	dst, x   driver.Pointer
	back     driver.Stream
}

// OpenBus allocates the device's side of the arguments.
func OpenBus(info gpu.Info, k suite.Kernel, args []suite.Slice) (*Bus, error) {
	s := openSession(info)
	program := codegen.Program{Kernel: k.Instance.Kernel}
	b := &Bus{session: s, args: args, grid: program.Grid(args[0].Len()), back: s.newStream()}
	if b.dst, b.x = s.alloc(len(args[0].Bytes)), s.alloc(len(args[1].Bytes)); s.err == nil {
		b.function, s.err = s.Compile(program)
	}
	return b, s.err
}

// RoundTrip copies the input, launches, and copies the output.
func (b *Bus) RoundTrip() error {
	n := b.args[0].Len()
	return errors.Join(
		b.Copy(b.stream, b.x, hostAddress(b.args[1]), len(b.args[1].Bytes)),
		b.Launch(b.stream, b.function, b.grid, []uint64{uint64(b.dst), uint64(b.x), uint64(n)}),
		b.Copy(b.stream, hostAddress(b.args[0]), b.dst, len(b.args[0].Bytes)),
		b.Wait(b.stream))
}

// BothWays copies the input and the output at once. They must be pinned.
func (b *Bus) BothWays() error {
	return errors.Join(
		b.Copy(b.stream, b.x, hostAddress(b.args[1]), len(b.args[1].Bytes)),
		b.Copy(b.back, hostAddress(b.args[0]), b.dst, len(b.args[0].Bytes)),
		b.Wait(b.stream), b.Wait(b.back))
}

const torchScript = `
import sys, timeit, torch
x = torch.rand(int(sys.argv[1])) * 160 - 80
dst = torch.zeros_like(x)
print(min(timeit.repeat(lambda: dst.copy_(torch.exp(x.cuda())), number=1, repeat=6)))
`

// TorchRoundTrip returns PyTorch's best time for Exp on n float32 values, from and to memory that is in use.
func TorchRoundTrip(n int) (time.Duration, error) {
	out, err := exec.Command("python3", "-c", torchScript, fmt.Sprint(n)).Output()
	if err != nil {
		return 0, fmt.Errorf("python3 with torch: %w", err)
	}
	return time.ParseDuration(strings.TrimSpace(string(out)) + "s")
}
