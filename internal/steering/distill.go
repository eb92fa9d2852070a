package steering

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/repo"
)

// Distill handles domain.JobDistill: it writes style rules if enough new reasons have
// gathered, then directives if enough new reports have.
func (s *Service) Distill(ctx context.Context, job domain.Job) error {
	if err := s.distillStyle(ctx, job.Subject); err != nil {
		return err
	}
	fresh, err := s.ledger.Undistilled(ctx, job.Subject)
	// A backlog takes one call, and the remainder still counts toward the next.
	fresh = fresh[:len(fresh)-len(fresh)%s.cfg.Steering.DistillEvery]
	if err != nil || len(fresh) == 0 {
		return err
	}
	if err = s.distill(ctx, job.Subject, fresh, domain.Background); !hopeless(err) {
		return err
	}
	s.log.WarnContext(ctx, "distillation gave no directives", "why", err)
	return s.applyDistillation(ctx, job.Subject, fresh, domain.Distillation{})
}

func (s *Service) distill(ctx context.Context, personID string, fresh []string, demand domain.Demand) error {
	d, err := s.gather(ctx, personID)
	if err != nil || len(d.evidence) == 0 {
		return err
	}
	caller := llm.Caller{PersonID: personID, Purpose: domain.ForDistilling, Demand: demand}
	answer, runID, err := askFitting[distilled](ctx, s.model, distillQuestion(caller, s.rules), func(b *brief) {
		b.dossier(s.cfg.Steering, d)
	})
	if err != nil {
		return err
	}
	result := domain.Distillation{RunID: runID, Tags: map[string]string{}}
	var conversations []string
	for _, e := range d.evidence {
		result.Tags[d.tags[e.workspace]] = e.workspace
		result.Reports = append(result.Reports, e.report.ReportRef)
		conversations = append(conversations, e.turn.ConversationID)
	}
	if result.Typed, err = s.ledger.TypedText(ctx, personID, conversations); err != nil {
		return err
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
	return s.applyDistillation(ctx, personID, fresh, result)
}

// tidy scrubs and bounds a model's drafts, since the rules that judge them run while the ledger is locked.
func (s *Service) tidy(drafts []draft) []draft {
	drafts = drafts[:min(len(drafts), 8*s.rules.MaxDistilled)]
	for i, d := range drafts {
		drafts[i].Text = domain.Cut(s.redactor.Text(d.Text), 8*s.rules.MaxChars)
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

// dossier is all that a distillation reads.
type dossier struct {
	book     *domain.Playbook
	patterns []domain.Pattern
	style    []string
	evidence []evidence
	// tags names each workspace by its key.
	tags map[string]string
}

// evidence is one report beside its turn.
type evidence struct {
	turn      domain.MarkedTurn
	report    domain.Report
	workspace string
}

func (s *Service) gather(ctx context.Context, personID string) (d dossier, err error) {
	if d.book, err = s.ledger.OwnPlaybook(ctx, personID, s.rules); err != nil {
		return d, err
	}
	if d.patterns, err = s.Patterns(ctx, personID); err != nil {
		return d, err
	}
	if d.style, err = s.ledger.StyleRules(ctx, personID); err != nil {
		return d, err
	}
	if d.evidence, err = s.latestEvidence(ctx, personID); err != nil {
		return d, err
	}
	keys := d.book.Workspaces()
	for _, e := range d.evidence {
		keys = append(keys, e.workspace)
	}
	known, err := s.ledger.Workspaces(ctx, personID, keys)
	d.tags = map[string]string{}
	for _, w := range known {
		d.tags[w.Key] = w.Name
	}
	return d, err
}

// latestEvidence returns the latest corrections, then the latest other reports, which keep a third of the places.
func (s *Service) latestEvidence(ctx context.Context, personID string) ([]evidence, error) {
	const places = domain.MaxReceiptReports
	corrected, err := s.ledger.ReportedTurns(ctx, personID, true, places)
	if err != nil {
		return nil, err
	}
	others, err := s.ledger.ReportedTurns(ctx, personID, false, max(places/3, places-len(corrected)))
	if err != nil {
		return nil, err
	}
	var all []evidence
	for _, turn := range slices.Concat(corrected[:min(len(corrected), places-len(others))], others) {
		reports, err := s.ledger.Reports(ctx, turn.ID)
		if err != nil {
			return nil, err
		}
		c, err := s.ledger.Conversation(ctx, turn.ConversationID)
		if err != nil {
			return nil, err
		}
		all = append(all, evidence{turn: turn, report: reports[turn.ID], workspace: c.Key()})
	}
	return all, nil
}

// tag spells a workspace that the model named as it was shown. It is empty for a global directive.
func (d dossier) tag(named string) string {
	named = strings.Trim(named, " []\"/")
	for _, tag := range d.tags {
		if strings.EqualFold(tag, named) {
			return tag
		}
	}
	if domain.Blank(named) || strings.EqualFold(named, "global") || named == "null" {
		return ""
	}
	return named
}

func (d dossier) tagsOf(numbers []int) []string {
	var tags []string
	for _, n := range numbers {
		if n >= 1 && n <= len(d.evidence) {
			tags = append(tags, d.tags[d.evidence[n-1].workspace])
		}
	}
	return tags
}
