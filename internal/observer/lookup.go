package observer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/recall"
)

// The purposes of a search.
const (
	forMaintenance = "maintenance"
	forWhisper     = "whisper"
)

// How much a search shows.
const (
	relatedCards    = 10
	relatedQueries  = 24
	relatedPerQuery = 3
	searchCards     = 5
	shownQuotes     = 5
	shownChars      = 240
)

// related is the search that Tacit runs for the model. Each telling event is a query of its own,
// so that one long message cannot crowd out the rest, and every query's best card comes before any second best.
func (t *turn) related(ctx context.Context) ([]domain.Card, error) {
	telling := t.catalogue.telling()
	var ranks [relatedPerQuery][]domain.Card
	for _, e := range telling[:min(len(telling), relatedQueries)] {
		found, err := t.Search(ctx, recall.Query{Text: e.Text, Scope: t.scope(), Limit: relatedPerQuery})
		if err != nil {
			return nil, err
		}
		for rank, card := range found {
			ranks[rank] = append(ranks[rank], card)
		}
	}
	var cards []domain.Card
	for _, card := range slices.Concat(t.batch.Written, slices.Concat(ranks[:]...)) {
		if len(cards) < relatedCards && card.Active() && !slices.ContainsFunc(cards, func(c domain.Card) bool { return c.ID == card.ID }) {
			cards = append(cards, card)
		}
	}
	return cards, nil
}

// show returns a card's line, and notes that the model has seen it.
func (t *turn) show(card domain.Card) string {
	t.seen[card.ID] = true
	parts := []string{card.Title}
	for name, value := range card.Fields.All() {
		if value != string(domain.RoleUser) {
			parts = append(parts, name+": "+value)
		}
	}
	note := card.Since().Format(time.DateOnly)
	if slices.ContainsFunc(t.batch.Written, func(c domain.Card) bool { return c.ID == card.ID }) {
		note = "already made from these events"
	}
	return fmt.Sprintf("card %s %s (%s): %s\n", inert(card.ID), card.Bucket, note, domain.Clip(inert(strings.Join(parts, "; ")), shownChars))
}

type searchArguments struct {
	Query   string `json:"query"`
	Purpose string `json:"purpose"`
}

func (t *turn) search(ctx context.Context, args searchArguments) (string, error) {
	t.owed = true
	purpose := cmp.Or(bare(args.Purpose), forMaintenance)
	if purpose != forMaintenance && purpose != forWhisper {
		return "", mistake("purpose is %q or %q", forMaintenance, forWhisper)
	}
	cards, err := t.Search(ctx, recall.Query{Text: args.Query, Scope: t.scope(), Limit: searchCards, Now: t.Ledger.Now()})
	if err != nil {
		return "", mistake("the search failed; go on without it")
	}
	var out strings.Builder
	for _, card := range cards {
		out.WriteString(t.show(card))
		if purpose != forWhisper {
			continue
		}
		t.surfaced[card.ID] = card
		for i, q := range t.choosable(card) {
			fmt.Fprintf(&out, "  quote %s, %s: %s\n", quoteID(i), q.Role, domain.Clip(inert(q.Text), shownChars))
		}
	}
	return cmp.Or(out.String(), "No card matches."), nil
}

// choosable returns the quotes that a whisper search shows of card.
func (t *turn) choosable(card domain.Card) []domain.Quote {
	return card.Quotes[:min(len(card.Quotes), max(shownQuotes, t.WhisperQuotes))]
}

type eventArguments struct {
	EventIDs list `json:"event_ids"`
}

func (t *turn) events(ids list) ([]*entry, error) {
	var entries []*entry
	for _, id := range ids {
		e, found := t.catalogue.find(bare(id))
		if !found {
			return nil, mistake("this batch has no event %q", id)
		}
		if !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// open shows events whole, within half of the room that the model has left.
func (t *turn) open(_ context.Context, args eventArguments) (string, error) {
	t.owed = true
	entries, err := t.events(args.EventIDs)
	if err != nil || len(entries) == 0 {
		return "", cmp.Or(err, mistake("event_ids must name at least one event"))
	}
	var out strings.Builder
	for _, e := range entries {
		line, room := e.line(), (t.Model.Room()-t.request.Tokens()-t.opened)/2
		if tokens := llm.Tokens(line); tokens > room {
			line = e.shorten(max(shownChars, len([]rune(line))*room/tokens))
		}
		e.shown, t.opened = true, t.opened+llm.Tokens(line)
		out.WriteString(e.label() + line + "\n")
	}
	return out.String(), nil
}
