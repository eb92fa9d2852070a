package recall

import (
	_ "embed"
	"math"
	"strconv"
	"sync"

	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/logistic"
)

//go:generate go test -run TestFitJudges -timeout 20m -update
var (
	//go:embed judges.txt
	judgesFile string
	//go:embed topics.txt
	topicsFile string
)

// judge is a logistic model of whether a prompt needs a card.
type judge struct {
	name string
	sees []sign
	// bar is the log odds above which a card is whispered, in a project of usualCards.
	bar     float64
	weights signs
}

// panel has a judge for each amount of knowledge about a prompt and a card.
type panel struct {
	words, blends, gists *judge
	// topics tells the prompts that are about a project from small talk and chores, by their words or their gist.
	topics logistic.Weights
}

var judges = sync.OnceValue(func() *panel { return newPanel(logistic.Parse(judgesFile), logistic.Parse(topicsFile)) })

func newPanel(weights, topics logistic.Weights) *panel {
	seat := func(name string, bar float64, sees ...sign) *judge {
		sees = append(sees, intercept, cardCount, promptLength, topicalWords, wordLag, longEvidence, sharedName, sharedPhrases, occasionShare)
		j := &judge{name: name, sees: sees, bar: bar}
		for _, s := range sees {
			j.weights[s] = float32(weights[j.feature(s)])
		}
		return j
	}
	return &panel{
		words:  seat("words", -1.35, wordEvidence, subjectShare, choreWordsOn, choreWordsOff),
		blends: seat("blends", -1.3, wordEvidence, subjectShare, choreWordsOn, choreWordsOff, blendLikeness, routineBlend),
		gists:  seat("gists", -1.55, wordEvidence, gistLikeness, gistLag, gistLead, routineGist, topicalGist),
		topics: topics,
	}
}

// The odds that a card is the one fall quickly as a project grows. The bar gives some of that back, so
// that about the same share of prompts gets a needless whisper at any size.
const (
	usualCards = 50
	barByCrowd = -0.45
)

// score returns how far past the bar a card with signs s is.
func (j *judge) score(s *signs) float64 {
	return float64(embed.Likeness(j.weights[:], s[:])-barByCrowd*(s[cardCount]-log(usualCards))) - j.bar
}

func (j *judge) feature(s sign) string { return j.name + " " + signNames[s] }

var signNames = [signCount]string{
	intercept: "always", cardCount: "crowd", promptLength: "length", topicalWords: "topical words",
	wordEvidence: "word evidence", longEvidence: "long evidence", wordLag: "word lag", sharedName: "shared name",
	sharedPhrases: "shared phrases", occasionShare: "occasion share", subjectShare: "subject share",
	choreWordsOn: "chore words on", choreWordsOff: "chore words off",
	blendLikeness: "blend likeness", routineBlend: "routine blend",
	gistLikeness: "gist likeness", gistLead: "gist lead", gistLag: "gist lag", routineGist: "routine gist", topicalGist: "topical gist",
}

// wordTopics makes a unit vector of terms. That of a long prompt is shorter, lest small weights add up.
// It leaves out the words of the card at slot, since a card may well be about a chore.
func wordTopics(terms []asked, slot int32) []logistic.Feature {
	n := float64(len(terms))
	features := make([]logistic.Feature, 0, len(terms))
	for _, t := range terms {
		if _, shared := t.in(slot); !shared {
			features = append(features, logistic.Feature{Name: t.stem, Value: math.Sqrt(min(n, sentenceTerms)) / n})
		}
	}
	return features
}

func gistTopics(gist embed.Vector) []logistic.Feature {
	features := make([]logistic.Feature, len(gist))
	for i, value := range gist {
		features[i] = logistic.Feature{Name: "#" + strconv.Itoa(i), Value: float64(value)}
	}
	return features
}
