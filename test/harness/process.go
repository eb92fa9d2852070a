package harness

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"
)

// Patience is how long the harness waits for something that should take a moment, on a busy machine.
const Patience = time.Minute

// Need returns the path of a program that is not Tacit's, and skips the test if it is missing.
func Need(t T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if test, ok := t.(interface{ Skipf(string, ...any) }); ok && err != nil {
		test.Skipf("%s is not installed", program)
	}
	require.NoError(t, err)
	return path
}

// FreeAddr returns a loopback address that nothing listens on, and that stays the test's while its server starts or is down.
// The port is below those that systems give to outgoing connections, and holding its UDP twin keeps other tests off it.
func FreeAddr(t T) (addr string) {
	Await(t, "a free port", func() bool {
		addr = fmt.Sprintf("127.0.0.1:%d", 10000+rand.IntN(10000))
		claim, err := net.ListenPacket("udp", addr)
		if err != nil {
			return false
		}
		t.Cleanup(func() { claim.Close() })
		listener, err := net.Listen("tcp", addr)
		return err == nil && listener.Close() == nil
	})
	return addr
}

// Await returns once done does, and fails if that takes longer than Patience.
func Await(t T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		require.Less(t, time.Since(start), Patience, "gave up waiting for %s", what)
	}
}

// Process is a program in the background. It is killed when its test ends.
type Process struct {
	t      T
	cmd    *exec.Cmd
	log    string
	exited context.Context
	// earlier is how much of the log the runs before the latest wrote.
	earlier int
}

// Background starts cmd, and keeps all that it prints.
func Background(t T, cmd *exec.Cmd) *Process {
	t.Helper()
	log, err := os.CreateTemp("", "tacit-log")
	require.NoError(t, err)
	log.Close()
	p := &Process{t: t, cmd: cmd, log: log.Name()}
	p.Start()
	t.Cleanup(func() {
		p.Kill()
		os.Remove(p.log)
	})
	return p
}

// Background starts one of Tacit's programs on the laptop. A metrics port, if it has one, is any that is free.
func (l *Laptop) Background(program string, args ...string) *Process {
	l.T.Helper()
	if program != "tacit" {
		args = append([]string{"--metrics-addr=127.0.0.1:0"}, args...)
	}
	return Background(l.T, l.Command(program, args...))
}

// Start runs the program again after it has ended.
func (p *Process) Start() {
	p.t.Helper()
	log, err := os.OpenFile(p.log, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(p.t, err)
	defer log.Close()
	p.earlier = len(p.Log())
	cmd := &exec.Cmd{Path: p.cmd.Path, Args: p.cmd.Args, Env: p.cmd.Env, Dir: p.cmd.Dir, SysProcAttr: p.cmd.SysProcAttr, Stdout: log, Stderr: log}
	require.NoError(p.t, cmd.Start())
	exited, exit := context.WithCancel(context.Background())
	p.cmd, p.exited = cmd, exited
	go func() {
		_ = cmd.Wait() // Wait tells how it ended
		exit()
	}()
}

// AwaitLine returns once the latest run has printed text, and fails if it ends first.
func (p *Process) AwaitLine(text string) {
	p.t.Helper()
	Await(p.t, text, func() bool {
		require.True(p.t, p.Running(), p.Log())
		return strings.Contains(p.Log()[p.earlier:], text)
	})
}

// Running reports whether the program has yet to end.
func (p *Process) Running() bool { return p.exited.Err() == nil }

// PID is the id of the program's latest run.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends the program a signal, if it is running.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Wait returns the program's exit status once it has ended.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.exited.Done():
	case <-time.After(Patience):
		require.FailNow(p.t, p.cmd.Path+" does not end", p.Log())
	}
	return p.cmd.ProcessState.ExitCode()
}

// Kill ends the program as kill -9 does.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	p.Wait()
}

// Stop asks the program to end, and returns its exit status.
func (p *Process) Stop() int {
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Log returns all that the program has printed, in every run.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.log)
	require.NoError(p.t, err)
	return string(text)
}
