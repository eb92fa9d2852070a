package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/steering"
)

// analysisLine is a report, or the word that there was nothing to analyse.
type analysisLine struct {
	Result string `json:"result"`
	*domain.Report
}

func (c *cli) analyzeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "analyze [TURN]",
		Short: "Have the model say what a turn's prompt lacked",
		Long: "It analyses this project's latest turn, or one that `tacit turns` lists. The report replaces any\n" +
			"earlier one, and does not count toward the day's analyses.",
		Example: "  tacit analyze\n  tacit analyze t_7be02d47a1093c5e", Args: takes(0, 1), ValidArgsFunction: c.completeTurn,
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			turn, err := h.findTurn(ctx, args)
			if err != nil {
				return err
			}
			report, err := h.Steering.Analyze(ctx, domain.Self, turn.ID)
			if errors.Is(err, steering.ErrContinuation) {
				return c.emit(analysisLine{Result: "continuation"}, "continuation: that prompt only told the agent to go on, so there is nothing to analyse.")
			} else if err != nil {
				return explainModel(err)
			}
			if err := c.emit(analysisLine{"report", &report}, "%s\n%s", turnHeading(turn), describeReport(report)); err != nil {
				return err
			}
			return h.startDistilling(ctx)
		}),
	}
}

// startDistilling wakes the daemon if a command has made a distillation due.
func (s session) startDistilling(ctx context.Context) error {
	backlog, err := s.Ledger.Backlog(ctx)
	if !slices.ContainsFunc(backlog, func(b domain.Backlog) bool { return b.Kind == domain.JobDistill && b.Reason == "" }) {
		return err
	}
	return s.daemon.Start(ctx)
}

// explainModel gives the user who asked for a model call the reason why it failed.
func explainModel(err error) error {
	if _, held := errors.AsType[*domain.HoldError](err); held {
		return errors.New(llm.Explain(err))
	}
	return err
}

func describeReport(r domain.Report) string {
	lines := []string{r.Explanation}
	for _, p := range r.Problems {
		lines = append(lines, fmt.Sprintf("- %s (%s): %s %s", p.Kind, p.Severity, p.What, p.Why))
	}
	if len(r.Problems) == 0 {
		lines = append(lines, "No problem found in the prompt.")
	}
	if r.ImprovedPrompt != "" {
		lines = append(lines, "Improved prompt: "+r.ImprovedPrompt)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func (c *cli) learnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "learn",
		Short: "Learn directives from your latest turns now",
		Long: "It analyses up to 20 recent turns, from any project, and then distills directives once. That is\n" +
			"one model call a turn and one more, outside the day's budget. A turn that has a report costs nothing.",
		Example: "  tacit ingest && tacit learn", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, args []string) error {
			bar := c.progress("Analysing turns", 1)
			state, err := s.Steering.Learn(ctx, domain.Self, func(l steering.Learning) {
				bar.ChangeMax(l.Turns + 1) // the distillation is the last step
				_ = bar.Set(l.Done())
				if !isTerminal(c.stderr) && !c.json && l.Turns > 0 {
					c.notef("analysed %d/%d turns", l.Done(), l.Turns)
				}
			})
			_ = bar.Finish()
			switch {
			case err != nil:
				return explainModel(err)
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

func turnHeading(t domain.MarkedTurn) string {
	return fmt.Sprintf("%s  %s  %s", t.ID, t.StartedAt.Local().Format(time.DateOnly+" 15:04"), domain.Clip(domain.OneLine(t.Prompt), 70))
}
