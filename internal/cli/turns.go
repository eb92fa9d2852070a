package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
)

func (c *cli) turnsCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:     "turns",
		Short:   "List this project's latest turns, with their marks, reports and notes",
		Example: "  tacit turns\n  tacit turns mark t_7be02d47a1093c5e corrected", Args: takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			if limit < 1 {
				return errors.New("--limit must be at least 1")
			}
			turns, err := h.Ledger.LatestTurns(ctx, h.scope, limit)
			if err != nil {
				return err
			}
			shown, err := h.Steering.Annotate(ctx, turns)
			if err != nil {
				return err
			}
			return emitEach(c, shown, "Tacit has seen no turn in this project.", describeTurn)
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", 20, "the most turns to list")
	cmd.AddCommand(c.markCommand())
	return cmd
}

func describeTurn(t steering.Turn) string {
	lines := []string{turnHeading(t.MarkedTurn)}
	if t.IsMessy {
		lines = append(lines, "messy")
	}
	if t.IsCorrected {
		lines = append(lines, fmt.Sprintf("corrected, says the %s: %s", t.MarkedBy, domain.Clip(domain.OneLine(t.Complaint()), 70)))
	}
	if t.Note != "" {
		lines = append(lines, "note sent with it: "+t.Note)
	}
	if t.Report != nil {
		lines = append(lines, fmt.Sprintf("report (%s): %s", t.Report.Trigger, t.Report.Explanation))
	}
	return strings.Join(lines, "\n  ")
}

func (c *cli) markCommand() *cobra.Command {
	marks := map[string]*bool{"corrected": new(true), "fine": new(false), "auto": nil}
	return &cobra.Command{
		Use:     "mark TURN corrected|fine|auto",
		Short:   "Say yourself whether you corrected a turn",
		Long:    "Your mark overrules the detector and the observer in trials, proofs and the trend; auto takes it back.",
		Example: "  tacit turns mark t_7be02d47a1093c5e fine", Args: takes(2, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 1 {
				return []cobra.Completion{"corrected", "fine", "auto"}, cobra.ShellCompDirectiveNoFileComp
			}
			return c.completeTurn(cmd, args, typed)
		},
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			mark, known := marks[strings.ToLower(args[1])]
			if !known {
				return fmt.Errorf("a mark is corrected, fine or auto, not %q", args[1])
			}
			turn, err := h.findTurn(ctx, args)
			if err != nil {
				return err
			}
			if err := h.Steering.Mark(ctx, domain.Self, turn.ID, mark); err != nil {
				return err
			}
			turn.Marks.User = mark
			shown, err := h.Steering.Annotate(ctx, []domain.MarkedTurn{turn})
			if err != nil {
				return err
			}
			return errors.Join(c.emit(shown[0], "%s", describeTurn(shown[0])), h.daemon.Start(ctx))
		}),
	}
}

// findTurn returns the turn that the first argument names or, with none, the project's latest.
func (h here) findTurn(ctx context.Context, args []string) (domain.MarkedTurn, error) {
	if len(args) > 0 {
		turn, err := h.Ledger.MarkedTurn(ctx, args[0])
		if errors.Is(err, domain.ErrNotFound) {
			err = fmt.Errorf("there is no turn %s; `tacit turns` lists them", args[0])
		}
		return turn, err
	}
	turns, err := h.Ledger.LatestTurns(ctx, h.scope, 1)
	if len(turns) == 0 {
		return domain.MarkedTurn{}, errors.Join(err, errors.New("this project has no finished turn yet; `tacit ingest` reads past conversations"))
	}
	return turns[0], err
}

func (c *cli) completeTurn(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	if h, err := c.here(cmd.Context()); err == nil && len(args) == 0 {
		turns, _ := h.Ledger.LatestTurns(cmd.Context(), h.scope, 20) // a failure only completes nothing
		for _, t := range turns {
			completions = append(completions, cobra.CompletionWithDesc(t.ID, domain.Visible(domain.Clip(domain.OneLine(t.Prompt), 60))))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}

func turnHeading(t domain.MarkedTurn) string {
	return fmt.Sprintf("%s  %s  %s", t.ID, t.StartedAt.Local().Format(time.DateOnly+" 15:04"), domain.Clip(domain.OneLine(t.Prompt), 70))
}
