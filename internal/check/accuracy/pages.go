package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
)

// tableMark is the line of a page after which this program writes it.
const tableMark = "<!-- The rest of this page is written by go generate. -->\n"

// updatePages writes the tables of the docs from the measured errors.
func updatePages() error {
	measured, err := readTable(measuredFile)
	vendors, vendorsErr := readTable("internal/check/accuracy/vendors.tsv")
	if err = errors.Join(err, vendorsErr); err != nil {
		return err
	}
	functions := slices.DeleteFunc(defs.All(), func(f *defs.Function) bool { return f.Family == defs.InternalFamily })
	return errors.Join(
		replaceTable("docs/accuracy.md", errorTable(functions, measured)),
		replaceTable("docs/porting.md", portingTable(functions, measured, vendors)))
}

func replaceTable(path, table string) error {
	old, err := os.ReadFile(path)
	text, _, found := bytes.Cut(old, []byte(tableMark))
	if !found {
		return errors.Join(err, fmt.Errorf("%s lacks the line %q", path, tableMark))
	}
	return os.WriteFile(path, fmt.Append(text, tableMark, "\n", table), 0o666)
}

// worst returns the largest error of a function on the given types, and its input.
func worst(f *defs.Function, measured table, types ...ir.Elem) (ulp, input string) {
	for _, in := range f.Instances() {
		if !slices.Contains(types, in.T) {
			continue
		}
		row := measured[in.Name]
		if row == nil {
			return "not measured", ""
		}
		if row[0] > ulp {
			ulp, input = row[0], row[2]
		}
	}
	return strings.TrimSuffix(cmp.Or(ulp, "-"), ".000"), input
}

// roundedShare returns the share of typical inputs on which a function of the given types is correctly rounded.
func roundedShare(f *defs.Function, measured table, types ...ir.Elem) string {
	for _, in := range f.Instances() {
		if row := measured[in.Name]; slices.Contains(types, in.T) && len(row) > 3 {
			return row[3]
		}
	}
	return ""
}

var (
	singles = []ir.Elem{ir.Float32, ir.Complex64, ir.Int32, ir.Uint32}
	doubles = []ir.Elem{ir.Float64, ir.Complex128, ir.Int64, ir.Uint64}
)

func errorTable(functions []*defs.Function, measured table) string {
	text := "| function | bound | 32-bit | share | at | 64-bit | share | at | 16-bit |\n| --- | ---: | ---: | ---: | --- | ---: | ---: | --- | ---: |\n"
	var exact []string
	for _, f := range functions {
		single, singleInput := worst(f, measured, singles...)
		double, doubleInput := worst(f, measured, doubles...)
		half, _ := worst(f, measured, ir.Float16, ir.BFloat16, ir.Int16, ir.Uint16)
		switch {
		case f.Reduction != nil, f.Scans():
		case strings.Trim(single+double+half, "0-") == "":
			exact = append(exact, f.Name)
		default:
			if f.MaxULP <= 0.5 {
				singleInput, doubleInput = "", ""
			}
			text += fmt.Sprintf("| %s | %v | %s | %s | %s | %s | %s | %s | %s |\n", f.Name, f.MaxULP,
				single, roundedShare(f, measured, singles...), singleInput, double, roundedShare(f, measured, doubles...), doubleInput, half)
		}
	}
	return text + "\nExact on every input tried, in every type and mode: " + strings.Join(exact, ", ") + ".\n"
}

func portingTable(functions []*defs.Function, measured, vendors table) string {
	for _, name := range slices.Sorted(maps.Keys(vendors)) {
		if row := vendors[name]; len(row) > 0 && row[0] != "-" && vendors[row[0]] == nil {
			vendors[row[0]] = row // under its name in OCML
		}
	}
	var rows []string
	for _, f := range functions {
		single, _ := worst(f, measured, singles...)
		double, _ := worst(f, measured, doubles...)
		var params []string
		for _, p := range f.Instances()[0].Params {
			params = append(params, p.Name)
		}
		if f.Reduction != nil {
			params, single, double = params[1:], fmt.Sprint("≤ ", f.MaxULP), fmt.Sprint("≤ ", f.MaxULP)
		} else if f.Rounded() {
			params = append(params, "mode")
		}
		for name := range strings.FieldsSeq(f.Device) {
			theirs := vendors[name]
			if theirs == nil {
				theirs = slices.Repeat([]string{"-"}, 5)
			}
			cell := func(i int) string { return strings.ReplaceAll(theirs[i]+" / "+theirs[i+1], "|", `\|`) }
			rows = append(rows, fmt.Sprintf("| `%s` | `%s(%s)` | %s / %s | %s | %s |\n", name, f.Name, strings.Join(params, ", "), single, double, cell(1), cell(3)))
		}
	}
	slices.SortFunc(rows, func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.TrimLeft(a, "| `_*"), strings.TrimLeft(b, "| `_*")), cmp.Compare(a, b))
	})
	return "| device name | in `vecmath` | devmath | CUDA | OCML |\n| --- | --- | --- | --- | --- |\n" + strings.Join(rows, "")
}
