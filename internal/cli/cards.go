package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/recall"
)

func (c *cli) searchCommand() *cobra.Command {
	var q recall.Query
	var asOf, bucket string
	cmd := &cobra.Command{
		Use:     "search QUERY",
		Short:   "Find this project's cards",
		Example: "  tacit search package manager\n  tacit search \"deploy day\" --as-of 2026-11-03",
		Args:    takes(1, -1),
		RunE: c.inProject(func(ctx context.Context, h here, args []string) (err error) {
			if q.Limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			if q.AsOf, err = memory.ParseAsOf(asOf); err != nil {
				return err
			}
			if bucket != "" {
				if q.Bucket, err = domain.ParseBucket(bucket); err != nil {
					return err
				}
			}
			q.Text, q.Scope = strings.Join(args, " "), h.scope
			matches, err := h.Memory.Search(ctx, q)
			if err != nil {
				return err
			}
			return emitEach(c, matches, "No card matches.", func(m memory.Match) string { return memory.Entry{Card: m.Card}.Brief(h.Config.Memory) })
		}),
	}
	cmd.Flags().IntVarP(&q.Limit, "limit", "n", 10, "the most cards to show")
	cmd.Flags().StringVar(&asOf, "as-of", "", "search the cards as they stood on this `date`")
	cmd.Flags().StringVar(&bucket, "bucket", "", "only preference, workflow_habit, world_update, decision or gotcha cards")
	return cmd
}

func (c *cli) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "show ID",
		Short:   "Show a card with its quotes and links",
		Example: "  tacit show c_91be02d47a10f3c2",
		Args:    takes(1, 1), ValidArgsFunction: c.completeCard,
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			entry, err := h.Memory.Show(ctx, h.scope, args[0])
			if err != nil {
				return err
			}
			entry.Missing = new(memory.Files).Missing(h.place.Folder, entry.Card)
			return c.emit(entry, "%s", entry.Whole())
		}),
	}
}

func (c *cli) historyCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "history ID",
		Short:   "Show every version of a card, oldest first",
		Example: "  tacit history c_91be02d47a10f3c2",
		Args:    takes(1, 1), ValidArgsFunction: c.completeCard,
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			versions, err := h.Memory.History(ctx, h.scope, args[0])
			if err != nil {
				return err
			}
			return emitEach(c, versions, "", func(card domain.Card) string { return memory.Entry{Card: card}.Whole() })
		}),
	}
}

func (c *cli) rememberCommand() *cobra.Command {
	var global bool
	cmd := &cobra.Command{
		Use:     "remember TEXT",
		Short:   "Make a card of your own words",
		Example: "  tacit remember \"staging is reset every night at 02:00\"\n  tacit remember --global \"I prefer small commits\"",
		Args:    takes(1, -1),
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			filing, err := h.Memory.Remember(ctx, h.scope, h.place.Branch, strings.Join(args, " "), global)
			if err != nil {
				return err
			}
			c.readyIndex(ctx, h)
			verb := "Remembered"
			if filing.Outcome != domain.Accepted {
				verb = "Already known"
			}
			return c.emit(filing.Card, "%s: %s", verb, memory.Heading(filing.Card))
		}),
	}
	cmd.Flags().BoolVar(&global, "global", false, "make it a preference that applies in every project")
	return cmd
}

func (c *cli) correctCommand() *cobra.Command {
	var fields []string
	cmd := &cobra.Command{
		Use:   "correct ID [TEXT]",
		Short: "Replace a card with a new version in your own words",
		Example: "  tacit correct c_91be02d47a10f3c2 \"we deploy on Mondays\" --field rationale=\"support is staffed\"\n" +
			"  tacit correct c_91be02d47a10f3c2 --field fix=\"run with TZ=UTC\"",
		Args: takes(1, -1), ValidArgsFunction: c.completeCard,
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			old, err := h.Memory.Card(ctx, h.scope, args[0])
			if err != nil {
				return err
			}
			correction := memory.Correction{Title: cmp.Or(strings.Join(args[1:], " "), old.Title), Fields: map[string]string{}}
			if correction.Title == old.Title {
				correction.Body = old.Body
			}
			for _, field := range fields {
				name, value, ok := strings.Cut(field, "=")
				if !ok {
					return fmt.Errorf("--field takes name=value, not %q", field)
				}
				correction.Fields[strings.ToLower(strings.TrimSpace(name))] = value
			}
			filing, err := h.Memory.Correct(ctx, h.scope, old.ID, correction)
			if err != nil {
				return err
			}
			return c.emit(filing.Card, "%s", memory.Entry{Card: filing.Card}.Whole())
		}),
	}
	cmd.Flags().StringArrayVar(&fields, "field", nil, "give one field a new value, as `name=value`; the others stay")
	return cmd
}

// readyIndex has the daemon take in new cards now, so that the very next prompt finds them.
func (c *cli) readyIndex(ctx context.Context, h here) {
	if _, err := h.daemon.Search(ctx, recall.Query{Scope: h.scope, Limit: 1}); err != nil {
		c.notef("Stored, but not yet whispered: %v", err)
	}
}

// completeCard offers the ids of this project's cards.
func (c *cli) completeCard(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const most = 200
	h, err := c.here(cmd.Context())
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var offers []cobra.Completion
	for cards, err := range h.Ledger.ProjectCards(cmd.Context(), h.scope.ProjectID) {
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		for _, card := range cards {
			if card.Active() && strings.HasPrefix(card.ID, typed) {
				offers = append(offers, cobra.CompletionWithDesc(card.ID, domain.Visible(card.Title)))
			}
		}
		if len(offers) >= most {
			break
		}
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}
