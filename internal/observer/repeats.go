package observer

import (
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
)

// How much of their terms two statements must share to be taken for one.
const (
	// echoOverlap is for the agent's words and a card that it was handed.
	echoOverlap = 0.5
	// twinOverlap is for two cards drawn from the same event, which is strong evidence already.
	twinOverlap = 1.0 / 3
)

// subject returns the terms of what a card says. Who, source and dates say nothing of that.
func subject(card domain.Card) recall.Terms {
	f := card.Fields
	return recall.TermsOf(card.Title, card.Body, f.Trigger, f.Replaces, f.Rationale, f.Symptom, f.Fix)
}

const onlyAnEcho = "the agent only repeated what it had been told"

func byAgent(q domain.Quote) bool { return q.Role == domain.RoleAssistant }

// dependent reports whether q is no fresh word for a whispered card: the agent's own, or the user asking.
func dependent(q domain.Quote) bool {
	asks := strings.HasSuffix(q.Text, "?") || strings.HasSuffix(q.Text, "？")
	return byAgent(q) || q.Role == domain.RoleUser && asks && len(sentences(q.Text)) == 1
}

// wasWhispered reports whether the conversation was handed card, or the version before it.
func (t *turn) wasWhispered(card domain.Card) bool {
	return slices.ContainsFunc(t.batch.Whispered, func(w domain.Card) bool { return w.ID == card.ID || w.SupersededBy == card.ID })
}

// echoed returns the whispered card that card restates, if only the agent's words stand behind it.
func (t *turn) echoed(card domain.Card) (domain.Card, bool) {
	independent := slices.DeleteFunc(slices.Clone(card.Quotes), dependent)
	if len(independent) > 0 || !slices.ContainsFunc(card.Quotes, byAgent) {
		return domain.Card{}, false
	}
	var said []string
	for _, q := range card.Quotes {
		said = append(said, q.Text)
	}
	proposed, quoted := subject(card), recall.TermsOf(said...)
	for _, whispered := range t.batch.Whispered {
		told := subject(whispered)
		if told.Overlap(proposed) >= echoOverlap || card.Topic() == whispered.Topic() ||
			told.Overlap(quoted) >= 1.5*echoOverlap && told.Overlap(proposed) > 0 {
			return whispered, true
		}
	}
	return domain.Card{}, false
}

// alreadyWritten returns the card that an earlier attempt, or the user's own "remember that", made
// of the same words. A model words a fact differently each time, so the likeness need only be
// loose; each such card is matched once, which lets a second fact of the same event through.
func (t *turn) alreadyWritten(card domain.Card) (domain.Card, bool) {
	var twin domain.Card
	best, proposed := 0.0, subject(card)
	for _, earlier := range t.batch.Written {
		if earlier.ID == card.ID || earlier.ID == card.Supersedes {
			return domain.Card{}, false // the ledger knows what to do with these
		}
		alike := earlier.Bucket == card.Bucket || earlier.Origin == domain.ByUser && card.Supersedes == ""
		if overlap := proposed.Overlap(subject(earlier)); alike && !t.matched[earlier.ID] && shareEvent(earlier, card) && overlap > best {
			twin, best = earlier, overlap
		}
	}
	if best < twinOverlap {
		return domain.Card{}, false
	}
	t.matched[twin.ID] = true
	return twin, true
}

func shareEvent(a, b domain.Card) bool {
	return slices.ContainsFunc(a.Quotes, func(q domain.Quote) bool { return cites(b, q.EventID) })
}

func cites(card domain.Card, eventID string) bool {
	return slices.ContainsFunc(card.Quotes, func(q domain.Quote) bool { return q.EventID == eventID })
}
