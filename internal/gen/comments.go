package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/defs"
)

// Contract returns the part of a doc comment that follows its first sentence.
func (f function) Contract() string {
	text := f.Note
	switch {
	case f.MaxULP == 0.5:
		text = "The result is correctly rounded. " + text
	case f.MaxULP > 0:
		text = fmt.Sprintf("The error is at most %v ULP. %s", f.MaxULP, text)
	}
	if i := slices.IndexFunc(f.Instances(), func(in *defs.Instance) bool { return in.MaxULP != f.MaxULP && in.T.Half() }); i >= 0 {
		if bound := f.Instances()[i].MaxULP; bound == 0.5 {
			text += " A 16-bit result is correctly rounded."
		} else {
			text += fmt.Sprintf(" A 16-bit result is within %v ULP.", bound)
		}
	}
	if f.KeepsExact {
		text += " A result that the type can hold is exact."
	}
	switch {
	case f.Monotonic == defs.Trend{} || f.MaxULP <= 0.5:
	case f.Monotonic.Negative == 0:
		text += " Float32 results are monotonic for x > 0."
	default:
		text += " Float32 results are monotonic where the true ones are."
	}
	if text = wrap(text); len(f.Special) > 0 {
		text += "//\n// Special cases are:\n//\n//\t" + strings.Join(f.Special, "\n//\t") + "\n"
	}
	return text
}

// wrap returns text as the lines of a comment.
func wrap(text string) string {
	const width = 88
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if len(lines) == 0 || len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, "//")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(append(lines, ""), "\n")
}
