package steering

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/team"
)

// QueuedError says that what the user asked for cannot be done now, and will be as soon as it can.
// It may quote a provider, so it is only for that user.
type QueuedError struct {
	Reason domain.Reason
	why    string
}

func (e *QueuedError) Error() string {
	return e.why + ". The work is queued, and starts by itself once it can"
}

// queue leaves analyses to a worker if err is what kept the model from them. It returns the error to report.
func (s *Service) queue(ctx context.Context, err error, personID string, trigger domain.Trigger, turnIDs []string) error {
	held, ok := errors.AsType[*domain.HoldError](err)
	if !ok {
		return err
	}
	if err := s.ledger.AskAnalyses(ctx, personID, trigger, turnIDs); err != nil {
		return err
	}
	return &QueuedError{Reason: held.Reason, why: llm.Explain(held)}
}

// askPool has a team's pool analyse those of the turns that it has, and returns their analyses.
// If the pool cannot, and the laptop has a model of its own, it returns none.
func (s *Service) askPool(ctx context.Context, trigger domain.Trigger, turnIDs []string, progress func(team.Analysed)) ([]domain.Analysis, error) {
	answer, err := s.team.Analyse(ctx, trigger, turnIDs, progress)
	due := slices.ContainsFunc(answer.Analyses, func(a domain.Analysis) bool { return a.State == domain.AnalysisDue })
	// The job of a manual analysis may be held for an automatic one of the same turn.
	if err == nil && answer.Reason != "" && (due || trigger == domain.TriggerBootstrap) {
		err = &QueuedError{Reason: answer.Reason, why: fmt.Sprintf("the team's pool cannot do it now (%s)", answer.Reason)}
	}
	if err != nil && s.cfg.LLM.Configured() {
		return nil, nil
	}
	return answer.Analyses, err
}
