package peers

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/check/suite"
)

//go:embed fused/torch_gpu.py
var torchWorkerScript string

//go:embed fused/torch_examples.py
var torchExamples string

// An Example is a program of package examples on N elements, which torch_examples.py has by the same name.
type Example struct {
	Name   string
	N      int
	Arrays []ExampleArray
}

// An ExampleArray has so many Bytes, which repeat its Start.
type ExampleArray struct {
	Name, Type string
	Bytes      int
	Start      []byte
}

func exampleKey(name string, n int) string { return fmt.Sprintf("the example %s on %d", name, n) }

// TimeExample is [Python.TimeQueued] for an example. It fails unless the first output starts about as given.
func (p *Python) TimeExample(name string, n int, want suite.Slice, queued int, budget time.Duration) (timed []Reply, err error) {
	start := ExampleArray{Type: string(want.Elem), Bytes: len(want.Bytes), Start: want.Bytes}
	replies, err := p.time(request{Do: "time", Key: exampleKey(name, n), Want: start, Queued: queued, Seconds: budget.Seconds()})
	for _, reply := range replies {
		if reply.Error != "" {
			err = errors.Join(err, fmt.Errorf("PyTorch, %s: %s", reply.Peer, reply.Error))
		} else {
			timed = append(timed, reply)
		}
	}
	return timed, err
}

// The modes of PyTorch, as the Peer of a [Reply] from [StartTorch].
const (
	TorchEager    = "eager"
	TorchCompiled = "compiled"
)

// StartTorch compiles every workload at every size, and the examples, with PyTorch, for a GPU. It starts with empty caches, and
// leaves half the cores idle, so that the times of first runs hold. Its error matches [ErrAbsent] if PyTorch is missing.
func StartTorch(interpreter string, workloads []*workload.Workload, sizes []int, examples []Example) (*Python, error) {
	if err := exec.Command(interpreter, "-c", "import importlib.util, sys; sys.exit(not importlib.util.find_spec('torch'))").Run(); err != nil {
		return nil, fmt.Errorf("%w: %s with PyTorch: %w", ErrAbsent, interpreter, err)
	}
	caches, err := os.MkdirTemp("", "devmath")
	if err != nil {
		return nil, err
	}
	work := compilations(workloads, sizes)
	for _, e := range examples {
		work = append(work, func(p *Python, w *worker) error {
			return p.compile(w, request{Do: "compile", Key: exampleKey(e.Name, e.N), Example: &e})
		})
	}
	const mostProcesses = 8 // as each holds its arrays on the card
	p := &Python{folder: caches}
	return p.start(min(max(runtime.GOMAXPROCS(0)/2, 1), mostProcesses), work, func(int) *exec.Cmd {
		command := exec.Command(interpreter, "-c", torchWorkerScript, torchExamples)
		command.Env = append(os.Environ(), "TORCHINDUCTOR_COMPILE_THREADS=1", "TORCHINDUCTOR_CACHE_DIR="+caches, "TRITON_CACHE_DIR="+caches)
		return command
	})
}
