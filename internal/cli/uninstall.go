package cli

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/install"
)

func (c *cli) uninstallCommand() *cobra.Command {
	var names []string
	cmd := &cobra.Command{
		Use:     "uninstall",
		Short:   "Take Tacit out of your coding agents' settings",
		Long:    "Removes the hooks and the MCP server that init added, and stops the daemon. What Tacit has learned stays.",
		Example: "  tacit uninstall\n  tacit uninstall --client gemini",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.uninstall(cmd.Context(), names) },
	}
	clientFlag(cmd, &names)
	return cmd
}

func (c *cli) uninstall(ctx context.Context, names []string) error {
	targets, err := c.targets(names)
	if err != nil {
		return err
	}
	dir, err := c.home()
	if err != nil {
		return err
	}
	changed, err := install.Uninstall(targets, dir)
	for _, target := range targets {
		result, text := resultFor(target, changed), "nothing removed"
		if len(result.Changed) > 0 {
			text = "removed from " + strings.Join(result.Changed, " and ")
		}
		if state, _ := target.Inspect(); state.Plugin {
			result.ToDo = "remove Tacit's plugin with " + target.Program + " itself"
			text += "\n  Left for you: " + result.ToDo + "."
		}
		if len(names) > 0 || len(result.Changed) > 0 || target.Present() {
			err = errors.Join(err, c.emit(result, "%s: %s", target, text))
		}
	}
	if len(names) > 0 || err != nil {
		return err
	}
	c.notef("Tacit is out of your coding agents' settings. What it has learned stays in %s. Delete that folder to erase it.", dir)
	_, err = daemon.Stop(ctx, dir)
	return err
}
