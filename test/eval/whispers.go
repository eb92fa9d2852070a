package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/test/corpus"
	"github.com/tacit-memory/tacit/test/harness"
)

type prompt struct {
	Project, Prompt, Kind string
	Relevant              []string
}

func (e *eval) whisperSet() (projects map[string][]card, prompts []prompt) {
	projects = map[string][]card{}
	for _, line := range readSet[struct {
		card
		Project string
	}](e, "whispers/cards.jsonl") {
		projects[line.Project] = append(projects[line.Project], line.card)
	}
	return projects, readSet[prompt](e, "whispers/prompts.jsonl")
}

// ask sends each prompt through the prompt hook, in a new conversation that had no session-start.
func ask(prompts []prompt, in map[string]*harness.Laptop) whisperCounts {
	return tally(prompts, func(p prompt) string { return in[p.Project].Conversation().Prompt(p.Prompt) })
}

func (e *eval) whispers() {
	projects, prompts := e.whisperSet()
	words := e.baselineWords()
	baseline := tally(prompts, func(p prompt) string { return overlapping(projects[p.Project], p.Prompt, words) })

	e.withAndWithoutModel(projects, func(label string, in map[string]*harness.Laptop) {
		got := ask(prompts, in)
		report(label+": recall", got.needed.String(), baseline.needed.String())
		report(label+": recall of paraphrases", got.paraphrased.String(), baseline.paraphrased.String())
		report(label+": false whispers", got.unneeded.String(), baseline.unneeded.String())
	})
}

// crowds asks the same with ever more unrelated cards in each project.
func (e *eval) crowds() {
	projects, prompts := e.whisperSet()
	unrelated := corpus.Load(e)
	for _, cards := range []int{250, 20_000} {
		e.withAndWithoutModel(projects, func(label string, in map[string]*harness.Laptop) {
			for name, l := range in {
				unrelated.ImportCardsAs(l, name, cards)
				l.Run("search", "ready")
			}
			got := ask(prompts, in)
			fmt.Printf("%-52s recall %s, false whispers %s\n", fmt.Sprintf("%s: %d more cards", label, cards), &got.needed, &got.unneeded)
		})
	}
}

type count struct{ part, whole int }

func (c *count) add(counts bool) {
	if c.whole++; counts {
		c.part++
	}
}

func (c *count) String() string { return share(c.part, c.whole) }

type whisperCounts struct{ needed, paraphrased, unneeded count }

// tally judges a whisper by the ids in its text.
func tally(prompts []prompt, whisper func(prompt) string) (counts whisperCounts) {
	for _, p := range prompts {
		text := whisper(p)
		if len(p.Relevant) == 0 {
			counts.unneeded.add(text != "")
			continue
		}
		found := strings.Contains(text, p.Relevant[0])
		if counts.needed.add(found); p.Kind == "paraphrase" {
			counts.paraphrased.add(found)
		}
	}
	return counts
}

// overlapping is the baseline: the two cards that share the most words with the prompt, if they share two.
func overlapping(cards []card, prompt string, words func(string) []string) string {
	asked, shared := words(prompt), map[string]int{}
	for _, c := range cards {
		texts := []string{c.Title, c.Body, c.Quote}
		for name, value := range c.Fields {
			if name != "who" && name != "source" && name != "valid_from" {
				texts = append(texts, value)
			}
		}
		held := slices.DeleteFunc(words(strings.Join(texts, " ")), func(word string) bool { return !slices.Contains(asked, word) })
		if len(held) >= 2 {
			shared[c.ID] = len(held)
		}
	}
	ids := slices.SortedFunc(maps.Keys(shared), func(a, b string) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a, b)) })
	return strings.Join(ids[:min(2, len(ids))], " ")
}
