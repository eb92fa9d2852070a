package steering

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/repo"
)

// Distill handles domain.JobDistill: it writes style rules if enough new reasons have
// gathered, then directives for the oldest full set of new reports. Each set has its own call.
func (s *Service) Distill(ctx context.Context, job domain.Job) error {
	if err := s.distillStyle(ctx, job.Subject); err != nil {
		return err
	}
	fresh, err := s.ledger.Undistilled(ctx, job.Subject)
	every := s.cfg.Steering.DistillEvery
	if err != nil || len(fresh) < every {
		return err
	}
	set, later := fresh[:every], fresh[every:]
	if len(later) < every { // no call is due for them, so this one reads them too
		later = nil
	}
	if err = s.distill(ctx, job.Subject, set, later, domain.Background); hopeless(err) {
		s.log.WarnContext(ctx, "distillation gave no directives", "why", err)
		err = s.applyDistillation(ctx, job.Subject, set, domain.Distillation{})
	}
	if err == nil && len(later) > 0 {
		return &domain.SnoozeError{}
	}
	return err
}

// distill makes one call, which uses up the reports of the fresh turns and does not yet see those of the later ones.
func (s *Service) distill(ctx context.Context, personID string, fresh, later []string, demand domain.Demand) error {
	d, err := s.gather(ctx, personID, later)
	if err != nil {
		return err
	} else if len(d.evidence) == 0 {
		return s.applyDistillation(ctx, personID, fresh, domain.Distillation{})
	}
	caller := llm.Caller{PersonID: personID, Purpose: domain.ForDistilling, Demand: demand}
	answer, runID, err := askFitting[distilled](ctx, s.model, distillQuestion(caller, s.rules), func(b *brief) {
		b.dossier(s.cfg.Steering, d)
	})
	if err != nil {
		return err
	}
	result := s.distillation(d, answer)
	result.RunID = runID
	return s.applyDistillation(ctx, personID, fresh, result)
}

// distillation sets a model's answer beside what it was shown.
func (s *Service) distillation(d dossier, answer distilled) domain.Distillation {
	result := domain.Distillation{Tags: map[string]string{}, Typed: slices.Clone(d.typed)}
	for _, e := range d.evidence {
		result.Tags[d.tags[e.workspace]] = e.workspace
		result.Reports = append(result.Reports, e.report.ReportRef)
	}
	for _, directive := range d.book.Directives {
		if directive.Typed {
			result.Typed = append(result.Typed, directive.Text)
		}
	}
	for _, draft := range s.tidy(answer.Directives) {
		result.Drafts = append(result.Drafts, domain.DirectiveDraft{
			Text: draft.Text, ID: draft.ID, Tag: d.tag(draft.Workspace), EvidenceTags: d.tagsOf(draft.Evidence),
		})
	}
	return result
}

// tidy scrubs and bounds a model's drafts, since the rules that judge them run while the ledger is locked.
func (s *Service) tidy(drafts []draft) []draft {
	const slack = 8 // times the limits, so that the rules still do the choosing and the shortening
	drafts = drafts[:min(len(drafts), slack*s.rules.MaxDistilled)]
	for i, d := range drafts {
		drafts[i].Text = domain.Cut(s.redactor.Text(d.Text), slack*s.rules.MaxChars)
	}
	return drafts
}

func (s *Service) applyDistillation(ctx context.Context, personID string, fresh []string, result domain.Distillation) error {
	var dropped []domain.Dropped
	_, err := s.ledger.ChangePlaybook(ctx, repo.PlaybookChange{
		PersonID: personID, Rules: s.rules, Distilled: fresh,
		Apply: func(book *domain.Playbook, now time.Time) error {
			dropped = book.Distill(result, now)
			return nil
		},
	})
	if errors.Is(err, repo.ErrDistilled) {
		return nil
	}
	for _, d := range dropped {
		s.log.WarnContext(ctx, "directive dropped", "reason", d.Reason, "workspace", domain.Clip(s.redactor.Text(d.Tag), 60), "run", result.RunID)
	}
	return err
}
