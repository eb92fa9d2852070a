package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/redact"
)

// Imported counts what an import did.
type Imported struct {
	Added int `json:"imported"`
	// Known were in the project already, and are left as they are.
	Known int `json:"already_known"`
}

// Import adds drafts to scope's project, all or none. Importing the same file again adds nothing.
func (s Service) Import(ctx context.Context, scope domain.Scope, drafts []Draft) (Imported, error) {
	cards, links, err := s.admit(scope, drafts)
	if err != nil {
		return Imported{}, err
	}
	if cards, err = s.withoutOwnItems(ctx, scope, cards); err != nil {
		return Imported{}, err
	}
	// An id that another project holds gets a new one here, so that neither project sees the other's card.
	renamed := map[string]string{}
	err = s.eachStored(ctx, cards, func(stored domain.Card) {
		if !scope.Sees(stored) {
			renamed[stored.ID] = domain.NewID("c", scope.ProjectID, stored.ID)
		}
	})
	if err != nil {
		return Imported{}, err
	}
	rename := func(ids ...*string) {
		for _, id := range ids {
			*id = cmp.Or(renamed[*id], *id)
		}
	}
	for i := range cards {
		rename(&cards[i].ID, &cards[i].Supersedes, &cards[i].SupersededBy)
	}
	for i := range links {
		rename(&links[i].CardID, &links[i].OtherID)
	}
	known := map[string]domain.Card{}
	if err := s.eachStored(ctx, cards, func(stored domain.Card) { known[stored.ID] = stored }); err != nil {
		return Imported{}, err
	}
	cards = slices.DeleteFunc(cards, func(c domain.Card) bool { _, ok := known[c.ID]; return ok })
	result := Imported{Added: len(cards), Known: len(drafts) - len(cards)}
	if cards, err = s.withReplaced(ctx, scope, cards); err != nil {
		return Imported{}, err
	}
	return result, s.Ledger.PutCards(ctx, cards, links)
}

// admit scrubs, completes and checks the drafts.
func (s Service) admit(scope domain.Scope, drafts []Draft) (cards []domain.Card, links []domain.Link, err error) {
	now, lineOf := s.Ledger.Now(), make(map[string]int, len(drafts))
	for _, draft := range drafts {
		cut := false
		card := mapText(draft.Card, func(text string) string {
			cut = cut || redact.Unclosed(text) > 0
			return s.Scrub(text)
		})
		if cut {
			s.cutAt(fmt.Sprintf("line %d", draft.Line))
		}
		card.PersonID, card.ProjectID, card.Origin = scope.PersonID, scope.ProjectID, cmp.Or(card.Origin, domain.ByImport)
		if card.ID == "" {
			content, _ := json.Marshal(card)
			if card.ID = domain.NewID("c", string(content)); lineOf[card.ID] > 0 {
				continue
			}
		} else if first := lineOf[card.ID]; first > 0 {
			return nil, nil, fmt.Errorf("line %d: the id %q is on line %d too", draft.Line, card.ID, first)
		}
		lineOf[card.ID] = draft.Line
		if title := domain.OneLine(card.Title); utf8.RuneCountInString(title) > domain.MaxTitleChars && !holds(card, title) {
			card.Body = strings.TrimSpace(title + "\n" + card.Body) // the title is about to be clipped
		}
		version := max(card.Version, 1)
		card = card.Recorded(cmp.Or(card.RecordedAt, now).Local())
		card.Version = version
		for i, q := range card.Quotes {
			card.Quotes[i].At = cmp.Or(q.At, card.RecordedAt)
		}
		if err := card.Validate(); err != nil {
			return nil, nil, fmt.Errorf("line %d: %w", draft.Line, err)
		}
		cards = append(cards, card)
		links = append(links, domain.BothWays(card.ID, draft.Links)...)
	}
	return cards, links, nil
}

// holds reports whether card has words in its body or a quote.
func holds(card domain.Card, words string) bool {
	has := func(text string) bool { return strings.Contains(domain.OneLine(text), words) }
	return has(card.Body) || slices.ContainsFunc(card.Quotes, func(q domain.Quote) bool { return has(q.Text) })
}

func (s Service) eachStored(ctx context.Context, cards []domain.Card, do func(domain.Card)) error {
	for ids := range slices.Chunk(domain.CardIDs(cards), 1000) {
		stored, err := s.Ledger.Cards(ctx, ids...)
		if err != nil {
			return err
		}
		for _, card := range stored {
			do(card)
		}
	}
	return nil
}
