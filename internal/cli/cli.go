// Package cli is the command that people type. A command parses, calls a service and prints.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/hook"
	"github.com/tacit-memory/tacit/internal/redact"
)

// cli is one run of the command.
type cli struct {
	env            home.Env
	stdin          io.Reader
	stdout, stderr io.Writer
	json, yes      bool
	interrupted    <-chan struct{}

	// input is stdin, except that Ctrl-C ends a wait for it.
	input  *bufio.Reader
	opened *app.App
	// unwritten is why a line of the result could not be printed, which fails the command.
	unwritten error
}

// exitError ends the command with a status and no further word.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// Run runs the command that args name, and returns its exit status.
func Run(ctx context.Context, args []string, env home.Env, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) > 1 && args[0] == "hook" && args[1] != "--help" && args[1] != "-h" { // before anything that could fail
		hook.Run(args[1:], env, stdin, stdout)
		return 0
	}
	c := &cli{env: env, stdin: stdin, stdout: stdout, stderr: stderr, interrupted: ctx.Done()}
	c.input = bufio.NewReader(interruptible{stdin, c.interrupted})
	if redact.Unclosed(strings.Join(args, " ")) > 0 {
		c.noteCut("this command")
	}
	root := c.root()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	err = cmp.Or(c.unwritten, err)
	if c.opened != nil {
		err = errors.Join(err, c.opened.Close())
	}
	if status, ok := errors.AsType[exitError](err); ok {
		return int(status)
	} else if err != nil {
		c.notef("tacit: %v", err)
		return 1
	}
	return 0
}
