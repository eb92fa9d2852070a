package recall

import "github.com/tacit-memory/tacit/domain"

// maxErrorBytes is what is read of a tool's output.
const maxErrorBytes = 12000

// suspects is how many gotchas are looked for in it.
const suspects = 32

// The share of a symptom's evidence that an error must hold in one place. A symptom in the user's
// own words shares less with the error than a pasted one, but names the same thing.
const (
	symptomShare      = 0.6
	namedSymptomShare = 0.4
	// minSymptomWorth keeps "it fails" from matching every failure.
	minSymptomWorth = 0.9
)

// Failure returns the gotchas whose symptom matches the error in q.
func (x *Index) Failure(q Query) []Hit {
	x.mu.RLock()
	defer x.mu.RUnlock()
	q.Bucket = domain.Gotcha
	text := ends(q.Text, maxErrorBytes)
	var output []termID
	for word := range words(text) {
		if id, stemmed := x.lookUp(word); stemmed != "" {
			output = append(output, id)
		}
	}
	terms, evidence := x.ask(text), make([]float32, len(x.entries))
	for _, t := range terms {
		weight := x.evidenceOf(t.term)
		for _, p := range t.postings {
			if p.marks&inOccasion != 0 {
				evidence[p.slot] += weight
			}
		}
	}
	var matches []scored
	for _, s := range x.best(q, evidence, suspects) {
		if score := x.matchSymptom(s.slot, output); score > 0 {
			matches = append(matches, scored{s.slot, score})
		}
	}
	return x.hits(highest(matches, q.Limit), terms)
}

// matchSymptom scores the best match for a card's symptom in a stretch
// of output about as long as an error message, and gives 0 if none is good enough.
func (x *Index) matchSymptom(slot int32, output []termID) float32 {
	type sought struct {
		worth, evidence float32
		name, count     int
	}
	symptom := map[termID]*sought{}
	var whole float32
	for _, id := range x.entries[slot].terms {
		if p, _ := x.terms[id].in(slot); p.marks&inOccasion != 0 {
			s := &sought{worth: worth(x.terms[id]), evidence: x.evidenceOf(x.terms[id])}
			if p.marks&asName != 0 {
				s.name = 1
			}
			symptom[id], whole = s, whole+s.evidence
		}
	}
	var held, heldWorth, best float32
	var names int
	count := func(id termID, change int) {
		if s := symptom[id]; s != nil {
			if s.count == 0 || s.count+change == 0 {
				held += float32(change) * s.evidence
				heldWorth += float32(change) * s.worth
				names += change * s.name
			}
			s.count += change
		}
	}
	stretch := 30 + 2*len(symptom)
	for i, id := range output {
		count(id, 1)
		if i >= stretch {
			count(output[i-stretch], -1)
		}
		if heldWorth >= minSymptomWorth && (held >= symptomShare*whole || names > 0 && held >= namedSymptomShare*whole) {
			best = max(best, held*held/whole)
		}
	}
	return best
}
