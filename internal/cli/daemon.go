package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/home"
)

func (c *cli) serveCommand() *cobra.Command {
	var detached, fromHook bool
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Run the daemon in the foreground",
		Long:    "Hooks and commands start the daemon when they need it, so this is for watching it or running it as a service.",
		Example: "  tacit serve",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			launcher, err := c.launcher()
			if err != nil {
				return err
			}
			launcher.FromHook = fromHook
			return daemon.Serve(cmd.Context(), daemon.Options{Launcher: launcher, Detached: detached, Console: c.stderr})
		},
	}
	cmd.Flags().BoolVar(&detached, "detached", false, "")
	cmd.Flags().BoolVar(&fromHook, "from-hook", false, "")
	cmd.Flag("detached").Hidden, cmd.Flag("from-hook").Hidden = true, true
	return cmd
}

func (c *cli) stopCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stop",
		Short:   "End the daemon; the next hook starts it again",
		Example: "  tacit stop",
		Args:    takes(0, 0),
		RunE: c.inHome(func(ctx context.Context, dir home.Dir, _ []string) error {
			stopped, err := daemon.Stop(ctx, dir)
			if err != nil {
				return err
			}
			text := "The daemon was not running."
			if stopped {
				text = "The daemon has stopped."
			}
			return c.emit(struct {
				Stopped bool `json:"stopped"`
			}{stopped}, "%s", text)
		}),
	}
}
