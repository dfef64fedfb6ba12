package ported

import (
	"errors"
	"testing"

	"github.com/devmath-go/devmath/gpu"
)

func TestExamplesOnAGPU(t *testing.T) {
	dev, err := gpu.Open()
	if errors.Is(err, gpu.ErrNoDevice) {
		t.Skip("needs a GPU:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer dev.Close()
	for _, e := range All(1 << 14) {
		e.Loop()
		if err := errors.Join(gpu.Run(t.Context(), dev, e.Program, e.Args...), e.Check()); err != nil {
			t.Errorf("%s: %v", e.Name, err)
		}
	}
}
