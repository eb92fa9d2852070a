package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/steering"
)

// analysisLine is a report, or the word that there is none: "continuation" or "waiting".
type analysisLine struct {
	Result string `json:"result"`
	// Reason says why it is waiting.
	Reason domain.Reason `json:"reason,omitempty"`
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
				return c.queued(ctx, h.session, err)
			}
			if err := c.emit(analysisLine{Result: "report", Report: &report}, "%s\n%s", turnHeading(turn), describeReport(report)); err != nil {
				return err
			}
			return h.startSteering(ctx)
		}),
	}
}

// startSteering wakes the daemon if a command has left it work.
func (s session) startSteering(ctx context.Context) error {
	kinds := []domain.JobKind{domain.JobAnalyze, domain.JobLearn, domain.JobDistill, domain.JobSync}
	backlog, err := s.Ledger.Backlog(ctx)
	if !slices.ContainsFunc(backlog, func(b domain.Backlog) bool { return slices.Contains(kinds, b.Kind) && b.Reason == "" }) {
		return err
	}
	return s.daemon.Start(ctx)
}

// queued reports work that the model could not do now. Waiting is no failure; a model that fails is one.
func (c *cli) queued(ctx context.Context, s session, err error) error {
	queued, ok := errors.AsType[*steering.QueuedError](err)
	if !ok {
		return explainModel(err)
	}
	if queued.Reason.Waits() {
		err = c.emit(analysisLine{Result: "waiting", Reason: queued.Reason}, "Waiting: %v.", queued)
	}
	return errors.Join(err, s.startSteering(ctx))
}

// explainModel gives the user who asked for a model call the reason why it failed.
func explainModel(err error) error {
	if _, held := errors.AsType[*domain.HoldError](err); held {
		return errors.New(llm.Explain(err))
	}
	if errors.Is(err, llm.ErrInvalidAnswer) {
		return fmt.Errorf("%w; try again, or choose a model that follows a tool's schema", err)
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
