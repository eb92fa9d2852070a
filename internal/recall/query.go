package recall

import (
	"cmp"
	"slices"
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
	// Now gives "last week" its meaning. Without it, a search reads no dates.
	Now time.Time
}

// Hit is a card that answers a Query.
type Hit struct {
	ID    string
	Score float64
	// Words are the query's words that the card holds. A card found by meaning or date may hold none.
	Words []string
}

// What is read of a query, so that a long one costs little more than a short one.
const (
	maxQueryBytes = 3000
	maxQueryTerms = 48
)

// admits reports whether q may be answered with e.
func (q *Query) admits(e *entry) bool {
	card := domain.Card{
		Bucket: e.bucket, PersonID: e.person, ProjectID: e.project, Global: e.global,
		RecordedAt: e.since, SupersededBy: e.supersededBy, SupersededAt: e.supersededAt,
	}
	stands := card.Active()
	if !q.AsOf.IsZero() {
		stands = card.StoodAt(q.AsOf)
	}
	return e.id != "" && stands && q.Scope.Sees(card) && (q.Bucket == "" || q.Bucket == e.bucket)
}

// asked is a distinct term of a query.
type asked struct {
	word string
	id   termID // 0 if no card holds it
	term
}

// ask returns the distinct terms of text, in order.
func (x *Index) ask(text string) []asked {
	var terms []asked
	seen := map[string]bool{"": true}
	for word := range words(text) {
		id, stemmed := x.lookUp(word)
		if seen[stemmed] {
			continue
		}
		seen[stemmed] = true
		if id == 0 {
			terms = append(terms, asked{word: word, term: x.newTerm(word, stemmed)})
		} else {
			terms = append(terms, asked{word, id, x.terms[id]})
		}
	}
	return terms
}

// ends keeps the start and the end of a long text, where people say what they want with it.
func ends(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return text[:limit/2] + "\n" + text[len(text)-limit/2:]
}

// rarest returns the terms that cards hold; of very many, those that the fewest do.
func rarest(terms []asked) []asked {
	held := slices.DeleteFunc(slices.Clone(terms), func(t asked) bool { return len(t.postings) == 0 })
	slices.SortStableFunc(held, func(a, b asked) int { return a.holders - b.holders })
	return held[:min(len(held), maxQueryTerms)]
}

type scored struct {
	slot  int32
	score float32
}

// best returns the n admitted slots with the highest scores above zero. Of equals, the later one wins.
func (x *Index) best(q Query, scores []float32, n int) []scored {
	if n <= 0 {
		return nil
	}
	var top []scored
	var floor float32
	for slot, score := range slices.Backward(scores) {
		if score <= floor || !q.admits(&x.entries[slot]) {
			continue
		}
		if top = append(top, scored{int32(slot), score}); len(top)/2 >= n {
			top = highest(top, n)
			floor = top[n-1].score
		}
	}
	return highest(top, n)
}

func highest(list []scored, n int) []scored {
	slices.SortStableFunc(list, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	return list[:max(0, min(n, len(list)))]
}

func (x *Index) hits(list []scored, terms []asked) []Hit {
	var hits []Hit
	for _, s := range list {
		hits = append(hits, x.hit(s, terms))
	}
	return hits
}

func (x *Index) hit(s scored, terms []asked) Hit {
	hit := Hit{ID: x.entries[s.slot].id, Score: float64(s.score)}
	for _, t := range terms {
		if _, ok := t.in(s.slot); ok {
			hit.Words = append(hit.Words, t.word)
		}
	}
	return hit
}
