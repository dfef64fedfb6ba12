package isa

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// startedWith returns what this test prints when it is started again with a variable set.
func startedWith(setting string) ([]byte, error) {
	child := exec.Command(os.Args[0], "-test.v", "-test.run=TestEnvironment")
	child.Env = append(os.Environ(), "DEVMATH_TEST_CHILD=1", "DEVMATH_ISA=", setting)
	return child.CombinedOutput()
}

func TestEnvironment(t *testing.T) {
	if os.Getenv("DEVMATH_TEST_CHILD") != "" {
		t.Log("active", Active)
		return
	}
	available := Available()
	for _, value := range []string{"", "generic", "avx2", "avx512", "neon", "AVX 2"} {
		out, err := startedWith("DEVMATH_ISA=" + value)
		want, usable := value, slices.ContainsFunc(available, func(l Level) bool { return l.String() == value })
		if !usable {
			want = available[len(available)-1].String()
		}
		warned := strings.Contains(string(out), "DEVMATH_ISA=")
		if err != nil || !strings.Contains(string(out), "active "+want+"\n") || warned != (!usable && value != "") {
			t.Errorf("DEVMATH_ISA=%s: want %s, got %v:\n%s", value, want, err, out)
		}
	}
}

func TestGODEBUG(t *testing.T) {
	if !slices.Contains(Available(), AVX2) {
		t.Skip("there is no optional extension to turn off")
	}
	for feature, want := range map[string]Level{
		"all": Generic, "avx": Generic, "avx2": Generic, "fma": Generic, "f16c": Generic,
		"avx512": AVX2, "avx512f": AVX2, "avx512bw": AVX2, "avx512dq": AVX2, "avx512vl": AVX2, "bmi2": AVX2,
	} {
		if out, err := startedWith("GODEBUG=cpu." + feature + "=off"); err != nil || !strings.Contains(string(out), "active "+want.String()+"\n") {
			t.Errorf("cpu.%s=off: want %v, got %v:\n%s", feature, want, err, out)
		}
	}
}

// Under an emulator, .ci/run says which level the CPU should get.
func TestExpectedLevel(t *testing.T) {
	want := os.Getenv("DEVMATH_TEST_LEVEL")
	if want == "" {
		t.Skip("DEVMATH_TEST_LEVEL is not set")
	}
	if Active.String() != want {
		t.Errorf("chose %v, want %s", Active, want)
	}
}
