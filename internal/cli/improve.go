package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/atotto/clipboard"
	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/internal/steering"
)

func (c *cli) improveCommand() *cobra.Command {
	var apply, up, down, reason string
	cmd := &cobra.Command{
		Use:   "improve [DRAFT]",
		Short: "Rewrite a draft prompt with what Tacit knows of your habits",
		Long: "The draft comes from the arguments or from standard input. The rewrite goes to standard output,\n" +
			"and the reason for it to standard error. In a terminal you can then copy it, and vote on it;\n" +
			"elsewhere, do so with the flags and the rewrite's id.",
		Example: "  tacit improve \"fix the login bug\"\n  tacit improve < draft.txt\n" +
			"  tacit improve --down rw_3c5e7be02d47a109 --reason \"too long\"",
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			if reason != "" && down == "" {
				return errors.New("--reason goes with --down")
			}
			if apply+up+down == "" {
				return c.improve(ctx, h, args)
			}
			if len(args) > 0 {
				return errors.New("give either a draft or a rewrite's id, not both")
			}
			var rewrite domain.Rewrite
			var err error
			switch {
			case apply != "":
				rewrite, err = h.Steering.Apply(ctx, h.scope, apply)
			case up != "":
				rewrite, err = h.vote(ctx, up, domain.VoteUp, "")
			default:
				rewrite, err = h.vote(ctx, down, domain.VoteDown, reason)
			}
			if errors.Is(err, domain.ErrNotFound) {
				return fmt.Errorf("there is no rewrite %s; `tacit improve` prints the id of each", apply+up+down)
			} else if err != nil {
				return err
			}
			return c.emit(rewrite, "Noted.")
		}),
	}
	cmd.Flags().StringVar(&apply, "apply", "", "record that you took the rewrite with this `ID`")
	cmd.Flags().StringVar(&up, "up", "", "vote 👍 on the rewrite with this `ID`")
	cmd.Flags().StringVar(&down, "down", "", "vote 👎 on the rewrite with this `ID`")
	cmd.Flags().StringVar(&reason, "reason", "", "one line on what was wrong, with --down")
	cmd.MarkFlagsMutuallyExclusive("apply", "up", "down")
	return cmd
}

func (c *cli) improve(ctx context.Context, h here, args []string) error {
	draft := strings.Join(args, " ")
	if len(args) == 0 || draft == "-" {
		if isTerminal(c.stdin) {
			c.notef("Type the draft, then Ctrl-D on a line of its own.")
		}
		text, err := io.ReadAll(io.LimitReader(c.input, (steering.MaxDraftChars+1)*utf8.UTFMax))
		if err != nil {
			return fmt.Errorf("read the draft: %w", err)
		}
		draft = strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n")
		if redact.Unclosed(draft) > 0 {
			c.noteCut("the draft")
		}
	}
	rewrite, err := h.Steering.Improve(ctx, h.scope, draft)
	if err != nil {
		return explainModel(err)
	}
	if rewrite.Complete {
		return c.emit(rewrite, "The draft is already complete. %s", rewrite.Explanation)
	}
	if err := c.emit(rewrite, "%s", rewrite.Improved); err != nil || c.json {
		return err
	}
	c.notef("\nWhy: %s (%s)", rewrite.Explanation, rewrite.ID)
	if !isTerminal(c.stdin) || !isTerminal(c.stderr) {
		return nil
	}
	return c.offerRewrite(ctx, h, rewrite)
}

// offerRewrite takes the user's choices until they vote or leave.
func (c *cli) offerRewrite(ctx context.Context, h here, rewrite domain.Rewrite) error {
	for {
		choice, _ := c.ask("[a] apply to the clipboard  [u] 👍  [d] 👎  [Enter] leave: ") // no answer is Enter
		switch strings.ToLower(choice) {
		case "a":
			if _, err := h.Steering.Apply(ctx, h.scope, rewrite.ID); err != nil {
				return err
			}
			if err := clipboard.WriteAll(domain.Visible(rewrite.Improved)); err != nil {
				c.notef("No clipboard can be reached, so copy it from above: %v", err)
			} else {
				c.notef("Copied.")
			}
		case "u", "👍":
			_, err := h.vote(ctx, rewrite.ID, domain.VoteUp, "")
			return err
		case "d", "👎":
			reason, _ := c.ask("What was wrong, in one line? ")
			_, err := h.vote(ctx, rewrite.ID, domain.VoteDown, reason)
			return err
		case "", "q":
			return nil
		}
	}
}

func (s session) vote(ctx context.Context, id string, vote domain.Vote, reason string) (domain.Rewrite, error) {
	rewrite, err := s.Steering.Vote(ctx, domain.Self, id, vote, reason)
	if err != nil {
		return rewrite, err
	}
	return rewrite, s.startSteering(ctx)
}
