package cli

import (
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/place"
)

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

// runE is cobra's form of a command.
type runE = func(*cobra.Command, []string) error

// with runs a command on what open gives it.
func with[T any](open func(context.Context) (T, error), run func(context.Context, T, []string) error) runE {
	return func(cmd *cobra.Command, args []string) error {
		opened, err := open(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), opened, args)
	}
}

// inHome is for a command that must work even if the settings or the ledger do not.
func (c *cli) inHome(run func(ctx context.Context, dir home.Dir, args []string) error) runE {
	return with(func(context.Context) (home.Dir, error) { return c.home() }, run)
}

// withSession is for a command that needs the ledger.
func (c *cli) withSession(run func(ctx context.Context, s session, args []string) error) runE {
	return with(c.open, run)
}

// inProject is for a command that acts on the project of the current folder.
func (c *cli) inProject(run func(ctx context.Context, h here, args []string) error) runE {
	return with(c.here, run)
}
