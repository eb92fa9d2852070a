package correction

import (
	_ "embed"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

var (
	//go:embed message.txt
	messageFile string
	//go:embed answer.txt
	answerFile string

	messageCues = sync.OnceValue(func() grammar { return parse(messageFile) })
	answerCues  = sync.OnceValue(func() grammar { return parse(answerFile) })
)

const maxGap = 4 // words that "…" stands for

// Acts that change how the rest is read.
const (
	idiom     = "idiom"     // its words mean something else: "no problem"
	supposing = "supposing" // the rest of its clause reports nothing: "if it fails"
	request   = "request"   // nor does what follows it: "add a test that fails"
)

// step is one place in a pattern. One with no words is a gap.
type step struct {
	words    []string
	optional bool
}

type cue struct {
	act    string
	weight float64
	steps  []step // after the first word
}

// grammar holds the cues of one file by their first word.
type grammar map[string][]cue

func parse(file string) grammar {
	g := grammar{}
	classes := map[string][]string{}
	var act string
	for line := range strings.Lines(file) {
		line, _, _ = strings.Cut(line, "#")
		switch fields := strings.Fields(line); {
		case len(fields) == 0:
		case len(fields) == 1:
			act = strings.Trim(fields[0], "[]")
		case fields[1] == "=":
			classes[fields[0]] = append(classes[fields[0]], expand(fields[2:], classes)...)
		default:
			weight, _ := strconv.ParseFloat(fields[0], 64) // a test checks the file
			steps := parseSteps(fields[1:], classes)
			for _, word := range steps[0].words {
				g[word] = append(g[word], cue{act, weight, steps[1:]})
			}
		}
	}
	return g
}

func parseSteps(fields []string, classes map[string][]string) []step {
	var steps []step
	for _, field := range fields {
		switch {
		case field == "…":
			steps = append(steps, step{})
		case !strings.Contains(field, "|") && unicode.Is(unicode.Han, []rune(field)[0]):
			for _, r := range field {
				steps = append(steps, step{words: []string{string(r)}})
			}
		default:
			words := strings.Split(strings.Trim(field, "()"), "|")
			steps = append(steps, step{expand(words, classes), field[0] == '('})
		}
	}
	return steps
}

func expand(words []string, classes map[string][]string) []string {
	var all []string
	for _, word := range words {
		if class, ok := classes[word]; ok {
			all = append(all, class...)
		} else {
			all = append(all, word)
		}
	}
	return all
}

// hit is a cue found in a text, and the tokens that it spans.
type hit struct {
	cue
	start, end int
}

// meant returns tokens with those inside an idiom, a supposition or a request blanked.
func (g grammar) meant(tokens []string) []string {
	meant := slices.Clone(tokens)
	for found := range g.find(tokens) {
		switch found.act {
		case idiom:
		case supposing:
			found.end = clauseEnd(tokens, found.start)
		case request:
			found.start, found.end = found.end, found.end-1+slices.Index(tokens[found.end-1:], pause)
		default:
			continue
		}
		for i := found.start; i < found.end; i++ {
			if meant[i] != pause {
				meant[i] = quoted
			}
		}
	}
	return meant
}

// find yields the cues in tokens.
func (g grammar) find(tokens []string) iter.Seq[hit] {
	return func(yield func(hit) bool) {
		for i, token := range tokens {
			for _, c := range g[token] {
				if rest, ok := match(c.steps, tokens[i+1:]); ok && !yield(hit{c, i, len(tokens) - len(rest)}) {
					return
				}
			}
		}
	}
}

// match reports whether tokens start with steps, and returns the tokens left.
func match(steps []step, tokens []string) (rest []string, ok bool) {
	if len(steps) == 0 {
		return tokens, true
	}
	next := steps[0]
	if next.words == nil {
		for gap := 0; gap <= maxGap && gap < len(tokens); gap++ {
			if rest, ok = match(steps[1:], tokens[gap:]); ok || tokens[gap] == pause {
				break
			}
		}
		return rest, ok
	}
	if len(tokens) > 0 && slices.Contains(next.words, tokens[0]) {
		rest, ok = match(steps[1:], tokens[1:])
	}
	if !ok && next.optional {
		return match(steps[1:], tokens)
	}
	return rest, ok
}
