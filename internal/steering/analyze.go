package steering

import (
	"context"
	"errors"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/team"
)

// Why a turn is not analysed.
var (
	ErrContinuation = errors.New("continuation")
	ErrErased       = errors.New("the turn's text is no longer kept")
)

// AnalyzeTurn handles domain.JobAnalyze: it writes a report for each trigger that the turn has due.
func (s *Service) AnalyzeTurn(ctx context.Context, job domain.Job) error {
	analyses, err := s.ledger.DueAnalyses(ctx, job.Subject)
	for _, a := range analyses {
		if err == nil {
			_, err = s.settle(ctx, a)
		}
	}
	return err
}

// settle ends an analysis with a report, or as failed if there can be none. After an error it is still to do.
func (s *Service) settle(ctx context.Context, a domain.Analysis) (domain.AnalysisState, error) {
	turn, err := s.analysable(ctx, a.PersonID, a.TurnID)
	if err == nil {
		_, err = s.analyze(ctx, a, turn)
	}
	if hopeless(err) || errors.Is(err, ErrErased) || errors.Is(err, ErrContinuation) || errors.Is(err, domain.ErrNotFound) {
		s.log.WarnContext(ctx, "analysis gave no report", "turn", a.TurnID, "why", err)
		return domain.AnalysisFailed, s.ledger.FailAnalysis(ctx, a)
	}
	return domain.AnalysisDone, err
}

// Analyze reports on one turn because the user asked, outside the day's budget, and in a team's pool if that has the turn.
// A turn that only told the agent to go on gives ErrContinuation without a call, and one that must wait a *QueuedError.
func (s *Service) Analyze(ctx context.Context, personID, turnID string) (domain.Report, error) {
	turn, err := s.analysable(ctx, personID, turnID)
	if err != nil {
		return domain.Report{}, err
	}
	switch pooled, err := s.askPool(ctx, domain.TriggerManual, []string{turnID}, func(team.Analysed) {}); {
	case err != nil:
		return domain.Report{}, err
	case len(pooled) == 0:
		report, err := s.analyze(ctx, domain.Analysis{TurnID: turnID, Trigger: domain.TriggerManual, PersonID: personID, At: s.ledger.Now()}, turn)
		return report, s.queue(ctx, err, personID, domain.TriggerManual, []string{turnID})
	case pooled[0].State == domain.AnalysisFailed:
		return domain.Report{}, llm.ErrInvalidAnswer
	}
	reports, err := s.ledger.Reports(ctx, turnID)
	return reports[turnID], err
}

func (s *Service) analysable(ctx context.Context, personID, turnID string) (domain.MarkedTurn, error) {
	turn, err := s.ownTurn(ctx, personID, turnID)
	switch {
	case turn.Erased:
		err = ErrErased
	case domain.Continuation(turn.Prompt, s.cfg.Steering.ContinuationWords):
		err = ErrContinuation
	}
	return turn, err
}

func (s *Service) analyze(ctx context.Context, a domain.Analysis, turn domain.MarkedTurn) (domain.Report, error) {
	before, err := s.ledger.MarkedTurns(ctx, turn.ConversationID, turn.Number-1, turn.Number-1)
	if err != nil {
		return domain.Report{}, err
	}
	caller := llm.Caller{PersonID: a.PersonID, Purpose: domain.ForAnalysis, Demand: a.Trigger.Demand(), Subject: turn.ID}
	findings, runID, err := askFitting[domain.Findings](ctx, s.model, analysisQuestion(caller), func(b *brief) {
		b.analysis(s.cfg.Steering, s.cfg.Digest.PromptChars, a.Trigger, before, turn)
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
