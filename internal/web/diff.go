package web

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/rivo/uniseg"
)

// piece is a stretch that two texts share, and the change that follows it.
type piece struct{ Same, Removed, Added string }

// diffWords compares two texts word by word.
func diffWords(before, after string) []piece {
	a, b := splitWords(before), splitWords(after)
	var pieces []piece
	at := 0
	for _, d := range lcs.DiffLines(a, b) {
		p := piece{strings.Join(a[at:d.Start], ""), strings.Join(a[d.Start:d.End], ""), strings.Join(b[d.ReplStart:d.ReplEnd], "")}
		at = d.End
		if last := len(pieces) - 1; last >= 0 && strings.TrimSpace(p.Same) == "" { // changes with only a space between read better as one
			pieces[last].Removed += p.Same + p.Removed
			pieces[last].Added += p.Same + p.Added
		} else {
			pieces = append(pieces, p)
		}
	}
	return append(pieces, piece{Same: strings.Join(a[at:], "")})
}

func splitWords(text string) (words []string) {
	for state := -1; text != ""; {
		var word string
		word, text, state = uniseg.FirstWordInString(text, state)
		words = append(words, word)
	}
	return words
}
