package recall

import (
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// shortlist is how many of a search's best cards are looked at closely.
const shortlist = 16

// Whisper returns the cards that the prompt in q needs, which is usually none.
func (x *Index) Whisper(q Query) []Hit {
	return x.judge(q, func(e *entry, terms []asked) bool {
		shared, named := e.shares(terms, ^part(0)), e.shares(terms, inTitle|inCue)
		return named >= 2 && 3*shared >= len(terms) || named >= 3
	})
}

// Failure returns the gotchas whose symptom matches the error in q.
func (x *Index) Failure(q Query) []Hit {
	q.Bucket = domain.Gotcha
	return x.judge(q, func(e *entry, terms []asked) bool {
		var symptom int
		for _, parts := range e.parts {
			if parts&inSymptom != 0 {
				symptom++
			}
		}
		shared := e.shares(terms, inSymptom)
		return shared >= max(1, min(2, symptom)) && 2*shared >= symptom
	})
}

func (x *Index) judge(q Query, needed func(*entry, []asked) bool) []Hit {
	x.mu.RLock()
	defer x.mu.RUnlock()
	terms := x.read(q.Text)
	list := slices.DeleteFunc(x.best(q, x.bm25(terms), shortlist), func(s scored) bool {
		return !needed(&x.entries[s.slot], terms)
	})
	return x.hits(highest(list, q.Limit), terms)
}

func (e *entry) shares(terms []asked, where part) int {
	var n int
	for _, term := range terms {
		if i := slices.Index(e.terms, term.id); i >= 0 && e.parts[i]&where != 0 {
			n++
		}
	}
	return n
}
