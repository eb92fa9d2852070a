package steering

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// dossier is all that a distillation reads.
type dossier struct {
	book     *domain.Playbook
	patterns []domain.Pattern
	style    []string
	evidence []evidence
	// typed is what the person typed lately, which vouches for URLs and commands. The model is not shown it.
	typed []string
	// tags names each workspace by its key.
	tags map[string]string
}

// evidence is one report beside its turn.
type evidence struct {
	turn      domain.MarkedTurn
	report    domain.Report
	workspace string
}

func (s *Service) gather(ctx context.Context, personID string, except []string) (d dossier, err error) {
	if d.book, err = s.ledger.OwnPlaybook(ctx, personID, s.rules); err != nil {
		return d, err
	}
	if d.patterns, err = s.Patterns(ctx, personID); err != nil {
		return d, err
	}
	if d.style, err = s.ledger.StyleRules(ctx, personID); err != nil {
		return d, err
	}
	if d.evidence, err = s.latestEvidence(ctx, personID, except); err != nil {
		return d, err
	}
	keys := d.book.Workspaces()
	var conversations []string
	for _, e := range d.evidence {
		keys, conversations = append(keys, e.workspace), append(conversations, e.turn.ConversationID)
	}
	if d.typed, err = s.ledger.TypedText(ctx, personID, conversations); err != nil {
		return d, err
	}
	known, err := s.ledger.Workspaces(ctx, personID, keys)
	d.tags = map[string]string{}
	for _, w := range known {
		d.tags[w.Key] = w.Name
	}
	return d, err
}

// latestEvidence returns the latest corrections, then the latest other reports, which keep a third of the places.
func (s *Service) latestEvidence(ctx context.Context, personID string, except []string) ([]evidence, error) {
	places := s.cfg.Steering.DistilledReports
	corrected, err := s.ledger.ReportedTurns(ctx, personID, true, except, places)
	if err != nil {
		return nil, err
	}
	others, err := s.ledger.ReportedTurns(ctx, personID, false, except, max(places/3, places-len(corrected)))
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
