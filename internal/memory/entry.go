package memory

import (
	"context"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// Entry is a card with what surrounds it.
type Entry struct {
	domain.Card
	// Replaced are the earlier versions, newest first.
	Replaced []domain.Card `json:"replaced,omitempty"`
	Linked   []Linked      `json:"links,omitempty"`
	// Missing are the files that the card names and the project lacks. Only a caller with a folder can tell.
	Missing []string `json:"missing_files,omitempty"`
}

// Linked is an active card and how it stands to another.
type Linked struct {
	Relation domain.Relation `json:"relation"`
	Card     domain.Card     `json:"card"`
}

// Show returns the entry of a card that scope can see.
func (s Service) Show(ctx context.Context, scope domain.Scope, id string) (Entry, error) {
	card, err := s.Card(ctx, scope, id)
	if err != nil {
		return Entry{}, err
	}
	return s.Entry(ctx, scope, card)
}

// Entry gathers what scope can see around card.
func (s Service) Entry(ctx context.Context, scope domain.Scope, card domain.Card) (Entry, error) {
	entry := Entry{Card: card}
	if card.Supersedes != "" {
		versions, err := s.Ledger.History(ctx, card.ID)
		if err != nil {
			return entry, err
		}
		for _, version := range slices.Backward(versions) {
			if version.Version < card.Version && scope.Sees(version) {
				entry.Replaced = append(entry.Replaced, version)
			}
		}
	}
	links, err := s.Ledger.Links(ctx, card.ID)
	if err != nil {
		return entry, err
	}
	for _, link := range links {
		others, err := s.Ledger.Cards(ctx, link.OtherID)
		if err != nil {
			return entry, err
		}
		if len(others) == 1 && others[0].Active() && scope.Sees(others[0]) {
			entry.Linked = append(entry.Linked, Linked{Relation: link.Relation, Card: others[0]})
		}
	}
	return entry, nil
}
