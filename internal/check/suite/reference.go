package suite

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
)

// ReferenceFolder holds the true results of each function, which let the tests run without MPFR.
// A function's file starts with the formulas that gave them. Then each kernel has a line
// "## name", and a line for each [Reference].
const ReferenceFolder = "testdata/reference"

const kernelMark = "## "

// A Reference is a case with its true results.
type Reference struct {
	Case Case
	Want []Want
}

// ReferenceFile returns the path of a function's file in the folder.
func ReferenceFile(folder string, f *defs.Function) string {
	return filepath.Join(folder, f.Name+".txt")
}

func referenceHeader(f *defs.Function) string {
	if f.ErrorScale == "" {
		return fmt.Sprintf("# MPFR: %s\n", f.Exact)
	}
	return fmt.Sprintf("# MPFR: %s; scale %s\n", f.Exact, f.ErrorScale)
}

// ReadReferences returns a function's references, by the name of the kernel.
// It returns none if the file was made from other formulas than the function has now.
func ReadReferences(folder string, f *defs.Function) (map[string][]Reference, error) {
	text, err := os.ReadFile(ReferenceFile(folder, f))
	body, current := strings.CutPrefix(string(text), referenceHeader(f))
	if !current {
		return nil, err
	}
	references, kernel := map[string][]Reference{}, ""
	for line := range strings.Lines(body) {
		if name, ok := strings.CutPrefix(line, kernelMark); ok {
			kernel = strings.TrimSpace(name)
			continue
		}
		r, err := parseReference(line)
		if err != nil {
			return nil, fmt.Errorf("%s: %q: %w", ReferenceFile(folder, f), line, err)
		}
		references[kernel] = append(references[kernel], r)
	}
	return references, nil
}

// WriteReferences is the inverse of [ReadReferences].
func WriteReferences(folder string, f *defs.Function, references map[string][]Reference) error {
	text := []byte(referenceHeader(f))
	for _, in := range f.Instances() {
		text = fmt.Appendln(text, kernelMark+in.Name)
		for _, r := range references[in.Name] {
			text = fmt.Appendln(text, r)
		}
	}
	return os.WriteFile(ReferenceFile(folder, f), text, 0o666)
}

// String returns a line of a file: the bits of the inputs, then bits:offset:unit for each [Want].
func (r Reference) String() string {
	var fields []string
	for _, bits := range r.Case {
		fields = append(fields, fmt.Sprintf("%x", bits))
	}
	for _, w := range r.Want {
		fields = append(fields, fmt.Sprintf("%x:%.3g:%d", w.Bits, w.Offset, w.Unit))
	}
	return strings.Join(fields, " ")
}

func parseReference(line string) (r Reference, err error) {
	for field := range strings.FieldsSeq(line) {
		var w Want
		if strings.Contains(field, ":") {
			_, err = fmt.Sscanf(field, "%x:%g:%d", &w.Bits, &w.Offset, &w.Unit)
			r.Want = append(r.Want, w)
		} else {
			_, err = fmt.Sscanf(field, "%x", &w.Bits)
			r.Case = append(r.Case, w.Bits)
		}
		if err != nil {
			return r, err
		}
	}
	return r, nil
}
