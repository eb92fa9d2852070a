//go:build unix

package harness

import "syscall"

// Freeze stops this run of the program until thaw is called, which any goroutine may do.
func (p *Process) Freeze() (thaw func()) {
	process := p.cmd.Process
	_ = process.Signal(syscall.SIGSTOP) // it may have ended
	return func() { _ = process.Signal(syscall.SIGCONT) }
}
