package domain

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Cut returns the first limit characters of s.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for i := range s {
		if limit <= 0 {
			return s[:i]
		}
		limit--
	}
	return s
}

// Clip is Cut for text that someone will read: an ellipsis shows that more followed.
func Clip(s string, limit int) string {
	if len(Cut(s, limit)) == len(s) {
		return s
	}
	return Cut(s, limit-1) + "…"
}

// OneLine folds every run of white space into one space.
func OneLine(s string) string {
	return strings.Join(strings.Fields(s), " ")
}

// Normalise reduces s to its lower-case words, so that two spellings of one sentence compare equal.
func Normalise(s string) string {
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsPunct(r) && r != '#'
	})
	return strings.Join(words, " ")
}

// Unseen reports whether r acts on a terminal, reorders the text around it, or is a letter that only a model can read.
func Unseen(r rune) bool {
	overrides, isolates, tags := r >= 0x202A && r <= 0x202E, r >= 0x2066 && r <= 0x2069, r >= 0xE0000 && r <= 0xE007F
	return unicode.IsControl(r) && r != '\n' && r != '\t' || overrides || isolates || tags
}

// Visible marks each Unseen character, so that a person and a model read the same text.
func Visible(s string) string {
	return strings.Map(func(r rune) rune {
		if Unseen(r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

// LazyRegexp compiles expr on first use, which keeps it out of every program's start.
func LazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
