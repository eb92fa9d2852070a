// Package steering learns a person's habits from the turns that went wrong, turns them into
// directives for the agent, and measures whether each one helps. The job handlers, the hooks,
// the commands and the page all go through its Service.
package steering

import (
	"context"
	"log/slog"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/repo"
)

// Redactor removes secrets from text.
type Redactor interface{ Text(string) string }

// Service is steering over one ledger. It holds no state, so any number may run at once.
type Service struct {
	ledger   *repo.Ledger
	model    llm.Model
	redactor Redactor
	team     *team.Exchange
	log      *slog.Logger
	cfg      config.Config
	rules    domain.SteeringRules
}

// New returns the service.
func New(ledger *repo.Ledger, model llm.Model, redactor Redactor, exchange *team.Exchange, cfg config.Config, log *slog.Logger) *Service {
	return &Service{ledger: ledger, model: model, redactor: redactor, team: exchange, log: log, cfg: cfg, rules: cfg.SteeringRules()}
}

// Grade handles domain.JobGrade: it looks at the turns that changed, then counts trials and
// proofs, gives the verdicts that are due and fills the free slots.
func (s *Service) Grade(ctx context.Context, job domain.Job) error {
	cfg := s.cfg.Steering
	more, err := s.ledger.ExamineTurns(ctx, job.Subject, repo.Examination{
		Analyse: cfg.Enabled,
		Triggers: domain.TriggerRules{
			LongSteps: cfg.LongTurnSteps, ContinuationWords: cfg.ContinuationWords, Good: cfg.LearnFromGood, GoodPromptChars: cfg.GoodPromptChars,
		},
		Budget: domain.AnalysisBudget{Daily: cfg.DailyAnalyses, ForCorrections: cfg.CorrectionReserve},
	})
	if err != nil {
		return err
	}
	if more {
		return &domain.SnoozeError{}
	}
	_, err = s.ledger.ChangePlaybook(ctx, repo.PlaybookChange{PersonID: job.Subject, Rules: s.rules, Grade: true})
	return err
}

// Trend compares a person's first turns with their latest, and sums each week.
func (s *Service) Trend(ctx context.Context, personID string) (domain.Trend, error) {
	return s.ledger.Trend(ctx, personID, s.cfg.Steering.TrendTurns)
}

// Patterns returns the kinds of problem that a person's prompts have most often.
func (s *Service) Patterns(ctx context.Context, personID string) ([]domain.Pattern, error) {
	patterns, err := s.ledger.Patterns(ctx, personID, s.cfg.Steering.Patterns)
	for i, p := range patterns {
		patterns[i].Trusted = p.Earns(s.cfg.Steering.TrustAfter)
	}
	return patterns, err
}
