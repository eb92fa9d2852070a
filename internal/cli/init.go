package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/install"
)

// clientResult is what init or uninstall did about one client.
type clientResult struct {
	Client  string   `json:"client"`
	Version string   `json:"version,omitempty"`
	Changed []string `json:"changed"`
	ToDo    string   `json:"to_do,omitempty"`
}

func resultFor(target install.Target, changed []string) clientResult {
	return clientResult{
		Client: target.Name(), Version: target.Version,
		Changed: slices.DeleteFunc(append([]string{}, changed...), func(path string) bool { return path != target.HooksFile && path != target.MCPFile }),
	}
}

func clientFlag(cmd *cobra.Command, names *[]string) {
	var all []string
	for _, client := range clients.All() {
		all = append(all, client.Name())
	}
	cmd.Flags().StringSliceVar(names, "client", nil, "only this client: "+strings.Join(all, ", "))
	_ = cmd.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(all, cobra.ShellCompDirectiveNoFileComp))
}

// targets returns the named clients, or else all.
func (c *cli) targets(names []string) ([]install.Target, error) {
	if c.env.UserHome() == "" {
		return nil, errors.New("HOME is not set, so the clients' settings cannot be found")
	}
	for _, name := range names {
		if _, ok := clients.Named(name); !ok {
			return nil, fmt.Errorf("there is no client %q; --help lists them", name)
		}
	}
	chosen := slices.DeleteFunc(clients.All(), func(client agent.Client) bool { return len(names) > 0 && !slices.Contains(names, client.Name()) })
	return install.Locate(chosen, c.env), nil
}

func (c *cli) initCommand() *cobra.Command {
	var names []string
	var choice modelChoice
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Register Tacit with your coding agents, and choose a model",
		Long: "Finds Claude Code, Codex CLI and Gemini CLI, and adds Tacit's hooks and MCP server to their settings.\n" +
			"Everything else in those files stays as it is. Run it again after moving Tacit or updating a client.\n\n" +
			"The model comes from the flags or the TACIT_LLM_* variables, and is saved in config.toml.\n" +
			"With neither, init offers your logged-in claude program.",
		Example: "  tacit init\n  tacit init --base-url http://localhost:11434/v1 --model qwen3:8b\n  tacit init --client codex",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			model, err := c.modelFrom(choice)
			if err != nil {
				return err
			}
			if err := c.register(cmd.Context(), names); err != nil {
				return err
			}
			if err := c.saveModel(model); err != nil {
				return err
			}
			c.offerEmbedding(cmd.Context())
			c.notef("Next: `tacit doctor` tries all of it, and `tacit ingest` learns from your past conversations.")
			return nil
		},
	}
	clientFlag(cmd, &names)
	choice.addFlags(cmd)
	return cmd
}

func (c *cli) register(ctx context.Context, names []string) error {
	targets, err := c.targets(names)
	if err != nil {
		return err
	}
	if present := slices.DeleteFunc(slices.Clone(targets), func(t install.Target) bool { return len(names) == 0 && !t.Present() }); len(present) > 0 {
		targets = present
	} else {
		targets = targets[:1]
		c.notef("No coding agent was found, so Tacit is set up for %s. Name another with --client.", targets[0].Title)
	}
	launcher, err := c.launcher()
	if err != nil {
		return err
	}
	install.AskVersions(ctx, targets, c.env)
	changed, err := install.Install(targets, install.CommandsFor(launcher.Program.Path, launcher.Home, c.env), launcher.Home)
	if err != nil {
		return err
	}
	for _, target := range targets {
		result, text := resultFor(target, changed), "already set up"
		if len(result.Changed) > 0 {
			text = "hooks and MCP server registered in " + strings.Join(result.Changed, " and ")
		}
		if result.ToDo = target.Advice; result.ToDo != "" {
			text += "\n  Left for you: " + result.ToDo + "."
		}
		if err := c.emit(result, "%s: %s", target, text); err != nil {
			return err
		}
	}
	return nil
}
