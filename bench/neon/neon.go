// Package neon estimates the speed of the NEON kernels with llvm-mca, on any machine.
//
// It models each kernel's block loop alone, with all data in the first cache and no branch mispredicted.
package neon

import (
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
)

// A Loop is the block loop of a kernel.
type Loop struct {
	instructions []string
	elements     int // that a step takes
}

var (
	kernelSymbol = regexp.MustCompile(`/asm\.(\w+)NEON\.abi0$`)
	branchTarget = regexp.MustCompile(`\.\+0x\w+$`)
	totalCycles  = regexp.MustCompile(`Total Cycles: +(\d+)`)
)

// Loops returns the loop of each kernel, by its name. They come from the benchmark, which links
// every kernel, and which it builds for arm64. So the working folder must lie in the module.
func Loops() (map[string]*Loop, error) {
	folder, err := os.MkdirTemp("", "neon")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "bench")
	build := exec.Command("go", "build", "-o", path, "github.com/devmath-go/devmath/bench")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=arm64"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("building for arm64: %w", err)
	}
	program, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer program.Close()
	text := program.Section(".text")
	code, codeErr := text.Data()
	symbols, symbolsErr := program.Symbols()
	if err := errors.Join(codeErr, symbolsErr); err != nil {
		return nil, err
	}
	loops := map[string]*Loop{}
	for _, s := range symbols {
		if name := kernelSymbol.FindStringSubmatch(s.Name); name != nil {
			loops[name[1]] = firstLoop(code[s.Value-text.Addr:][:s.Size])
		}
	}
	return loops, nil
}

// firstLoop returns what the first backward branch repeats, or nil.
// The last comparison before it, of the count in x0, gives the elements of a step.
func firstLoop(code []byte) *Loop {
	var l Loop
	for word := range slices.Chunk(code, 4) {
		instruction, _ := arm64asm.Decode(word)
		text := arm64asm.GNUSyntax(instruction)
		fmt.Sscanf(text, "cmp x0, #%v", &l.elements)
		if offset, ok := instruction.Args[1].(arm64asm.PCRel); ok && instruction.Op == arm64asm.B && offset < 0 {
			l.instructions = l.instructions[len(l.instructions)+int(offset)/4:]
			return &l
		}
		l.instructions = append(l.instructions, branchTarget.ReplaceAllString(text, ".")) // llvm-mca follows no branch
	}
	return nil
}

// CyclesPerElement returns llvm-mca's estimate for a core.
func (l *Loop) CyclesPerElement(core string) (float64, error) {
	const steps = 200
	mca := exec.Command("llvm-mca", "-mtriple=aarch64", "-mcpu="+core, fmt.Sprint("-iterations=", steps), "-all-views=false", "-summary-view")
	mca.Stdin = strings.NewReader(strings.Join(l.instructions, "\n"))
	out, err := mca.CombinedOutput()
	total := totalCycles.FindSubmatch(out)
	if total == nil {
		return 0, fmt.Errorf("llvm-mca for %q: %v\n%s", core, err, out)
	}
	cycles, err := strconv.ParseFloat(string(total[1]), 64)
	return cycles / steps / float64(l.elements), err
}

// CheckCore returns the name of a core, and an error unless llvm-mca is there and can model it.
func CheckCore(core string) (string, error) {
	_, err := (&Loop{[]string{"nop"}, 1}).CyclesPerElement(core)
	return core, err
}
