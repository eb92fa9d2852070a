package recall

import (
	"flag"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/correction/correctiontest"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/embed/embedtest"
	"github.com/tacit-memory/tacit/internal/logistic"
	"github.com/tacit-memory/tacit/internal/logistic/fit"
)

var refit = flag.Bool("update", false, "fit on all of testdata/fitting, and write judges.txt and topics.txt")

func TestFitJudges(t *testing.T) {
	projects := readProjects(t, "testdata/fitting/*")
	if !*refit {
		projects = projects[:2]
	}
	f := fitting{T: t, model: embedtest.Model(t), gists: map[string]embed.Vector{}, examples: map[string][]fit.Example{}}
	weights, topics := f.judges(projects), f.topics(projects)
	if *refit {
		require.NoError(t, fit.Write("judges.txt", weights))
		require.NoError(t, fit.Write("topics.txt", topics))
		return
	}
	assert.ElementsMatch(t, slices.Collect(maps.Keys(weights)), slices.Collect(maps.Keys(logistic.Parse(judgesFile))), "run go generate")
}

type fitting struct {
	*testing.T
	model    *embed.Model
	gists    map[string]embed.Vector  // by prompt
	examples map[string][]fit.Example // by judge
}

// judges has each project's prompts meet its cards in twos, in tens, all together, and among those of all projects.
func (f fitting) judges(projects []project) logistic.Weights {
	const folds = 4
	everything := f.index()
	for _, p := range projects {
		everything.Put(p.cards...)
	}
	talk := newTalk(f.T)
	for fold := range min(folds, len(projects)) {
		var own, others []project
		for i, p := range projects {
			if i%folds == fold {
				own = append(own, p)
			} else {
				others = append(others, p)
			}
		}
		topics := f.topics(others) // or the judges would trust topics as far as they fit the prompts they were fitted on
		for _, p := range own {
			prompts := talk.around(p.prompts)
			f.meet(prompts, topics, 1, f.indexesOf(p.cards, len(p.cards), everything)...)
			f.meet(prompts, topics, 0.15, f.indexesOf(p.cards, 10, everything)...)
			f.meet(prompts, topics, 0.15, f.indexesOf(terse(p.cards), 2, nil)...)
			f.meet(prompts, topics, 0.15, everything)
		}
	}
	weights := logistic.Weights{}
	for _, examples := range f.examples {
		fitted, err := fit.Logistic(examples, 0.3, 1)
		require.NoError(f, err)
		maps.Copy(weights, fitted)
	}
	return weights
}

func (f fitting) index() *Index { return NewIndex(WithModel(f.model, 1_000_000)) }

// indexesOf deals cards out to indexes of one size. They take over the readings of read, if it is not nil.
func (f fitting) indexesOf(cards []domain.Card, size int, read *Index) []*Index {
	indexes := make([]*Index, len(cards)/size)
	for i := range indexes {
		x := f.index()
		for _, card := range cards[i*size:][:size] {
			if x.Put(card); read != nil {
				x.meaning.studies[x.slots[card.ID]] = read.meaning.studies[read.slots[card.ID]]
			}
		}
		indexes[i] = x
	}
	return indexes
}

// terse returns cards as short as those that "remember that" makes.
func terse(cards []domain.Card) []domain.Card {
	short := make([]domain.Card, len(cards))
	for i, card := range cards {
		short[i] = said(card.ID, card.Title+": "+card.Quotes[0].Text)
	}
	return short
}

// meet adds an example for each candidate of each prompt, in the index that has its card or else in the next one.
func (f fitting) meet(prompts []prompt, topics logistic.Weights, weight float64, indexes ...*Index) {
	for _, x := range indexes {
		x.Warm(f.Context())
	}
	for i, p := range prompts {
		x := indexes[i%len(indexes)]
		if p.needsCard() {
			x = indexes[slices.IndexFunc(indexes, func(x *Index) bool { _, ok := x.slots[p.Relevant[0]]; return ok })]
		}
		gist := f.gist(p.Prompt)
		add := func(c candidate, j *judge) {
			c.signs[topicalWords] = topical(topics, wordTopics(x.ask(p.Prompt), x.slots[c.ID]))
			c.signs[topicalGist] = topical(topics, gistTopics(gist))
			e := fit.Example{Positive: slices.Contains(p.Relevant, c.ID), Weight: weight * p.weightOf(c.ID)}
			for _, s := range j.sees {
				e.Features = append(e.Features, logistic.Feature{Name: j.feature(s), Value: float64(c.signs[s])})
			}
			f.examples[j.name] = append(f.examples[j.name], e)
		}
		for _, c := range x.candidates(Query{Text: p.Prompt}, nil) {
			if add(c, judges().words); c.judge == judges().blends {
				add(c, c.judge)
			}
		}
		for _, c := range x.candidates(Query{Text: p.Prompt}, gist) {
			if c.judge == judges().gists {
				add(c, c.judge)
			}
		}
	}
}

// weightOf counts most against a whisper where none is due, and little against a second card beside the right one.
// Talk counts less, since it may need a card by chance.
func (p prompt) weightOf(cardID string) float64 {
	weight := 2.0
	if slices.Contains(p.Relevant, cardID) {
		weight = 1
	} else if p.needsCard() {
		weight = 0.2
	}
	if p.Kind == "" {
		weight *= 0.6
	}
	return weight
}

func (f fitting) gist(text string) embed.Vector {
	if passage := f.model.Passage(text, promptTokens); passage != nil && f.gists[text] == nil {
		f.gists[text] = f.model.Read(passage)
	}
	return f.gists[text]
}

// topics fits two models that share one table: of a prompt's words, and of its gist.
func (f fitting) topics(projects []project) logistic.Weights {
	var byWords, byGist []fit.Example
	for _, project := range projects {
		for _, p := range project.prompts {
			byWords = append(byWords, fit.Example{Features: wordTopics(NewIndex().ask(p.Prompt), 0), Positive: p.needsCard(), Weight: 1})
			byGist = append(byGist, fit.Example{Features: gistTopics(f.gist(p.Prompt)), Positive: p.needsCard(), Weight: 1})
		}
	}
	words, err := fit.Logistic(byWords, 0.1, 2)
	require.NoError(f, err)
	gists, err := fit.Logistic(byGist, 0.3, 2)
	require.NoError(f, err)
	maps.Copy(words, gists)
	return words
}

// talk is what people type in the midst of other work. Real prompts are longer and looser than those of the projects.
type talk struct {
	messages []string
	random   *rand.Rand
}

func newTalk(t *testing.T) talk {
	t.Helper()
	var messages []string
	for _, e := range correctiontest.Examples(t, "sessions") {
		messages = append(messages, e.Message)
	}
	return talk{messages, rand.New(rand.NewPCG(1, 2))}
}

func (t talk) some(most int) string {
	n := 1 + t.random.IntN(most)
	return strings.Join(t.messages[t.random.IntN(len(t.messages)-n):][:n], ". ")
}

// around returns prompts, with talk that needs no card, and with some of those that name their card again amid talk.
func (t talk) around(prompts []prompt) []prompt {
	all := slices.Clone(prompts)
	for i, p := range prompts {
		switch {
		case i%10 == 0:
			all = append(all, prompt{Prompt: t.some(12)})
		case i%4 == 0:
			all = append(all, prompt{Prompt: t.some(1)})
		case i%4 == 1 && p.needsCard() && p.Kind != "paraphrase":
			all = append(all, prompt{Prompt: p.Prompt + ". " + t.some(4), Relevant: p.Relevant})
		}
	}
	return all
}
