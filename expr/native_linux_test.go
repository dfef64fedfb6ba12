package expr_test

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	"github.com/devmath-go/devmath/internal/run/native"
)

func TestNoPageIsWritableAndExecutable(t *testing.T) {
	eachTarget(t, func(t *testing.T) {
		x := suite.Ramp(64)
		call := runNative(t, scaling(0.456), Slice("x", x), Slice("y", x))
		maps, err := os.ReadFile("/proc/self/maps")
		check(t, err)
		anonymousCode := false
		for line := range strings.Lines(string(maps)) {
			fields := strings.Fields(line)
			if anonymousCode = anonymousCode || fields[1] == "r-xp" && len(fields) == 5; strings.HasPrefix(fields[1], "rwx") {
				t.Error(line)
			}
		}
		if runtime.KeepAlive(call); !anonymousCode {
			t.Errorf("the code is not among\n%s", maps)
		}
	})
}

// refuseExecutableMemory makes mprotect fail for such pages in this process from now on, as systemd's MemoryDenyWriteExecute does.
func refuseExecutableMemory() error {
	const load, equals, hasBits, finish = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JSET, unix.BPF_RET
	const number, thirdArgument = 0, 32 // offsets in struct seccomp_data
	filter := []unix.SockFilter{
		{Code: load, K: number}, {Code: equals, K: unix.SYS_MPROTECT, Jf: 3},
		{Code: load, K: thirdArgument}, {Code: hasBits, K: unix.PROT_EXEC, Jf: 1},
		{Code: finish, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}, {Code: finish, K: unix.SECCOMP_RET_ALLOW},
	}
	runtime.LockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

// Each case runs in a process of its own, as neither can be undone.
func TestTilesServeWithoutNativeCode(t *testing.T) {
	const variable = "DEVMATH_TEST_REFUSAL"
	if how := os.Getenv(variable); how != "" {
		if how == "seccomp" {
			if err := refuseExecutableMemory(); err != nil {
				t.Skip("no seccomp here:", err)
			}
		}
		f := random.New(4)
		args, verify := f.Trial(random.Matrix{Rows: 30, Columns: 50}).Arguments(false)
		call, err := f.Program.Bind(args...)
		check(t, err)
		check(t, call.Run(t.Context()))
		if check(t, verify()); call.Native() || f.Program.Native() || native.Target() != nil {
			t.Error("native code is in use, or will be tried again")
		}
		return
	}
	if native.Target() == nil {
		t.Skip("there is no native code to refuse")
	}
	for how, setting := range map[string]string{"seccomp": "", "environment": "off"} {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.run", "^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), variable+"="+how, "DEVMATH_NATIVE="+setting)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", how, err, out)
		} else if strings.Contains(string(out), "SKIP") {
			t.Logf("%s: %s", how, out)
		}
	}
}
