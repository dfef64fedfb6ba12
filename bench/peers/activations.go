package peers

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/kernels/isa"
)

//go:embed fused/activations.py
var activationsScript string

// Activations times PyTorch's own Sigmoid, SiLU, Softplus and GELU, on one core.
type Activations struct{ worker *worker }

// StartActivations starts PyTorch, held to an instruction set.
// Its error matches [ErrAbsent] if the interpreter or PyTorch is missing.
func StartActivations(interpreter string, level isa.Level) (*Activations, error) {
	const hasTorch = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('torch'))"
	if err := exec.Command(interpreter, "-c", hasTorch).Run(); err != nil {
		return nil, fmt.Errorf("%w: %q with PyTorch: %w", ErrAbsent, interpreter, err)
	}
	command := exec.Command(interpreter, "-c", activationsScript)
	command.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	if level == isa.AVX2 { // oneDNN has the kernel for GELU
		command.Env = append(command.Env, "ATEN_CPU_CAPABILITY=avx2", "ONEDNN_MAX_CPU_ISA=AVX2")
	}
	w, err := startWorker(command)
	if err != nil {
		return nil, err
	}
	return &Activations{w}, nil
}

// Time returns the nanoseconds of one call on x, for a function by its name in vecmath.
func (a *Activations) Time(name string, x suite.Slice, budget time.Duration) (float64, error) {
	replies, err := a.worker.ask(request{
		Do: "time", Key: name, Formula: pythonFormula{Bits: 8 * x.Elem.Size()}, Runs: [][]byte{x.Bytes}, Seconds: budget.Seconds(),
	})
	if err != nil {
		return 0, err
	}
	return replies[0].Nanoseconds, nil
}

// Close ends the process.
func (a *Activations) Close() { a.worker.close() }
