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
	"github.com/tacit-memory/tacit/internal/embed"
)

// Index holds one project's cards and the global ones, superseded versions included. It keeps
// their terms and a few facts, not their text, and is safe for concurrent use.
type Index struct {
	mu      sync.RWMutex
	entries []entry          // in the order they came, except where a removal left room
	lengths []float32        // of each entry, in terms
	slots   map[string]int32 // by card id
	free    []int32
	length  float64 // of all entries
	// active counts the entries that nothing has replaced. Only they make a word common,
	// or a fact that is often revised would hide behind its own versions.
	active int

	terms   []term
	byStem  map[string]termID
	spelled map[string]termID // by word, which spares stemming it again

	meaning *meaning // nil without a model
}

// termID numbers a stem. Every stop word has the number 0.
type termID int32

type term struct {
	stem     string
	kind     kind
	tokens   []embed.Token
	postings []posting // in slot order
	holders  int       // how many of those are active
}

// marks say where and how a term stands in a card.
type marks uint8

const inText marks = 0

const (
	inHeadline marks = 1 << iota // the title, a cue or the occasion
	inOccasion                   // a habit's trigger or a gotcha's symptom
	asName
)

type posting struct {
	slot  int32
	count uint8
	marks marks
}

// entry is what the index knows of a card.
type entry struct {
	id, person, project, supersededBy string
	bucket                            domain.Bucket
	global                            bool
	since, supersededAt               time.Time
	terms                             []termID // in the order they first stand
	occasion                          float32  // the worth of those in its trigger or symptom
}

// Option changes how an Index works.
type Option func(*Index)

// NewIndex returns an empty index.
func NewIndex(options ...Option) *Index {
	x := &Index{
		slots: map[string]int32{}, terms: make([]term, 1), byStem: map[string]termID{"": 0}, spelled: map[string]termID{},
	}
	for _, option := range options {
		option(x)
	}
	return x
}

// Put adds cards, replacing any of the same id. Give them in the order they were recorded.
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
		x.entries, x.lengths = append(x.entries, entry{}), append(x.lengths, 0)
	}
	held, occasion := make([]termID, 0, 128), float32(0)
	for place, text := range texts(card) {
		for word, isName := range words(text) {
			id := x.intern(word)
			if id == 0 {
				continue
			}
			t := &x.terms[id]
			i, found := t.find(slot)
			if !found {
				t.postings, held = slices.Insert(t.postings, i, posting{slot: slot}), append(held, id)
			}
			p := &t.postings[i]
			if place&^p.marks&inOccasion != 0 {
				occasion += worth(*t)
			}
			p.count, p.marks = min(p.count, 254)+1, p.marks|place
			if isName && t.kind == telling {
				p.marks |= asName
			}
			x.lengths[slot]++
		}
	}
	x.entries[slot] = entry{
		id: card.ID, person: card.PersonID, project: card.ProjectID, supersededBy: card.SupersededBy,
		bucket: card.Bucket, global: card.Global, since: card.Since(), supersededAt: card.SupersededAt,
		terms: slices.Clone(held), occasion: occasion,
	}
	x.slots[card.ID] = slot
	x.count(slot, 1)
	if x.meaning != nil {
		x.putMeaning(slot, card)
	}
}

// Remove takes a card out, and reports whether it was there.
func (x *Index) Remove(id string) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	_, held := x.slots[id]
	x.remove(id)
	return held
}

func (x *Index) remove(id string) {
	slot, ok := x.slots[id]
	if !ok {
		return
	}
	for _, held := range x.entries[slot].terms {
		t := &x.terms[held]
		i, _ := t.find(slot)
		t.postings = slices.Delete(t.postings, i, i+1)
	}
	x.count(slot, -1)
	x.entries[slot], x.lengths[slot] = entry{}, 0
	x.free = append(x.free, slot)
	delete(x.slots, id)
	if x.meaning != nil {
		x.meaning.remove(slot)
	}
}

// count adds the card at slot to the index's sums, or with -1 takes it out.
func (x *Index) count(slot int32, change int) {
	x.length += float64(change) * float64(x.lengths[slot])
	if e := &x.entries[slot]; e.supersededBy == "" {
		x.active += change
		for _, id := range e.terms {
			x.terms[id].holders += change
		}
	}
}

// lookUp returns a word's stem, and its number if it has one.
func (x *Index) lookUp(word string) (termID, string) {
	if id, ok := x.spelled[word]; ok {
		return id, x.terms[id].stem
	}
	stemmed := stem(word)
	return x.byStem[stemmed], stemmed
}

func (x *Index) intern(word string) termID {
	if id, ok := x.spelled[word]; ok {
		return id
	}
	word = strings.Clone(word) // or the map would keep the card's whole text alive
	stemmed := stem(word)
	id, ok := x.byStem[stemmed]
	if !ok {
		id = termID(len(x.terms))
		x.byStem[stemmed], x.terms = id, append(x.terms, x.newTerm(word, stemmed))
	}
	x.spelled[word] = id
	return id
}

func (x *Index) newTerm(word, stemmed string) term {
	t := term{stem: stemmed, kind: kindOf(stemmed)}
	if x.meaning != nil {
		t.tokens = x.meaning.model.Spell(word)
	}
	return t
}

// find returns where slot is or belongs among t's postings. While an index is built that is the end.
func (t *term) find(slot int32) (int, bool) {
	switch last := len(t.postings) - 1; {
	case last < 0 || t.postings[last].slot < slot:
		return last + 1, false
	case t.postings[last].slot == slot:
		return last, true
	}
	return slices.BinarySearchFunc(t.postings, slot, func(p posting, slot int32) int { return cmp.Compare(p.slot, slot) })
}

// in returns how t stands in the card at slot, if it does.
func (t *term) in(slot int32) (posting, bool) {
	if i, ok := t.find(slot); ok {
		return t.postings[i], true
	}
	return posting{}, false
}

// texts yields the searchable texts of a card. Who, source and dates say nothing of its subject.
func texts(card domain.Card) iter.Seq2[marks, string] {
	return func(yield func(marks, string) bool) {
		f := card.Fields
		more := yield(inHeadline, card.Title) && yield(inText, card.Body) &&
			yield(inHeadline|inOccasion, f.Trigger) && yield(inHeadline|inOccasion, f.Symptom) &&
			yield(inText, f.Fix) && yield(inText, f.Rationale) && yield(inText, f.Replaces)
		for _, cue := range card.Cues {
			more = more && yield(inHeadline, cue)
		}
		for _, quote := range card.Quotes {
			more = more && yield(inText, quote.Text)
		}
	}
}
