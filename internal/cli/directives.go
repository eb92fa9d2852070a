package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/steering"
)

const exampleDirective = "d_5d1c9a7e20"

func (c *cli) directivesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "directives",
		Short: "List and manage the notes that steer your agent",
		Long: "A directive is one sentence that every new conversation is given. Tacit learns them from your\n" +
			"corrections and tries each before keeping it; those that you type are active at once.",
		Example: "  tacit directives\n  tacit directives add \"Run the tests before you say that a change works.\"\n" +
			"  tacit directives off " + exampleDirective,
		Args: takes(0, 0), RunE: c.withSession(c.listDirectives),
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List the directives, by scope", Example: "  tacit directives list --json", Args: takes(0, 0), RunE: cmd.RunE},
		c.addDirectiveCommand(),
		c.editDirectiveCommand(),
		c.directiveAction("start", "Approve a queued directive, so that its trial can start", (*steering.Service).Start),
		c.directiveAction("on", "Switch a directive on, or make a retired one active", (*steering.Service).SwitchOn),
		c.directiveAction("off", "Switch a directive off, in open conversations too", (*steering.Service).SwitchOff),
		c.directiveAction("remove", "Remove a directive; it will not be proposed again", (*steering.Service).Remove),
		c.moveDirectiveCommand(),
		c.receiptCommand(),
	)
	return cmd
}

func (c *cli) listDirectives(ctx context.Context, s session, _ []string) error {
	if err := s.Steering.CheckFolders(ctx); err != nil {
		return err
	}
	directives, err := s.Steering.Directives(ctx, domain.Self)
	if err != nil {
		return err
	}
	if !s.Config.Steering.Enabled {
		c.notef("Steering is off, so no conversation is given these; set steering.enabled = true in config.toml.")
	}
	var scope string
	return emitEach(c, directives, "No directives yet. Tacit writes them from your corrections; `tacit learn` starts from recent turns.",
		func(d steering.Directive) string {
			heading := ""
			if d.Scope != scope {
				scope, heading = d.Scope, strings.TrimSpace(d.Scope+"  "+d.Folder)+"\n"
			}
			return heading + "  " + strings.ReplaceAll(describeDirective(d), "\n", "\n  ")
		})
}

func describeDirective(d steering.Directive) string {
	text := d.ID + "  " + d.Status
	if d.Typed {
		text += ", typed"
	}
	text += "\n  " + d.Text
	if d.Proof != nil && d.Proof.Summary != d.Reason {
		text += "\n  " + d.Proof.Summary
	}
	return text
}

func explainDirective(err error) error {
	if errors.Is(err, domain.ErrNotFound) {
		return errors.New("there is no such directive; `tacit directives` lists them")
	}
	return err
}

// changingDirective makes a cobra RunE of a change to one directive.
func (c *cli) changingDirective(change func(ctx context.Context, s session, args []string) (steering.Changed, error)) func(*cobra.Command, []string) error {
	return c.withSession(func(ctx context.Context, s session, args []string) error {
		changed, err := change(ctx, s, args)
		if err != nil {
			return explainDirective(err)
		}
		for _, text := range changed.Displaced {
			c.notef("To make room, this learned directive was dropped: %s", text)
		}
		if err := c.emit(changed, "%s: %s", changed.Scope, describeDirective(changed.Directive)); err != nil {
			return err
		}
		return s.startSteering(ctx) // the directive may be the pool's
	})
}

func (c *cli) directiveAction(verb, short string, act func(*steering.Service, context.Context, string, string) (steering.Changed, error)) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID", Short: short, Example: "  tacit directives " + verb + " " + exampleDirective,
		Args: takes(1, 1), ValidArgsFunction: c.completeDirective,
		RunE: c.changingDirective(func(ctx context.Context, s session, args []string) (steering.Changed, error) {
			return act(s.Steering, ctx, domain.Self, args[0])
		}),
	}
}

func (c *cli) addDirectiveCommand() *cobra.Command {
	var workspace string
	var here bool
	cmd := &cobra.Command{
		Use: "add TEXT", Short: "Add a directive of your own, for every workspace unless you name one",
		Example: "  tacit directives add \"Answer in British English.\"\n  tacit directives add --here \"Never edit files under gen/.\"",
		Args:    takes(1, -1),
		RunE: c.changingDirective(func(ctx context.Context, s session, args []string) (steering.Changed, error) {
			if here {
				workspace = "."
			}
			key, err := s.findWorkspace(ctx, workspace)
			if err != nil {
				return steering.Changed{}, err
			}
			return s.Steering.Add(ctx, domain.Self, strings.Join(args, " "), key)
		}),
	}
	cmd.Flags().StringVar(&workspace, "workspace", "global", "the folder or name of the workspace that it is for")
	cmd.Flags().BoolVar(&here, "here", false, "only for conversations that start in this folder or below")
	cmd.MarkFlagsMutuallyExclusive("workspace", "here")
	return cmd
}

func (c *cli) editDirectiveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "edit ID TEXT", Short: "Reword a directive, which makes it your own",
		Example: "  tacit directives edit " + exampleDirective + " \"Run only the tests of the package you changed.\"",
		Args:    takes(2, -1), ValidArgsFunction: c.completeDirective,
		RunE: c.changingDirective(func(ctx context.Context, s session, args []string) (steering.Changed, error) {
			return s.Steering.Edit(ctx, domain.Self, args[0], strings.Join(args[1:], " "))
		}),
	}
}

func (c *cli) moveDirectiveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "move ID [WORKSPACE]", Short: "Move a directive to another workspace, by default this folder's",
		Long:    "A workspace is named by its folder or its name; \"global\" stands for all. A trial starts over.",
		Example: "  tacit directives move " + exampleDirective + " apps/web\n  tacit directives move " + exampleDirective + " global",
		Args:    takes(1, 2), ValidArgsFunction: c.completeDirective,
		RunE: c.changingDirective(func(ctx context.Context, s session, args []string) (steering.Changed, error) {
			key, err := s.findWorkspace(ctx, append(args, ".")[1])
			if err != nil {
				return steering.Changed{}, err
			}
			return s.Steering.Move(ctx, domain.Self, args[0], key)
		}),
	}
}

func (c *cli) receiptCommand() *cobra.Command {
	return &cobra.Command{
		Use: "receipt ID", Short: "Show where a directive came from, what it cost and how it did",
		Long:    "A receipt holds no text of your prompts, so it can be shared.",
		Example: "  tacit directives receipt " + exampleDirective, Args: takes(1, 1), ValidArgsFunction: c.completeDirective,
		RunE: c.withSession(func(ctx context.Context, s session, args []string) error {
			receipt, err := s.Steering.Receipt(ctx, domain.Self, args[0])
			if err != nil {
				return explainDirective(err)
			}
			return c.emit(receipt, "%s", strings.TrimSpace(receipt.String()))
		}),
	}
}

// findWorkspace returns the key of the workspace that a folder or a name stands for.
func (s session) findWorkspace(ctx context.Context, name string) (string, error) {
	if name == "global" {
		return "", nil
	}
	folder, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	if where := place.Of(folder); !where.Gone {
		workspace, err := s.Ledger.EnterWorkspace(ctx, where)
		return workspace.Key(), err
	}
	known, err := s.Steering.Workspaces(ctx, domain.Self)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(known, func(w domain.WorkspaceInfo) bool { return w.Name == name || w.Key == name })
	if i < 0 {
		return "", fmt.Errorf("there is no folder or workspace %s", name)
	}
	return known[i].Key, nil
}

func (c *cli) completeDirective(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	s, err := c.open(cmd.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	directives, err := s.Steering.Directives(cmd.Context(), domain.Self)
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var completions []cobra.Completion
	for _, d := range directives {
		completions = append(completions, cobra.CompletionWithDesc(d.ID, domain.Visible(d.Text)))
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
