//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"os"
	"os/signal"
	"syscall"
	"testing"
	"time"
)

// dereferencesNil reports whether doing so is a panic that can be recovered.
func dereferencesNil() (recovered bool) {
	defer func() { recovered = recover() != nil }()
	var p *bool
	return *p
}

// LLVM does most to signals in the first compile of a process.
func TestROCmLeavesSignalsAlone(t *testing.T) {
	if needROCm(t); !inOwnProcess(t) {
		return
	}
	signals := []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2}
	received, compiled := make(chan os.Signal, 1), make(chan error, 1)
	signal.Notify(received, signals...)
	go func() {
		_, err := CompileHIP(root, rocmArchitectures()[0])
		compiled <- err
	}()
	for sent := 0; len(compiled) == 0; sent++ {
		s := signals[sent%len(signals)]
		check(t, must(os.FindProcess(os.Getpid())).Signal(s))
		select {
		case <-received:
		case <-time.After(10 * time.Second):
			t.Fatalf("signal %d, %v, was lost", sent, s)
		}
		if !dereferencesNil() {
			t.Fatal("no panic")
		}
	}
	check(t, <-compiled)
}
