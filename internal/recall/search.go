package recall

import (
	"cmp"
	"math"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// What is read of a query, so that a long one costs no more than a short one.
const (
	maxQueryChars = 4000
	maxQueryTerms = 48
)

// BM25's constants.
const (
	saturation = 1.2
	lengthBias = 0.5
)

// asked is a distinct term of a query. Its id is 0 if no card holds it.
type asked struct {
	word string
	id   termID
}

type scored struct {
	slot  int32
	score float64
}

// Search returns the cards that best match q, the best first.
func (x *Index) Search(q Query) []Hit {
	x.mu.RLock()
	defer x.mu.RUnlock()
	terms := x.read(q.Text)
	return x.hits(x.best(q, x.bm25(terms), q.Limit), terms)
}

func (x *Index) read(text string) []asked {
	var terms []asked
	seen := map[string]bool{"": true}
	for word := range words(domain.Cut(text, maxQueryChars)) {
		if stemmed := stem(word); !seen[stemmed] {
			seen[stemmed] = true
			terms = append(terms, asked{word, x.terms[stemmed]})
		}
	}
	return terms
}

func (x *Index) idf(term termID) float64 {
	holders := float64(len(x.postings[term]))
	return math.Log(1 + (float64(len(x.slots))-holders+0.5)/(holders+0.5))
}

// bm25 scores every slot by the rarest of terms.
func (x *Index) bm25(terms []asked) []float32 {
	terms = slices.DeleteFunc(slices.Clone(terms), func(t asked) bool { return len(x.postings[t.id]) == 0 })
	slices.SortStableFunc(terms, func(a, b asked) int { return len(x.postings[a.id]) - len(x.postings[b.id]) })
	scores := make([]float32, len(x.entries))
	perTerm := saturation * lengthBias * float32(len(x.slots)) / float32(x.length)
	for _, term := range terms[:min(len(terms), maxQueryTerms)] {
		idf := float32(x.idf(term.id))
		for _, p := range x.postings[term.id] {
			count := float32(p.count)
			scores[p.slot] += idf * count / (count + saturation*(1-lengthBias) + perTerm*float32(x.entries[p.slot].length))
		}
	}
	return scores
}

// best returns the n admitted slots with the highest scores above zero.
func (x *Index) best(q Query, scores []float32, n int) []scored {
	if n <= 0 {
		return nil
	}
	var top []scored
	var floor float32
	for slot, score := range scores {
		if score <= floor || !q.admits(&x.entries[slot]) {
			continue
		}
		if top = append(top, scored{int32(slot), float64(score)}); len(top)/2 >= n {
			top = highest(top, n)
			floor = float32(top[n-1].score)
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
		e := &x.entries[s.slot]
		hit := Hit{ID: e.id, Score: s.score}
		for _, term := range terms {
			if slices.Contains(e.terms, term.id) {
				hit.Words = append(hit.Words, term.word)
			}
		}
		hits = append(hits, hit)
	}
	return hits
}
