package observer

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/recall"
)

// maxEvidence bounds the quotes that one call adds to a card.
const maxEvidence = 8

var wellFormedID = domain.LazyRegexp(`^e\d+$`)

// cited returns the events that ids name, in their order. Its error is a *domain.RejectionError.
func (t *turn) cited(rawIDs []byte) ([]domain.Event, error) {
	var ids list
	if len(rawIDs) > 0 && decode(string(rawIDs), &ids) != nil {
		return nil, domain.Reject(domain.BadEvidenceIDs, "evidence_ids is a list of event ids, each a string")
	}
	if len(ids) == 0 {
		return nil, domain.Reject(domain.NoEvidence, "evidence_ids must name at least one event")
	}
	var events []domain.Event
	for _, id := range ids {
		e, found := t.catalogue.find(bare(id))
		switch {
		case !wellFormedID().MatchString(bare(id)):
			return nil, domain.Reject(domain.BadEvidenceIDs, "%q is no event id; use the id that starts the event's line", domain.Clip(id, 40))
		case !found:
			return nil, domain.Reject(domain.UnresolvableEvidence, "this batch has no event %s", domain.Clip(id, 40))
		case !e.shown:
			return nil, domain.Reject(domain.UnresolvableEvidence, "you have not read %s; open it first", e.id())
		case slices.Contains(events, e.Event):
		case len(events) == maxEvidence:
			return nil, domain.Reject(domain.BadEvidenceIDs, "cite at most %d events", maxEvidence)
		default:
			events = append(events, e.Event)
		}
	}
	return events, nil
}

// quote takes from each event the words that bear on a subject.
func quote(events []domain.Event, subject recall.Terms) []domain.Quote {
	quotes := make([]domain.Quote, len(events))
	for i, e := range events {
		quotes[i] = e.Quote(passage(e.Text, subject))
	}
	return quotes
}

// passage returns text if it is short enough to quote, and otherwise the run of its sentences that
// holds most of subject. A term counts once in a run, and the more the rarer it is in text.
func passage(text string, subject recall.Terms) string {
	if utf8.RuneCountInString(text) <= domain.MaxQuoteChars {
		return strings.TrimSpace(text)
	}
	parts := sentences(text)
	held, holders := termsHeld(parts, subject)
	from, to, best := 0, 0, 0
	for i := range parts {
		counted, score, size := map[string]bool{}, 0, 0
		for j := i; j < len(parts); j++ {
			if size += utf8.RuneCountInString(parts[j]); size > domain.MaxQuoteChars {
				break
			}
			for _, term := range held[j] {
				if !counted[term] {
					counted[term], score = true, score+1+1000/holders[term]
				}
			}
			if score > best || score == best && j-i < to-from {
				from, to, best = i, j, score
			}
		}
	}
	// What follows often qualifies the statement, so it is kept while there is room.
	for to+1 < len(parts) && utf8.RuneCountInString(strings.Join(parts[from:to+2], "")) <= domain.MaxQuoteChars/2 {
		to++
	}
	return strings.TrimSpace(strings.Join(parts[from:to+1], ""))
}

// termsHeld returns the terms of subject in each part, and how many parts hold each.
func termsHeld(parts []string, subject recall.Terms) ([][]string, map[string]int) {
	held := make([][]string, len(parts))
	holders := map[string]int{}
	for i, part := range parts {
		for term := range recall.TermsOf(part) {
			if subject[term] {
				held[i] = append(held[i], term)
				holders[term]++
			}
		}
	}
	return held, holders
}

var sentenceEnd = domain.LazyRegexp(`[.!?]\s+|[。！？\n]\s*|\\n`)

// sentences cuts text into pieces that join to it again, each at most half a quote.
func sentences(text string) []string {
	var parts []string
	for text = strings.TrimSpace(text); text != ""; text = text[len(parts[len(parts)-1]):] {
		part := domain.Cut(text, domain.MaxQuoteChars/2)
		if end := sentenceEnd().FindStringIndex(part); end != nil {
			part = part[:end[1]]
		} else if space := strings.LastIndexByte(part, ' '); space > 0 && len(part) < len(text) {
			part = part[:space+1]
		}
		parts = append(parts, part)
	}
	return parts
}
