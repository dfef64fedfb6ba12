package peers

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/devmath-go/devmath/internal/kernels/isa"
)

//go:embed fused/activations.py
var activationsScript string

// An ActivationCall is a function, by its name in vecmath, on so many elements of a type.
type ActivationCall struct {
	Name, Type string
	Length     int
}

// TimeActivations returns the nanoseconds of each call of PyTorch's activations, on one core and with an instruction set.
// Its error matches [ErrAbsent] if the interpreter or PyTorch is missing.
func TimeActivations(interpreter string, level isa.Level, sizes []int, budget time.Duration) (map[ActivationCall]float64, error) {
	const hasTorch = "import importlib.util, sys; sys.exit(not importlib.util.find_spec('torch'))"
	if err := exec.Command(interpreter, "-c", hasTorch).Run(); err != nil {
		return nil, fmt.Errorf("%w: %q with PyTorch: %w", ErrAbsent, interpreter, err)
	}
	args := []string{"-c", activationsScript, fmt.Sprint(budget.Seconds())}
	for _, n := range sizes {
		args = append(args, strconv.Itoa(n))
	}
	var complaints strings.Builder
	command := exec.Command(interpreter, args...)
	command.Env, command.Stderr = append(os.Environ(), "OMP_NUM_THREADS=1"), &complaints
	if level == isa.AVX2 { // and so must be its libraries, one of which has the kernel for GELU
		command.Env = append(command.Env, "ATEN_CPU_CAPABILITY=avx2", "ONEDNN_MAX_CPU_ISA=AVX2")
	}
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("PyTorch's activations: %w: %s", err, lastPart(complaints.String()))
	}

	var timed []struct {
		ActivationCall
		Nanoseconds float64
	}
	err = json.Unmarshal(text, &timed)
	times := map[ActivationCall]float64{}
	for _, t := range timed {
		times[t.ActivationCall] = t.Nanoseconds
	}
	return times, err
}
