package recall

import (
	"slices"

	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/logistic"
)

// sign is one thing that speaks for or against whispering a card.
type sign int

const (
	intercept sign = iota
	// Coincidences grow with the logarithm of the number of cards, and of a prompt's length past a sentence.
	cardCount
	promptLength

	wordEvidence
	wordLag       // how far that is behind the best card's
	longEvidence  // evidence times length, so that a long prompt needs more of it but can get there
	sharedName    // the rarity of the rarest name in common
	sharedPhrases // words that follow each other in both, up to two pairs
	occasionShare // how much of the card's trigger or symptom the prompt has
	subjectShare  // how much of the prompt the card's headline has
	topicalWords  // the log odds that a prompt needs any card, going by its words that this one lacks
	choreWordsOn  // the prompt's chore words in the card's headline, past the first
	choreWordsOff // the prompt's chore words that the card lacks, up to two

	blendLikeness
	routineBlend // how like the prompt is to small talk and chores

	gistLikeness
	gistLag
	gistLead // over the third best card, so that two on one subject do not cancel out
	routineGist
	topicalGist

	signCount
)

type signs [signCount]float32

const sentenceTerms = 12

// maxTopical keeps a prompt's topic from speaking for a card. It only speaks against.
const maxTopical = 1

// chanceLikeness stands in for the third best gist where there are too few cards for chance to show.
const chanceLikeness = 0.15

// promptSigns returns the signs that are the same for every card.
func (x *Index) promptSigns(terms []asked, gist embed.Vector) signs {
	s := signs{
		intercept:    1,
		cardCount:    log(float32(max(1, x.active))),
		promptLength: log(max(1, float32(len(terms))/sentenceTerms)),
	}
	if gist != nil {
		s[routineGist], s[topicalGist] = x.meaning.model.Routine(gist), topical(judges().topics, gistTopics(gist))
	}
	return s
}

func topical(topics logistic.Weights, features []logistic.Feature) float32 {
	return float32(min(maxTopical, topics.LogOdds(features)))
}

// scoreAt returns the score at a place in a ranking, or 0 past its end.
func scoreAt(ranking []scored, place int) float32 {
	if place >= len(ranking) {
		return 0
	}
	return ranking[place].score
}

func (s *signs) addEvidence(evidence float32, best []scored) {
	s[wordEvidence], s[wordLag], s[longEvidence] = evidence, scoreAt(best, 0)-evidence, evidence*s[promptLength]
}

func (s *signs) addGist(likeness float32, best []scored) {
	s[gistLikeness], s[gistLag], s[gistLead] = likeness, scoreAt(best, 0)-likeness, likeness-max(chanceLikeness, scoreAt(best, 2))
}

func (x *Index) addWordSigns(s *signs, slot int32, terms []asked) {
	card := &x.entries[slot]
	var occasion, headline, chores float32
	for i, t := range terms {
		p, shared := t.in(slot)
		if !shared {
			if t.kind == chore {
				s[choreWordsOff] = min(2, s[choreWordsOff]+1)
			}
			continue
		}
		if p.marks&asName != 0 {
			s[sharedName] = max(s[sharedName], x.rarity(t.term))
		}
		if p.marks&inOccasion != 0 {
			occasion += worth(t.term)
		}
		if p.marks&inHeadline != 0 {
			headline++
		}
		if p.marks&inHeadline != 0 && t.kind == chore {
			chores++
		}
		if at := slices.Index(card.terms, t.id); i > 0 && at > 0 && card.terms[at-1] == terms[i-1].id {
			s[sharedPhrases] = min(2, s[sharedPhrases]+1)
		}
	}
	s[topicalWords] = topical(judges().topics, wordTopics(terms, slot))
	s[choreWordsOn] = min(1, max(0, chores-1))
	s[occasionShare] = occasion / max(1, card.occasion)
	s[subjectShare] = headline / float32(len(terms)+1)
}
