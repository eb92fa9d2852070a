//go:build unix

package llm

import (
	"os/exec"
	"syscall"
)

// killTogether makes cmd's deadline end its children too, since the program may be a wrapper script.
func killTogether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
