package vecmath_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/internal/kernels/race"
)

func goTool(t *testing.T, args ...string) string {
	out, err := exec.Command("go", args...).CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func build(t *testing.T, program string, flags ...string) (path string, size int64) {
	path = filepath.Join(t.TempDir(), program+".exe")
	goTool(t, append(append([]string{"build", "-o", path}, flags...), "./testdata/"+program)...)
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, info.Size()
}

func TestLinksOnlyWhatIsCalled(t *testing.T) {
	_, before := build(t, "baseline")
	program, after := build(t, "exp")
	if t.Logf("Exp adds %d bytes", after-before); after-before >= 300_000 {
		t.Error("that is too much")
	}
	ours := regexp.MustCompile(`devmath/(asm|dispatch|internal/(kernels/portable|defs|ir))\.\w+`)
	needed := regexp.MustCompile(`\.([Ee]xpF32|table|fma32|FMA32|cut|Fence)`)
	for _, symbol := range ours.FindAllString(goTool(t, "tool", "nm", program), -1) {
		if !needed.MatchString(symbol) {
			t.Errorf("links %s", symbol)
		}
	}
}

func TestRaceDetectorSeesKernels(t *testing.T) {
	if !race.Enabled {
		t.Skip("needs -race")
	}
	program, _ := build(t, "race", "-race")
	for _, access := range []string{"read", "write"} {
		if out, _ := exec.Command(program, access).CombinedOutput(); !strings.Contains(string(out), "DATA RACE") {
			t.Errorf("no race on a %s: %s", access, out)
		}
	}
}

func TestHalfMisuseDoesNotCompile(t *testing.T) {
	out, _ := exec.Command("go", "build", "-o", os.DevNull, "./testdata/misuse").CombinedOutput()
	if strings.Count(string(out), "main.go:") != 3 {
		t.Errorf("want three errors, got:\n%s", out)
	}
}
