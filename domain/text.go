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

// LazyRegexp compiles expr on first use, which keeps it out of every program's start.
func LazyRegexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
