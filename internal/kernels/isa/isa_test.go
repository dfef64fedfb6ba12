package isa

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestEnvironment starts this test again, with each value of DEVMATH_ISA.
func TestEnvironment(t *testing.T) {
	if os.Getenv("DEVMATH_TEST_CHILD") != "" {
		t.Log("active", Active)
		return
	}
	available := Available()
	for _, value := range []string{"", "generic", "avx2", "avx512", "neon", "AVX 2"} {
		child := exec.Command(os.Args[0], "-test.v", "-test.run=TestEnvironment")
		child.Env = append(os.Environ(), "DEVMATH_TEST_CHILD=1", "DEVMATH_ISA="+value)
		out, err := child.CombinedOutput()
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
