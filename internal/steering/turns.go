package steering

import (
	"cmp"
	"context"

	"github.com/tacit-memory/tacit/domain"
)

// Turn is a turn as people see it, with all that steering made of it.
type Turn struct {
	domain.MarkedTurn
	IsMessy bool `json:"messy"`
	// IsCorrected is the mark that stands, and MarkedBy who made it.
	IsCorrected bool           `json:"corrected"`
	MarkedBy    domain.Marker  `json:"marked_by"`
	Report      *domain.Report `json:"report,omitempty"`
	// Note is what enrichment sent beside its prompt.
	Note string `json:"note,omitempty"`
}

// Annotate adds their reports and notes to turns.
func (s *Service) Annotate(ctx context.Context, turns []domain.MarkedTurn) ([]Turn, error) {
	var ids []string
	notes := map[string][]domain.Enrichment{}
	for _, turn := range turns {
		ids = append(ids, turn.ID)
		if _, read := notes[turn.ConversationID]; !read {
			found, err := s.ledger.Enrichments(ctx, turn.ConversationID)
			if err != nil {
				return nil, err
			}
			notes[turn.ConversationID] = found
		}
	}
	reports, err := s.ledger.Reports(ctx, ids...)
	shown := make([]Turn, len(turns))
	for i, turn := range turns {
		shown[i] = Turn{MarkedTurn: turn, IsMessy: turn.Messy(), Note: noteFor(turn, notes[turn.ConversationID])}
		shown[i].IsCorrected, shown[i].MarkedBy = turn.Marks.Corrected()
		if report, ok := reports[turn.ID]; ok {
			shown[i].Report = &report
		}
	}
	return shown, err
}

// noteFor returns the note for the turn's prompt, and for a prompt typed twice the one nearest in time.
func noteFor(turn domain.MarkedTurn, notes []domain.Enrichment) string {
	var best domain.Enrichment
	prompt := domain.PromptID(turn.Prompt)
	for _, note := range notes {
		if note.PromptID == prompt && (best.Note == "" || note.At.Sub(turn.StartedAt).Abs() < best.At.Sub(turn.StartedAt).Abs()) {
			best = note
		}
	}
	return best.Note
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
