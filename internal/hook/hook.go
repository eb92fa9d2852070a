// Package hook is the program that coding agents run. It never blocks, fails or slows them:
// it hands its input to the daemon, prints the answer if one comes in time, and otherwise says nothing.
package hook

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"os/signal"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/spool"
)

// patience leaves room within a timeout for the process to start and end.
func patience(timeout time.Duration) time.Duration {
	return timeout - max(20*time.Millisecond, timeout/20)
}

// Run is the whole hook. It returns by its deadline whatever happens, and the caller
// must then exit 0: the work may still be stuck on a read.
func Run(args []string, env home.Env, stdin io.Reader, stdout io.Writer) {
	if env.Get("TACIT_INTERNAL") != "" { // inside one of Tacit's own model calls
		return
	}
	signal.Ignore(syscall.SIGPIPE)
	c := call{env: env, stdout: stdout, began: time.Now(), deadline: time.NewTimer(patience(home.DefaultTimeouts().Usual))}
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer func() { _ = recover() }() // a panic exits 2, which blocks the user's prompt
		c.tell(c.run(args, stdin))
	}()
	select {
	case <-done:
	case <-c.deadline.C:
	}
}

// call is one run of the hook.
type call struct {
	env      home.Env
	stdout   io.Writer
	began    time.Time
	timeouts home.Timeouts
	deadline *time.Timer

	request Request
	note    spool.Note
	home    home.Dir
	// noted says that the spool has the note.
	noted bool
}

func (c *call) run(args []string, stdin io.Reader) (err error) {
	if err := c.parseArgs(args); err != nil {
		return err
	}
	if c.home, err = home.Find(c.env); err != nil {
		return err
	}
	c.timeouts = c.home.Timeouts()
	c.allow(c.timeouts.Usual)
	if err := c.readInput(stdin); err != nil {
		return err
	}
	switch c.request.Kind {
	case Stop:
		return c.ring()
	case SessionStart, Prompt, ToolFailure:
		return c.ask()
	}
	return nil
}

// allow moves the deadline to a timeout, counted from the hook's start.
func (c *call) allow(timeout time.Duration) {
	c.deadline.Reset(patience(timeout) - time.Since(c.began))
}

func (c *call) parseArgs(args []string) error {
	if len(args) == 0 {
		return flag.ErrHelp
	}
	c.request.Kind = Kind(args[0])
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&c.request.Client, "client", "claude-code", "")
	return flags.Parse(args[1:])
}

// readInput picks out the few fields that the hook itself needs. It avoids encoding/json, whose first use is slow.
func (c *call) readInput(stdin io.Reader) (err error) {
	if c.request.Payload, err = readObject(stdin); err != nil {
		return err
	}
	field := func(key string) string { return gjson.GetBytes(c.request.Payload, key).Str }
	c.note = spool.Note{Client: c.request.Client, Session: field("session_id"), Path: field("transcript_path"), Folder: field("cwd")}
	if c.note.Session == "" {
		return errors.New("the input names no session")
	}
	if c.request.Kind == SessionStart && field("agent_id") == "" {
		c.request.Opening, c.request.Source = true, field("source")
	}
	return nil
}

// tell shows the user, never the model, the failures that only they can mend.
func (c *call) tell(err error) {
	_, cannotStart := errors.AsType[*home.StartError](err)
	if cannotStart && c.request.Opening && c.request.Kind == SessionStart || errors.Is(err, errOversized) {
		_ = json.NewEncoder(c.stdout).Encode(struct {
			SystemMessage string `json:"systemMessage"`
		}{"Tacit: " + err.Error()})
	}
}
