package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
)

func (c *cli) reviewCommand() *cobra.Command {
	var declined bool
	cmd := &cobra.Command{
		Use:     "review",
		Short:   "List, accept or dismiss the suggestions about this project's cards",
		Example: "  tacit review\n  tacit review --declined\n  tacit review accept r_5d1c9a7e20b4f863",
		Args:    takes(0, 0),
		Long:    "It also lists each \"remember that\" which the model never answered. Accepting one keeps your words as a card.",
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			if declined {
				return c.listDeclined(ctx, h)
			}
			return c.listReviews(ctx, h)
		}),
	}
	cmd.Flags().BoolVar(&declined, "declined", false, "list each \"remember that\" which was declined, and why")
	cmd.AddCommand(
		c.answerCommand("accept", "Do what a suggestion proposes", domain.ReviewAccepted),
		c.answerCommand("dismiss", "Turn a suggestion down for good", domain.ReviewDismissed),
	)
	return cmd
}

func (c *cli) listDeclined(ctx context.Context, h here) error {
	intents, err := h.Memory.IntentsWithoutCard(ctx, h.scope, domain.IntentDeclined)
	if err != nil {
		return err
	}
	return emitEach(c, intents, "No \"remember that\" was declined in this project.", func(intent domain.Intent) string {
		return fmt.Sprintf("%s  Declined: %s\n  “%s”", intent.ID, domain.OneLine(intent.Reason), domain.OneLine(intent.Text))
	})
}

func (c *cli) listReviews(ctx context.Context, h here) error {
	suggestions, err := h.Memory.Suggestions(ctx, h.scope, math.MaxInt)
	if err != nil {
		return err
	}
	intents, err := h.Memory.IntentsWithoutCard(ctx, h.scope, domain.IntentDeferred)
	if err != nil {
		return err
	}
	for _, intent := range intents {
		if err := c.emit(intent, "%s  The model made no card of this. Keep it as it is?\n  “%s”", intent.ID, domain.OneLine(intent.Text)); err != nil {
			return err
		}
	}
	if len(intents) > 0 && len(suggestions) == 0 {
		return nil
	}
	return emitEach(c, suggestions, "Nothing waits for review in this project.", func(s memory.Suggestion) string {
		lines := []string{strings.TrimSpace(s.ID + "  " + s.Question() + " " + domain.OneLine(s.Reason))}
		for _, card := range s.About {
			lines = append(lines, memory.Heading(card))
		}
		return strings.Join(lines, "\n  ")
	})
}

func (c *cli) answerCommand(verb, short string, answer domain.ReviewState) *cobra.Command {
	return &cobra.Command{
		Use: verb + " ID", Short: short, Example: "  tacit review " + verb + " r_5d1c9a7e20b4f863", Args: takes(1, 1), ValidArgsFunction: c.completeReview,
		RunE: c.withSession(func(ctx context.Context, s session, args []string) error {
			answerIt := c.answerReview
			if strings.HasPrefix(args[0], "i_") {
				answerIt = c.answerIntent
			}
			err := answerIt(ctx, s, args[0], answer)
			if errors.Is(err, domain.ErrNotFound) {
				return fmt.Errorf("%w; `tacit review` and `tacit review --declined` list what can be answered", err)
			}
			return err
		}),
	}
}

// completeReview offers the ids of all that can be answered in this project.
func (c *cli) completeReview(cmd *cobra.Command, args []string, _ string) (offers []cobra.Completion, _ cobra.ShellCompDirective) {
	h, err := c.here(cmd.Context())
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	suggestions, _ := h.Memory.Suggestions(cmd.Context(), h.scope, math.MaxInt) // a failure only completes nothing
	for _, s := range suggestions {
		offers = append(offers, cobra.CompletionWithDesc(s.ID, s.Question()))
	}
	for _, state := range []domain.IntentState{domain.IntentDeferred, domain.IntentDeclined} {
		intents, _ := h.Memory.IntentsWithoutCard(cmd.Context(), h.scope, state)
		for _, intent := range intents {
			offers = append(offers, cobra.CompletionWithDesc(intent.ID, domain.Visible(domain.Clip(domain.OneLine(intent.Text), 60))))
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

func (c *cli) answerReview(ctx context.Context, s session, id string, answer domain.ReviewState) error {
	review, err := s.Ledger.AnswerReview(ctx, id, answer)
	if err != nil {
		return err
	}
	return c.emit(review, "%s was %s.", review.ID, review.State)
}

func (c *cli) answerIntent(ctx context.Context, s session, id string, answer domain.ReviewState) error {
	if answer == domain.ReviewAccepted {
		filing, err := s.Memory.KeepIntent(ctx, id)
		if err != nil {
			return err
		}
		return c.emit(filing.Card, "Remembered: %s", memory.Heading(filing.Card))
	}
	if err := s.Memory.DismissIntent(ctx, id); err != nil {
		return err
	}
	return c.emit(struct {
		ID    string             `json:"id"`
		State domain.ReviewState `json:"state"`
	}{id, answer}, "%s was %s.", id, answer)
}
