package expr_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestLinksOnlyWhatIsNamed(t *testing.T) {
	goTool := func(args ...string) string {
		out, err := exec.Command("go", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	program := filepath.Join(t.TempDir(), "program.exe")
	sizeOf := func(folder string) int64 {
		goTool("build", "-o", program, folder)
		info, err := os.Stat(program)
		check(t, err)
		return info.Size()
	}
	before := sizeOf("../vecmath/testdata/baseline")
	unused := sizeOf("./testdata/unused") - before
	if t.Logf("an import that is not used adds %d bytes", unused); unused >= 200_000 {
		t.Error("that is too much")
	}
	added := sizeOf("./testdata/map") - before
	if t.Logf("Map(Exp) adds %d bytes", added); added >= 3_000_000 {
		t.Error("that is too much")
	}
	// Beside those of Exp, there are only the kernels that broadcast a scalar and count positions.
	needed := regexp.MustCompile(`\.(Exp|Widen|Narrow|Convert|Fill|Count|Complex)`)
	for _, symbol := range regexp.MustCompile(`devmath/dispatch\.[A-Z]\w+`).FindAllString(goTool("tool", "nm", program), -1) {
		if !needed.MatchString(symbol) {
			t.Errorf("links %s", symbol)
		}
	}
}
