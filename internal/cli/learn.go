package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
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
			if err := c.emit(state, "Learned from %s.", count(state.Analysed+state.Known, "turn")); err != nil || c.json {
				return err
			}
			return c.listDirectives(ctx, s, args)
		}),
	}
}

func (c *cli) patternsCommand() *cobra.Command {
	return &cobra.Command{
		Use: "patterns", Short: "List what your prompts most often lack, and your style rules", Example: "  tacit patterns", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			patterns, err := s.Steering.Patterns(ctx, domain.Self)
			if err != nil {
				return err
			}
			for _, p := range patterns {
				line := struct {
					domain.Pattern
					Trust   float64 `json:"trust"`
					Trusted bool    `json:"trusted"`
				}{p, p.Trust(), p.Trusted()}
				if err := c.emit(line, "%-22s %3d×  trust %+.2f  %s", p.Kind, p.Count, p.Trust(), p.Example); err != nil {
					return err
				}
			}
			rules, err := s.Steering.StyleRules(ctx, domain.Self)
			for _, rule := range rules {
				err = errors.Join(err, c.emit(map[string]string{"style_rule": rule}, "style rule: %s", rule))
			}
			if len(patterns)+len(rules) == 0 && !c.json {
				c.printf("No patterns yet. They add up from the reports on your turns.")
			}
			return err
		}),
	}
}
