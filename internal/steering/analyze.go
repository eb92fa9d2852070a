package steering

import (
	"cmp"
	"context"
	"errors"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
)

// Why a turn is not analysed.
var (
	ErrContinuation = errors.New("continuation")
	ErrErased       = errors.New("the turn's text is no longer kept")
)

// AnalyzeTurn handles domain.JobAnalyze: it writes a report for each trigger that the turn has due.
func (s *Service) AnalyzeTurn(ctx context.Context, job domain.Job) error {
	analyses, err := s.ledger.Analyses(ctx, job.Subject)
	if err != nil {
		return err
	}
	for _, a := range analyses {
		if a.State != domain.AnalysisDue {
			continue
		}
		_, err := s.analyze(ctx, a, domain.Background)
		if hopeless(err) || errors.Is(err, ErrErased) || errors.Is(err, ErrContinuation) || errors.Is(err, domain.ErrNotFound) {
			s.log.WarnContext(ctx, "analysis gave no report", "turn", a.TurnID, "why", err)
			err = s.ledger.FailAnalysis(ctx, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Analyze reports on one turn now, because the user asked. It is outside the day's budget.
// A turn that only told the agent to go on gives ErrContinuation without a call.
func (s *Service) Analyze(ctx context.Context, personID, turnID string) (domain.Report, error) {
	return s.analyze(ctx, domain.Analysis{TurnID: turnID, Trigger: domain.TriggerManual, PersonID: personID, At: s.ledger.Now()}, domain.UserAsked)
}

func (s *Service) analyze(ctx context.Context, a domain.Analysis, demand domain.Demand) (domain.Report, error) {
	turn, err := s.ownTurn(ctx, a.PersonID, a.TurnID)
	switch {
	case err != nil:
		return domain.Report{}, err
	case turn.Erased:
		return domain.Report{}, ErrErased
	case domain.Continuation(turn.Prompt):
		return domain.Report{}, ErrContinuation
	}
	before, err := s.ledger.MarkedTurns(ctx, turn.ConversationID, turn.Number-1, turn.Number-1)
	if err != nil {
		return domain.Report{}, err
	}
	caller := llm.Caller{PersonID: a.PersonID, Purpose: domain.ForAnalysis, Demand: demand, Subject: turn.ID}
	findings, runID, err := askFitting[domain.Findings](ctx, s.model, analysisQuestion(caller), func(b *brief) {
		b.analysis(s.cfg.Steering, a.Trigger, before, turn)
	})
	if err != nil {
		return domain.Report{}, err
	}
	report := domain.Report{
		TurnID: turn.ID, ReportRef: domain.ReportRef{ConversationID: turn.ConversationID, Turn: turn.Number, Trigger: a.Trigger},
		Findings: findings.Tidy(s.redactor.Text), RunID: runID, At: a.At,
	}
	return report, s.ledger.SaveReport(ctx, a, report, s.cfg.Steering.DistillEvery)
}

// Mark records the user's own word on whether a turn was corrected, which overrules all others. Nil takes it back.
func (s *Service) Mark(ctx context.Context, personID, turnID string, corrected *bool) error {
	if _, err := s.ownTurn(ctx, personID, turnID); err != nil {
		return err
	}
	return s.ledger.MarkByUser(ctx, turnID, corrected)
}

func (s *Service) ownTurn(ctx context.Context, personID, turnID string) (domain.MarkedTurn, error) {
	turn, err := s.ledger.MarkedTurn(ctx, turnID)
	if err != nil || turn.PersonID != personID {
		return domain.MarkedTurn{}, cmp.Or(err, domain.ErrNotFound)
	}
	return turn, nil
}
