// Neon estimates the speed of the NEON kernels with llvm-mca, on any machine. Run it from the root of the module.
//
// It models each kernel's block loop alone, with all data in the first cache and no branch mispredicted.
package main

import (
	"debug/elf"
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/devmath-go/devmath/internal/check/suite"
)

var (
	pattern = flag.String("run", "core", "functions or families, as a regular expression for the whole name")
	cores   = flag.String("cores", "neoverse-n1,neoverse-v2", "the cores to model, as llvm-mca names them")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	kernels, err := suite.Matching(*pattern)
	if err != nil {
		return err
	}
	code, err := compile()
	if err != nil {
		return err
	}
	names := strings.Split(*cores, ",")
	fmt.Printf("Estimated cycles an element\n\n%-24s%s\n", "kernel", strings.Join(names, " "))
	logs, count := make([]float64, len(names)), 0.0
	for _, k := range kernels {
		loop, elements := blockLoop(code[k.Name])
		if loop == nil {
			continue // it has no kernel of its own
		}
		fmt.Printf("%-23s", k.Name)
		for i, core := range names {
			cycles, err := simulate(loop, core)
			if err != nil {
				return err
			}
			fmt.Printf(" %*.2f", len(core), cycles/float64(elements))
			logs[i] += math.Log(cycles / float64(elements))
		}
		fmt.Println()
		count++
	}
	if count == 0 {
		return fmt.Errorf("no kernel matches %q", *pattern)
	}
	fmt.Printf("%-23s", "geometric mean")
	for i, core := range names {
		fmt.Printf(" %*.2f", len(core), math.Exp(logs[i]/count))
	}
	fmt.Println()
	return nil
}

// compile returns the machine code of each kernel, from a program that links them all.
func compile() (map[string][]byte, error) {
	folder, err := os.MkdirTemp("", "neon")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	build := exec.Command("go", "build", "-o", folder, "./bench")
	build.Env, build.Stderr = append(os.Environ(), "GOOS=linux", "GOARCH=arm64"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	program, err := elf.Open(filepath.Join(folder, "bench"))
	if err != nil {
		return nil, err
	}
	defer program.Close()
	text := program.Section(".text")
	bytes, err := text.Data()
	symbols, symbolsErr := program.Symbols()
	code, kernel := map[string][]byte{}, regexp.MustCompile(`/asm\.(\w+)NEON\.abi0$`)
	for _, s := range symbols {
		if name := kernel.FindStringSubmatch(s.Name); name != nil && err == nil {
			code[name[1]] = bytes[s.Value-text.Addr:][:s.Size]
		}
	}
	return code, errors.Join(err, symbolsErr)
}

// blockLoop returns the instructions of the first loop, and how many elements it takes a step.
func blockLoop(code []byte) (loop []string, elements int) {
	for word := range slices.Chunk(code, 4) {
		inst, _ := arm64asm.Decode(word)
		text := arm64asm.GNUSyntax(inst)
		fmt.Sscanf(text, "cmp x0, #%v", &elements)
		if offset, ok := inst.Args[1].(arm64asm.PCRel); ok && inst.Op == arm64asm.B && offset < 0 {
			return loop[len(loop)+int(offset)/4:], elements
		}
		loop = append(loop, regexp.MustCompile(`\.\+0x\w+$`).ReplaceAllString(text, "."))
	}
	return nil, 0
}

// simulate returns the cycles that a step of the loop takes.
func simulate(loop []string, core string) (float64, error) {
	const steps = 200
	mca := exec.Command("llvm-mca", "-mtriple=aarch64", "-mcpu="+core, fmt.Sprint("-iterations=", steps), "-all-views=false", "-summary-view")
	mca.Stdin = strings.NewReader(strings.Join(loop, "\n"))
	out, err := mca.CombinedOutput()
	total := regexp.MustCompile(`Total Cycles: +(\d+)`).FindSubmatch(out)
	if total == nil {
		return 0, fmt.Errorf("llvm-mca: %v\n%s", err, out)
	}
	cycles, err := strconv.ParseFloat(string(total[1]), 64)
	return cycles / steps, err
}
