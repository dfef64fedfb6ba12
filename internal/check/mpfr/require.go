//go:build !mpfr

package mpfr

import (
	"log"
	"os"
	"os/exec"
	"runtime/debug"
)

// Require returns if this program was built with MPFR. Otherwise it runs a build that has it, and exits.
func Require() {
	info, _ := debug.ReadBuildInfo()
	cmd := exec.Command("go", append([]string{"run", "-tags", "mpfr", info.Path}, os.Args[1:]...)...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s, built with MPFR (Debian: libmpfr-dev and libmpc-dev): %v", info.Path, err)
	}
	os.Exit(0)
}
