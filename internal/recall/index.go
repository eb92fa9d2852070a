// Package recall finds the cards that a query, a prompt or an error calls for.
package recall

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Query asks an Index for cards.
type Query struct {
	Text  string
	Scope domain.Scope
	Limit int
	// Bucket, if set, leaves out the cards of other buckets.
	Bucket domain.Bucket
	// AsOf, if set, asks for the cards that stood then instead of the active ones.
	AsOf time.Time
	// Now gives "last week" its meaning.
	Now time.Time
	// Skip, if set, names cards to leave out. It must not call the Index.
	Skip func(id string) bool
}

// Hit is a card that answers a Query.
type Hit struct {
	ID    string
	Score float64
	// Words are the query's words that the card holds.
	Words []string
}

// Index holds one project's cards and the global ones, superseded versions included. It keeps
// their terms and a few facts, not their text, and is safe for concurrent use.
type Index struct {
	mu      sync.RWMutex
	entries []entry
	slots   map[string]int32 // by card id
	free    []int32
	length  int // of all entries

	terms    map[string]termID // by stem
	spelled  map[string]termID // by word, which spares stemming it again
	postings [][]posting       // by term, in slot order
}

// termID numbers a stem. Every stop word has the number 0.
type termID int32

// part is a set of the places in a card where a term stands.
type part uint8

const (
	inTitle part = 1 << iota
	inCue        // a cue, a trigger or a symptom: the words of the occasion
	inSymptom
	inText
)

type posting struct {
	slot  int32
	count uint8
	parts part
}

// entry is what the index knows of a card.
type entry struct {
	id, person, project, supersededBy   string
	bucket                              domain.Bucket
	global                              bool
	validFrom, recordedAt, supersededAt time.Time
	length                              int
	terms                               []termID
	parts                               []part // of each term
}

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{
		slots: map[string]int32{}, terms: map[string]termID{"": 0}, spelled: map[string]termID{},
		postings: make([][]posting, 1),
	}
}

// Put adds cards, replacing any of the same id.
func (x *Index) Put(cards ...domain.Card) {
	for _, card := range cards {
		x.put(card)
	}
}

func (x *Index) put(card domain.Card) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(card.ID)
	slot := int32(len(x.entries))
	if last := len(x.free) - 1; last >= 0 {
		slot, x.free = x.free[last], x.free[:last]
	} else {
		x.entries = append(x.entries, entry{})
	}
	e := entry{
		id: card.ID, person: card.PersonID, project: card.ProjectID, supersededBy: card.SupersededBy,
		bucket: card.Bucket, global: card.Global,
		validFrom: card.ValidFrom, recordedAt: card.RecordedAt, supersededAt: card.SupersededAt,
	}
	terms := make([]termID, 0, 128)
	for place, text := range texts(card) {
		for word := range words(text) {
			term := x.intern(word)
			if term == 0 {
				continue
			}
			e.length++
			i, found := findSlot(x.postings[term], slot)
			if !found {
				x.postings[term] = slices.Insert(x.postings[term], i, posting{slot: slot})
				terms = append(terms, term)
			}
			p := &x.postings[term][i]
			p.count, p.parts = min(p.count, 254)+1, p.parts|place
		}
	}
	e.terms, e.parts = slices.Clone(terms), make([]part, len(terms))
	for i, term := range terms {
		at, _ := findSlot(x.postings[term], slot)
		e.parts[i] = x.postings[term][at].parts
	}
	x.entries[slot], x.slots[card.ID] = e, slot
	x.length += e.length
}

// Remove takes a card out, if it is there.
func (x *Index) Remove(id string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(id)
}

func (x *Index) remove(id string) {
	slot, ok := x.slots[id]
	if !ok {
		return
	}
	for _, term := range x.entries[slot].terms {
		i, _ := findSlot(x.postings[term], slot)
		x.postings[term] = slices.Delete(x.postings[term], i, i+1)
	}
	x.length -= x.entries[slot].length
	x.entries[slot] = entry{}
	x.free = append(x.free, slot)
	delete(x.slots, id)
}

func (x *Index) intern(word string) termID {
	if term, ok := x.spelled[word]; ok {
		return term
	}
	word = strings.Clone(word) // or the map would keep the card's whole text alive
	stemmed := stem(word)
	term, ok := x.terms[stemmed]
	if !ok {
		term = termID(len(x.postings))
		x.terms[stemmed], x.postings = term, append(x.postings, nil)
	}
	x.spelled[word] = term
	return term
}

// findSlot returns where slot is or belongs in list. While an index is built that is the end.
func findSlot(list []posting, slot int32) (int, bool) {
	switch last := len(list) - 1; {
	case last < 0 || list[last].slot < slot:
		return last + 1, false
	case list[last].slot == slot:
		return last, true
	}
	return slices.BinarySearchFunc(list, slot, func(p posting, slot int32) int { return cmp.Compare(p.slot, slot) })
}

// texts yields the searchable texts of a card. Who, source and dates say nothing of its subject.
func texts(card domain.Card) iter.Seq2[part, string] {
	return func(yield func(part, string) bool) {
		f := card.Fields
		more := yield(inTitle, card.Title) && yield(inText, card.Body) &&
			yield(inCue, f.Trigger) && yield(inCue|inSymptom, f.Symptom) &&
			yield(inText, f.Fix) && yield(inText, f.Rationale) && yield(inText, f.Replaces)
		for _, cue := range card.Cues {
			more = more && yield(inCue, cue)
		}
		for _, quote := range card.Quotes {
			more = more && yield(inText, quote.Text)
		}
	}
}

// admits reports whether q may be answered with e.
func (q *Query) admits(e *entry) bool {
	card := domain.Card{
		Bucket: e.bucket, PersonID: e.person, ProjectID: e.project, Global: e.global, SupersededBy: e.supersededBy,
		ValidFrom: e.validFrom, RecordedAt: e.recordedAt, SupersededAt: e.supersededAt,
	}
	stands := card.Active()
	if !q.AsOf.IsZero() {
		stands = card.StoodAt(q.AsOf)
	}
	return stands && q.Scope.Sees(card) && (q.Bucket == "" || q.Bucket == e.bucket) && (q.Skip == nil || !q.Skip(e.id))
}
