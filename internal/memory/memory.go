// Package memory is what people and agents do with cards: find, read, add, move in and out, and review them.
// The commands, the page and the MCP server all go through it.
package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/repo"
)

// Finder searches an index, in this process or in the daemon's.
type Finder interface {
	Search(ctx context.Context, q recall.Query) ([]recall.Hit, error)
}

// Service acts on cards. Every text that comes in passes Scrub.
type Service struct {
	Ledger *repo.Ledger
	Finder Finder
	Scrub  func(string) string
	// Cut, if set, is told where an import loses text to a <private> that is never closed.
	Cut func(where string)
}

func (s Service) cutAt(where string) {
	if s.Cut != nil {
		s.Cut(where)
	}
}

// Card returns a card that scope can see.
func (s Service) Card(ctx context.Context, scope domain.Scope, id string) (domain.Card, error) {
	card, err := s.Ledger.Card(ctx, id)
	if err == nil && !scope.Sees(card) {
		return domain.Card{}, fmt.Errorf("card %s: %w in this project", id, domain.ErrNotFound)
	}
	return card, err
}

// History returns every version of a card that scope can see, oldest first.
func (s Service) History(ctx context.Context, scope domain.Scope, id string) ([]domain.Card, error) {
	if _, err := s.Card(ctx, scope, id); err != nil {
		return nil, err
	}
	versions, err := s.Ledger.History(ctx, id)
	return slices.DeleteFunc(versions, func(c domain.Card) bool { return !scope.Sees(c) }), err
}

// maxUnscrubbedBytes leaves room for private passages, and spares scrubbing megabytes only to refuse them.
const maxUnscrubbedBytes = 1 << 20

var errTooLong = fmt.Errorf("the text is over the limit of %d characters; split it into several cards", domain.MaxTypedChars)

// Remember makes a card of the user's own words.
func (s Service) Remember(ctx context.Context, scope domain.Scope, branch, words string, global bool) (domain.Filing, error) {
	if len(words) > maxUnscrubbedBytes {
		return domain.Filing{}, errTooLong
	}
	card := domain.Verbatim(domain.Quote{Role: domain.RoleUser, Text: s.Scrub(words)}, global)
	if card.Branch = branch; domain.Blank(card.Title) {
		return domain.Filing{}, errors.New("there are no words to remember")
	}
	return s.Add(ctx, scope, card)
}

// Add files a card that someone has just written in scope. The bucket rules bind them too.
func (s Service) Add(ctx context.Context, scope domain.Scope, card domain.Card) (domain.Filing, error) {
	now := s.Ledger.Now()
	card = mapText(card, s.Scrub)
	if err := checkLength(card); err != nil {
		return domain.Filing{}, err
	}
	for i, q := range card.Quotes {
		if q.At.IsZero() {
			card.Quotes[i].At = now
		}
	}
	card.PersonID, card.ProjectID = scope.PersonID, scope.ProjectID
	card.ID = domain.NewID("c", scope.ProjectID, card.Title, now.Format(time.RFC3339Nano))
	return s.Ledger.AddCard(ctx, card)
}

// checkLength bounds what was just written: the fields, and the last quote, which holds the title and the body.
func checkLength(card domain.Card) error {
	texts := []string{card.Quotes[len(card.Quotes)-1].Text}
	for _, value := range card.Fields.All() {
		texts = append(texts, value)
	}
	if slices.ContainsFunc(texts, func(text string) bool { return utf8.RuneCountInString(text) > domain.MaxTypedChars }) {
		return errTooLong
	}
	return nil
}

// mapText returns card with change applied to each of its texts.
func mapText(card domain.Card, change func(string) string) domain.Card {
	card.Title, card.Body, card.Branch = change(card.Title), change(card.Body), change(card.Branch)
	card.Fields = card.Fields.Map(change)
	card.Cues, card.Quotes = slices.Clone(card.Cues), slices.Clone(card.Quotes)
	for i := range card.Cues {
		card.Cues[i] = change(card.Cues[i])
	}
	for i := range card.Quotes {
		q := &card.Quotes[i]
		q.Text, q.Author, q.File = change(q.Text), change(q.Author), change(q.File)
	}
	return card
}
