package memory

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/tacit-memory/tacit/domain"
)

// exported is a line of an export. It names no project, since an import takes that of its folder.
type exported struct {
	domain.Card
	Links []domain.Link `json:"links,omitempty"`
}

// Export writes every version of the cards that scope can see as JSON Lines, which Import reads back whole.
func (s Service) Export(ctx context.Context, scope domain.Scope, w io.Writer) error {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for cards, err := range s.Ledger.ProjectCards(ctx, scope.ProjectID) {
		if err != nil {
			return err
		}
		links, err := s.linksOf(ctx, scope, cards)
		if err != nil {
			return err
		}
		for _, card := range cards {
			if !scope.Sees(card) {
				continue
			}
			card.ProjectID = ""
			if err := out.Encode(exported{Card: card, Links: links[card.ID]}); err != nil {
				return err
			}
		}
	}
	return nil
}

// linksOf leaves out the links that a global card has to the cards of other projects.
func (s Service) linksOf(ctx context.Context, scope domain.Scope, cards []domain.Card) (map[string][]domain.Link, error) {
	links, err := s.Ledger.Links(ctx, domain.CardIDs(cards)...)
	if err != nil {
		return nil, err
	}
	byCard := map[string][]domain.Link{}
	for _, link := range links {
		if _, err := s.Card(ctx, scope, link.OtherID); err == nil {
			byCard[link.CardID] = append(byCard[link.CardID], link)
		} else if !errors.Is(err, domain.ErrNotFound) {
			return nil, err
		}
	}
	return byCard, nil
}
