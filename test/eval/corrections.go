package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

type followUp struct {
	PreviousPrompt         string `json:"previous_prompt"`
	PreviousAnswer         string `json:"previous_answer"`
	Source, Message        string
	Correction, Borderline bool
}

// corrections writes each follow-up as the second turn of a transcript, and asks `tacit digest`
// whether the first was corrected.
func (e *eval) corrections() {
	const filesPerCommand = 100
	set := readSet[followUp](e, "corrections.jsonl")
	sources := strings.FieldsFunc(e.sources, func(r rune) bool { return r == ',' })
	for _, source := range sources {
		require.True(e, slices.ContainsFunc(set, func(f followUp) bool { return f.Source == source }), "no follow-up has the source %q", source)
	}
	laptop := harness.New(e)
	var all, plain, chosen, baselineAll, baselinePlain, baselineChosen verdicts
	for items := range slices.Chunk(set, filesPerCommand) {
		files := make([]string, len(items))
		for i, item := range items {
			c := laptop.Conversation()
			c.User(cmp.Or(strings.TrimSpace(item.PreviousPrompt), "Go on."))
			c.Assistant(item.PreviousAnswer)
			c.User(item.Message)
			c.Assistant("Understood.")
			files[i] = c.Transcript
		}
		type turn struct {
			File      string
			Corrected bool
		}
		corrected := map[string]bool{}
		for _, t := range harness.JSON[turn](laptop, append([]string{"digest"}, files...)...) {
			corrected[t.File] = corrected[t.File] || t.Corrected
		}
		for i, item := range items {
			require.Contains(e, corrected, files[i], "a transcript gave no turn")
			all.add(corrected[files[i]], item.Correction)
			baselineAll.add(hasMarker(item.Message), item.Correction)
			if !item.Borderline {
				plain.add(corrected[files[i]], item.Correction)
				baselinePlain.add(hasMarker(item.Message), item.Correction)
			}
			if slices.Contains(sources, item.Source) {
				chosen.add(corrected[files[i]], item.Correction)
				baselineChosen.add(hasMarker(item.Message), item.Correction)
			}
		}
	}
	report("precision", share(all.caught, all.flagged), share(baselineAll.caught, baselineAll.flagged))
	report("recall", share(all.caught, all.corrections), share(baselineAll.caught, baselineAll.corrections))
	report("F1", all.f1(), baselineAll.f1()+" (keywords)")
	report("F1 without borderline items", plain.f1(), baselinePlain.f1())
	if len(sources) > 0 {
		report("F1 of the chosen sources", chosen.f1(), baselineChosen.f1())
	}
}

// hasMarker is the baseline: a short message that holds a keyword, even inside another word.
func hasMarker(message string) bool {
	return utf8.RuneCountInString(message) <= 300 && slices.ContainsFunc([]string{
		"no", "wrong", "i meant", "i said", "undo", "revert", "still", "again", "instead", "why did you",
		"that's not", "doesn't work", "不对", "不是", "错了", "我是说", "为什么",
	}, func(marker string) bool { return strings.Contains(strings.ToLower(message), marker) })
}

// verdicts counts a detector's marks against the labels.
type verdicts struct{ flagged, corrections, caught int }

func (v *verdicts) add(flagged, correction bool) {
	if flagged {
		v.flagged++
	}
	if correction {
		v.corrections++
	}
	if flagged && correction {
		v.caught++
	}
}

func (v *verdicts) f1() string {
	return fmt.Sprintf("%.3f", 2*float64(v.caught)/float64(v.flagged+v.corrections))
}
