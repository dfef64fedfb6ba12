package expr

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/run"
)

// Compile calls write once, and returns the program of the formula that it wrote. Steps that
// are alike are computed once, and those that no output needs are dropped. A fault in the
// formula ends write, and the error names its cause and its line.
func Compile(write func(f *Formula)) (p *Program, err error) {
	if write == nil {
		return nil, errors.New("expr.Compile: the function is nil")
	}
	f := &Formula{
		graph: &formula.Graph{}, functions: map[*defs.Function]bool{},
		names: map[string]Value{}, tables: map[string]Lookup{}, entries: map[formula.ConstantTable]*defs.Instance{},
	}
	defer func() {
		f.graph = nil
		switch cause := recover().(type) {
		case nil:
		case misuse:
			err = failed("Compile", cause)
		default:
			panic(cause)
		}
	}()
	write(f)
	if f.graph.Outputs == nil {
		refuse("the formula has no output")
	}
	return &Program{run.Compile(f.graph, f.library)}, nil
}

// MustCompile is [Compile], but panics on an error. It suits package-level variables.
func MustCompile(write func(f *Formula)) *Program {
	p, err := Compile(write)
	if err != nil {
		panic(err)
	}
	return p
}

// A misuse is a fault in a formula. It leaves as a panic, which Compile recovers.
type misuse struct{ line, cause string }

func (m misuse) Error() string { return m.line + m.cause }

// Cause is the message without the line, for a front end that knows a better place.
func (m misuse) Cause() string { return m.cause }

func refuse(format string, args ...any) { panic(misuse{callersLine(), fmt.Sprintf(format, args...)}) }

// callersLine returns the file and line of the nearest call from outside this package.
func callersLine() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, reflect.TypeFor[Formula]().PkgPath()+".") {
			return fmt.Sprintf("%s:%d: ", path.Base(frame.File), frame.Line)
		}
	}
}
