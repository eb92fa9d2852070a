package llm

import "os/exec"

// killTogether leaves the default, which ends the program alone.
func killTogether(*exec.Cmd) {}
