package domain

import (
	"slices"
	"strings"
	"unicode"
)

// Everywhere returns c as a global card. Of each message it then quotes only what bears on c,
// since the rest belongs to the project that it was said in.
func (c Card) Everywhere() Card {
	if c.Global {
		return c
	}
	c.Global, c.Quotes = true, slices.Clone(c.Quotes)
	for i, q := range c.Quotes {
		if q.EventID == "" || q.Typed() { // typed or imported for this card alone
			continue
		}
		if gist, found := c.gist(q.Text); found {
			c.Quotes[i].Text = gist
		}
	}
	return c
}

var sentencePattern = LazyRegexp(`(?s).+?(?:[.!?;]\s+|[。！？；\n]|$)`)

// gist returns the sentence of text that says most of c, with the neighbours that go on about it.
// If none has a word of c, it returns the first and false.
func (c Card) gist(text string) (passage string, found bool) {
	words, sentences := c.vocabulary(), sentencePattern().FindAllString(strings.TrimSpace(text), -1)
	best, shared := 0, make([]int, len(sentences))
	for i, sentence := range sentences {
		if shared[i] = words.shared(sentence); shared[i] > shared[best] {
			best = i
		}
	}
	bears := func(i int) bool {
		return i >= 0 && i < len(sentences) && 3*shared[i] >= len(hanApart(exactWords(sentences[i])))
	}
	from, to := best, best
	for bears(from - 1) {
		from--
	}
	for bears(to + 1) {
		to++
	}
	return strings.TrimSpace(strings.Join(sentences[from:to+1], "")), shared[best] > 0
}

// vocabulary is the set of a card's words.
type vocabulary map[string]bool

func (c Card) vocabulary() vocabulary {
	v := vocabulary{}
	for _, word := range hanApart(c.details()) {
		v[word] = true
	}
	return v
}

// shared counts the words of text that v has.
func (v vocabulary) shared(text string) int {
	return len(slices.DeleteFunc(hanApart(exactWords(text)), func(word string) bool { return !v[word] }))
}

// hanApart takes each character of Chinese for a word, since no space marks them.
func hanApart(words []string) (apart []string) {
	for _, word := range words {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			apart = append(apart, strings.Split(word, "")...)
		} else {
			apart = append(apart, word)
		}
	}
	return apart
}
