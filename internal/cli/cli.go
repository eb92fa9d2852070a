// Package cli is the command that people type. A command parses, calls a service and prints.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/hook"
	"github.com/tacit-memory/tacit/internal/place"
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

func (c *cli) home() (home.Dir, error) { return home.Find(c.env) }

func (c *cli) settings() (home.Dir, config.Config, error) {
	dir, err := c.home()
	if err != nil {
		return dir, config.Config{}, err
	}
	cfg, err := config.Load(dir.Config(), c.env)
	return dir, cfg, err
}

// session is what a command works with.
type session struct {
	*app.App
	daemon daemon.Client
}

// open opens the ledger. It starts no daemon until one is asked for something.
func (c *cli) open(ctx context.Context) (session, error) {
	if c.opened == nil {
		dir, cfg, err := c.settings()
		if err != nil {
			return session{}, err
		}
		log := slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
		if c.opened, err = app.Open(ctx, dir, cfg, log); err != nil {
			return session{}, err
		}
	}
	launcher, err := c.launcher()
	s := session{App: c.opened, daemon: daemon.Client{Launcher: launcher, HasModel: c.opened.Config.LLM.Configured()}}
	s.Memory.Finder = s.daemon
	return s, err
}

func (c *cli) launcher() (home.Launcher, error) {
	dir, err := c.home()
	if err != nil {
		return home.Launcher{}, err
	}
	program, err := home.FindProgram()
	return home.Launcher{Home: dir, Program: program, Env: c.env}, err
}

// here is a session in the project of the current folder.
type here struct {
	session
	place     domain.Place
	workspace domain.Workspace
	scope     domain.Scope
}

func (c *cli) here(ctx context.Context) (h here, err error) {
	if h.session, err = c.open(ctx); err != nil {
		return h, err
	}
	folder, err := os.Getwd()
	if err != nil {
		return h, fmt.Errorf("find the current folder: %w", err)
	}
	h.place = place.Of(folder)
	h.workspace, err = h.Ledger.EnterWorkspace(ctx, h.place)
	h.scope = domain.Scope{PersonID: domain.Self, ProjectID: h.workspace.ProjectID}
	return h, err
}

// withSession makes a cobra RunE of a command that needs the ledger.
func (c *cli) withSession(run func(ctx context.Context, s session, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		s, err := c.open(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), s, args)
	}
}

// inProject makes a cobra RunE of a command that acts on the project of the current folder.
func (c *cli) inProject(run func(ctx context.Context, h here, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		h, err := c.here(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), h, args)
	}
}
