package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/internal/steering"
)

func (c *cli) learnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "learn",
		Short: "Learn directives from your latest turns now",
		Long: "It analyses up to 20 recent turns, from any project, and then distills directives once. That is\n" +
			"one model call a turn and one more, outside the day's budget. A turn that has a report costs nothing.",
		Example: "  tacit ingest && tacit learn", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, args []string) error {
			bar := c.progress("Analysing turns", 1)
			told := -1
			state, err := s.Steering.Learn(ctx, domain.Self, func(l steering.Learning) {
				bar.ChangeMax(l.Turns + 1) // the distillation is the last step
				_ = bar.Set(l.Done())
				if !isTerminal(c.stderr) && !c.json && l.Turns > 0 && l.Done() != told {
					told = l.Done()
					c.notef("analysed %d/%d turns", l.Done(), l.Turns)
				}
			})
			_ = bar.Finish()
			switch {
			case err != nil:
				return c.queued(ctx, s, err)
			case state.Turns == 0:
				return c.emit(state, "There are no turns to learn from yet; `tacit ingest` reads past conversations.")
			case !state.Distilled:
				return errors.New("the model gave no valid analysis of any turn; `tacit doctor` checks it")
			}
			if err := c.emit(state, "Learned from %s.", report.Count(state.Analysed+state.Known, "turn")); err != nil || c.json {
				return err
			}
			return c.listDirectives(ctx, s, args)
		}),
	}
}
