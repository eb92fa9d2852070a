package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// withReplaced retires each active card, in the file or the ledger, that an imported one says it supersedes.
func (s Service) withReplaced(ctx context.Context, scope domain.Scope, cards []domain.Card) ([]domain.Card, error) {
	at := make(map[string]int, len(cards))
	for i, card := range cards {
		at[card.ID] = i
	}
	order, err := oldestFirst(cards, at)
	if err != nil {
		return nil, err
	}
	for _, i := range order {
		oldID := cards[i].Supersedes
		if _, inFile := at[oldID]; !inFile {
			stored, err := s.Card(ctx, scope, oldID)
			if errors.Is(err, domain.ErrNotFound) {
				continue
			} else if err != nil {
				return nil, err
			}
			at[oldID], cards = len(cards), append(cards, stored)
		}
		if old := &cards[at[oldID]]; old.Active() {
			if old.Bucket != cards[i].Bucket {
				return nil, fmt.Errorf("card %s: %w", cards[i].ID, domain.CheckReplace(*old, cards[i]))
			}
			*old, cards[i] = domain.Replace(*old, cards[i])
		}
	}
	return cards, nil
}

// oldestFirst returns the places of the cards that supersede one, each after that of the card which it names.
func oldestFirst(cards []domain.Card, at map[string]int) (order []int, err error) {
	reachedFrom := make([]int, len(cards))
	for start := range cards {
		var chain []int
		for i, inFile := start, true; inFile && cards[i].Supersedes != ""; i, inFile = at[cards[i].Supersedes] {
			if reachedFrom[i] == start+1 {
				return nil, fmt.Errorf("card %s supersedes itself, directly or through others", cards[i].ID)
			} else if reachedFrom[i] != 0 {
				break
			}
			reachedFrom[i], chain = start+1, append(chain, i)
		}
		slices.Reverse(chain)
		order = append(order, chain...)
	}
	return order, nil
}
