package briefing

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/recall"
)

// indexPatience is how long a hook waits for the index to take in a large change.
const indexPatience = 50 * time.Millisecond

// whisper is a card on its way to the agent.
type whisper struct {
	card  domain.Card
	lane  domain.Lane
	words []string
}

// frameSlack is the most by which a line grows in its frame: its line break, and each "<" that is defused.
func frameSlack(line string) int { return 2 + 2*strings.Count(line, "<") }

// whisperForPrompt is the fast lane and the queued one.
func (b *Briefer) whisperForPrompt(ctx context.Context, a *Answer) error {
	known, err := b.knowledge(ctx, a)
	if err != nil {
		return err
	}
	var whispers []whisper
	if known.Queued {
		if whispers, err = b.queued(ctx, a, known.Cards); err != nil {
			return err
		}
	}
	matches, err := b.match(ctx, a, a.hook.Prompt, b.Config.Memory.WhisperCards, (*recall.Index).Whisper)
	if err != nil {
		return err
	}
	for _, m := range matches {
		if w := (whisper{m.Card, domain.LaneFast, m.Words}); !known.Cards[m.ID] && a.steer.Allows(w.lane) {
			whispers, a.matched = append(whispers, w), append(a.matched, a.recordOf(w))
		}
	}
	return b.addRecords(ctx, a, whispers)
}

// queued returns the cards that the observer chose, with the quotes that it chose,
// and the latest of those that earlier prompts' hooks gave up on, as many as one prompt gets. It adds them to known.
func (b *Briefer) queued(ctx context.Context, a *Answer, known map[string]bool) ([]whisper, error) {
	queued, err := b.Ledger.QueuedWhispers(ctx, a.conversation.ID)
	if err != nil {
		return nil, err
	}
	var whispers []whisper
	var spent []string
	carried := 0
	for _, w := range queued {
		spent = append(spent, w.ID)
		if w.Lane == domain.LaneFast {
			if carried++; carried > b.Config.Memory.WhisperCards {
				continue
			}
		}
		cards, err := b.Ledger.Cards(ctx, w.CardID)
		if err != nil {
			return nil, err
		}
		if len(cards) == 0 || known[w.CardID] || !a.steer.Allows(w.Lane) || !cards[0].Active() || !a.conversation.Scope().Sees(cards[0]) {
			continue
		}
		known[w.CardID] = true
		whispers = append(whispers, whisper{withQuotes(cards[0], w.Quotes), w.Lane, w.Words})
	}
	a.records = append(a.records, func(ctx context.Context) error { return b.Ledger.RecordWhispers(ctx, nil, spent) })
	return whispers, nil
}

func withQuotes(card domain.Card, places []int) domain.Card {
	var chosen []domain.Quote
	for i, q := range card.Quotes {
		if slices.Contains(places, i) {
			chosen = append(chosen, q)
		}
	}
	if len(chosen) > 0 {
		card.Quotes = chosen
	}
	return card
}

// whisperForFailure is the lane for a tool call that failed.
func (b *Briefer) whisperForFailure(ctx context.Context, a *Answer) error {
	matches, err := b.match(ctx, a, a.hook.Failure, 1, (*recall.Index).Failure)
	if err != nil || len(matches) == 0 {
		return err
	}
	known, err := b.knowledge(ctx, a)
	if err != nil || known.Cards[matches[0].ID] {
		return err
	}
	if a.steer, err = b.Steering.Update(ctx, a.conversation); err != nil { // for the lanes held out; its text waits for a prompt
		return err
	}
	return b.addRecords(ctx, a, []whisper{{matches[0].Card, domain.LaneFailure, matches[0].Words}})
}

// match finds the best cards for text. Known cards take part, so that their place does not fall to a worse match.
func (b *Briefer) match(ctx context.Context, a *Answer, text string, limit int, find func(*recall.Index, recall.Query) []recall.Hit) ([]memory.Match, error) {
	if text == "" || limit == 0 {
		return nil, nil
	}
	index, err := b.Library.Within(ctx, a.conversation.ProjectID, time.After(indexPatience))
	if err != nil {
		return nil, err
	}
	q := recall.Query{Text: b.Capture.Reader.Query(text), Scope: a.conversation.Scope(), Limit: limit, Now: a.now}
	return b.Memory.Load(ctx, q, find(index, q))
}

// addRecords renders as many of the whispers as the client has room for.
func (b *Briefer) addRecords(ctx context.Context, a *Answer, whispers []whisper) error {
	whispers = slices.DeleteFunc(whispers, func(w whisper) bool { return !a.steer.Allows(w.lane) })
	if len(whispers) == 0 {
		return nil
	}
	var texts []string
	var given []whisper
	bytes := a.room() - len(memory.Records())
	for _, w := range whispers {
		entry, err := b.Memory.Entry(ctx, a.conversation.Scope(), w.card)
		if err != nil {
			return err
		}
		if entry.Missing = b.files.Missing(a.conversation.Folder, w.card); len(entry.Missing) > 0 {
			review := domain.NewReview(a.conversation.Scope(), domain.Stale, []string{entry.ID}, entry.StaleReason())
			a.records = append(a.records, func(ctx context.Context) error { return b.Ledger.Suggest(ctx, review) })
		}
		text := entry.Brief(b.Config.Memory)
		if len(text)+frameSlack(text) > bytes && len(texts) == 0 {
			text = domain.Clip(text, bytes/utf8.UTFMax-1) // a card of wide characters is cut rather than never shown
		}
		if len(text)+frameSlack(text) > bytes {
			continue
		}
		bytes -= len(text) + frameSlack(text)
		if slices.ContainsFunc(entry.Linked, func(l memory.Linked) bool { return l.Relation == domain.Contradicts }) {
			texts = slices.Insert(texts, 0, text)
		} else {
			texts = append(texts, text)
		}
		given = append(given, w)
	}
	b.deliver(a, memory.Records(texts...), given)
	return nil
}

// deliver adds a section, and counts its whispers as known from now on, unless the hook fails to print them.
func (b *Briefer) deliver(a *Answer, section string, given []whisper) {
	if len(given) == 0 {
		return
	}
	a.sections = append(a.sections, section)
	records := make([]domain.Whisper, len(given))
	for i, w := range given {
		records[i] = a.recordOf(w)
		records[i].Delivered = true
	}
	a.releases = append(a.releases, b.unrecorded.hold(records))
	a.records = append(a.records, func(ctx context.Context) error { return b.Ledger.RecordWhispers(ctx, records, nil) })
}

// recordOf returns w as the ledger keeps it, not yet delivered.
func (a *Answer) recordOf(w whisper) domain.Whisper {
	return domain.Whisper{
		ID:             domain.NewID("w", a.conversation.ID, w.card.ID, a.now.String()),
		ConversationID: a.conversation.ID, CardID: w.card.ID, Lane: w.lane, Words: w.words, At: a.now,
	}
}
