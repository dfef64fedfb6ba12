package peers

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"runtime"

	"github.com/devmath-go/devmath/bench/workload"
)

//go:embed fused/torch_gpu.py
var torchWorkerScript string

// The modes of PyTorch, as the Peer of a [Reply] from [StartTorch].
const (
	TorchEager    = "eager"
	TorchCompiled = "compiled"
)

// StartTorch compiles every workload at every size with PyTorch, for a GPU. It starts with empty caches, and
// leaves half the cores idle, so that the times of first runs hold. Its error matches [ErrAbsent] if PyTorch is missing.
func StartTorch(interpreter string, workloads []*workload.Workload, sizes []int) (*Python, error) {
	if err := exec.Command(interpreter, "-c", "import importlib.util, sys; sys.exit(not importlib.util.find_spec('torch'))").Run(); err != nil {
		return nil, fmt.Errorf("%w: %s with PyTorch: %w", ErrAbsent, interpreter, err)
	}
	caches, err := os.MkdirTemp("", "devmath")
	if err != nil {
		return nil, err
	}
	const mostProcesses = 8 // as each holds its arrays on the card
	p := &Python{folder: caches}
	return p.start(min(max(runtime.GOMAXPROCS(0)/2, 1), mostProcesses), workloads, sizes, func(int) *exec.Cmd {
		command := exec.Command(interpreter, "-c", torchWorkerScript)
		command.Env = append(os.Environ(), "TORCHINDUCTOR_COMPILE_THREADS=1", "TORCHINDUCTOR_CACHE_DIR="+caches, "TRITON_CACHE_DIR="+caches)
		return command
	})
}
