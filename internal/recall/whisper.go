package recall

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"
)

// Evidence is counted in rare, telling words that a prompt shares with a card's headline.
// These are the shares of one such word that other matches earn or cost.
const (
	commonEvidence   = 0.35 // an everyday or chore word
	pairEvidence     = 0.6  // two CJK characters, which may straddle two words
	textEvidence     = 0.6  // a word outside the headline
	nameEvidence     = 0.45 // more for the rarest name
	occasionEvidence = 0.5  // more if the prompt has all the words of a trigger or symptom
	subjectEvidence  = 0.8  // more if the headline has all the words of the prompt
	choreCost        = 0.5  // a chore word that the card lacks, up to two
)

// The evidence that a whisper needs grows with the chances of a coincidence:
// with the logarithm of the number of cards, and that of the prompt's length past a sentence.
const (
	baseBar       = 0.9
	barByCards    = 0.075
	barByLength   = 0.6
	sentenceTerms = 8
	// certainty is the evidence past the bar at which the model is not asked.
	certainty = 0.4
)

// shortlist is how many of the best cards are weighed one by one.
const shortlist = 32

// candidate is a card that a prompt may need. Its Score is how far it is past the bar.
type candidate struct {
	Hit
	name   float32 // the rarity of the rarest name in common
	chores float32 // how many of the prompt's chore words the card lacks, up to two
	// study and closeBar are for a close reading.
	study    *study
	closeBar float32
}

// Whisper returns the cards that the prompt in q needs, which is usually none.
func (x *Index) Whisper(q Query) []Hit {
	candidates := x.candidates(q)
	if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.Score >= certainty }) {
		x.readClosely(q.Text, candidates)
	}
	var hits []Hit
	for _, c := range candidates {
		if c.Score > 0 {
			hits = append(hits, c.Hit)
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:max(0, min(q.Limit, len(hits)))]
}

// candidates returns the most promising cards first, each scored by its words.
func (x *Index) candidates(q Query) []candidate {
	x.mu.RLock()
	defer x.mu.RUnlock()
	terms := x.ask(ends(q.Text, maxQueryBytes))
	if len(terms) == 0 || len(x.slots) == 0 {
		return nil
	}
	evidence := make([]float32, len(x.entries))
	for _, t := range rarest(terms) {
		weight := x.evidenceOf(t.term)
		for _, p := range t.postings {
			if p.marks&inHeadline != 0 {
				evidence[p.slot] += weight
			} else {
				evidence[p.slot] += weight * textEvidence
			}
		}
	}
	promise, kinship := evidence, func(int32) float32 { return 0 }
	if x.meaning != nil && x.meaning.studies != nil {
		promise = x.promise(terms, evidence)
	} else if x.meaning != nil {
		kinship = x.kinship(terms)
	}

	bar := x.bar(terms)
	var candidates []candidate
	for _, s := range x.best(q, promise, shortlist) {
		c := x.candidate(s.slot, terms)
		c.Score = float64(evidence[s.slot] + nameEvidence*c.name - choreCost*c.chores + kinship(s.slot) +
			occasionEvidence*x.occasionShare(s.slot, terms) + subjectEvidence*subjectShare(s.slot, terms) - bar)
		if x.meaning != nil {
			c.study, c.closeBar = x.meaning.studies[s.slot], bar+crowding(len(x.slots))
		}
		candidates = append(candidates, c)
	}
	return candidates
}

func (x *Index) candidate(slot int32, terms []asked) candidate {
	c := candidate{Hit: Hit{ID: x.entries[slot].id}}
	for _, t := range terms {
		p, shared := t.in(slot)
		if shared {
			c.Words = append(c.Words, t.word)
		}
		if p.marks&asName != 0 {
			c.name = max(c.name, x.rarity(t.term))
		} else if !shared && t.kind == chore {
			c.chores = min(2, c.chores+1)
		}
	}
	return c
}

// occasionShare is how much of a card's trigger or symptom a prompt has.
func (x *Index) occasionShare(slot int32, terms []asked) float32 {
	var shared, whole float32
	for _, id := range x.entries[slot].terms {
		if p, _ := x.terms[id].in(slot); p.marks&inOccasion != 0 {
			whole += worth(x.terms[id])
			if slices.ContainsFunc(terms, func(t asked) bool { return t.id == id }) {
				shared += worth(x.terms[id])
			}
		}
	}
	return shared / max(1, whole)
}

// subjectShare is how far a prompt is about nothing but a card's headline: 0 up to a third of
// its words, and 1 for all. It lets "how do I run the tests?" count, though each word is common.
func subjectShare(slot int32, terms []asked) float32 {
	var shared float32
	for _, t := range terms {
		if p, _ := t.in(slot); p.marks&inHeadline != 0 {
			shared++
		}
	}
	if shared < 2 {
		return 0
	}
	return max(0, 1.5*shared/float32(len(terms))-0.5)
}

func (x *Index) bar(terms []asked) float32 {
	var length float64
	for _, t := range terms {
		length += float64(worth(t.term))
	}
	return float32(baseBar + barByCards*math.Log(float64(len(x.slots))) + barByLength*math.Log(max(1, length/sentenceTerms)))
}

func (x *Index) evidenceOf(t term) float32 { return worth(t) * x.rarity(t) }

// worth is what a term says before any card is seen.
func worth(t term) float32 {
	weight := float32(1)
	if first, _ := utf8.DecodeRuneInString(t.stem); isCJK(first) {
		weight = pairEvidence
	}
	if t.kind != telling {
		weight *= commonEvidence
	}
	return weight
}

// rarity is 1 for a term of one card, and nears 0 for one that all of many cards hold.
// Fifty imagined cards keep two real ones from making a word common.
func (x *Index) rarity(t term) float32 {
	return float32(1 - math.Log(float64(max(1, len(t.postings))))/math.Log(float64(len(x.slots)+50)))
}
