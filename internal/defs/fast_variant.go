package defs

import (
	"strings"

	. "github.com/devmath-go/devmath/internal/ir"
)

// fasterThan defines a function that differs from an accurate one in nothing but its method and its bound.
func fasterThan(accurate *Function, device string, maxULP float64, body func(*Call), tolerant ...func(*Call)) *Function {
	f := *accurate
	f.Name, f.Family, f.Device, f.Note = "Fast"+f.Name, FastFamily, device, ""
	f.Body, f.MaxULP, f.KeepsExact, f.Monotonic, f.Special = body, maxULP, false, Trend{}, nil
	f.PlainCases, f.ScalarForm, f.ForHalves, f.Single, f.Tolerant = nil, nil, nil, nil, tolerant
	for _, special := range accurate.Special {
		f.Special = append(f.Special, strings.ReplaceAll(special, accurate.Name+"(", f.Name+"("))
	}
	return define(f)
}
