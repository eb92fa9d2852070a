package redact

import (
	"iter"
	"strings"
	"unicode"

	"github.com/tacit-memory/tacit/domain"
)

const (
	privateWord = "private"
	privateOpen = "<" + privateWord + ">"
	// typeName is how code spells a type or a component of that name.
	typeName = "Private"
)

// tag is an opening or a closing <private> tag in a text.
type tag struct {
	start, end int
	closes     bool
	word       string // as it is spelled
}

var attribute = domain.LazyRegexp(`^\s+[\w-]+\s*=`)

// lastTag returns the tag that text ends in. It may be in any letter case, and have spaces or attributes.
func lastTag(text string) (t tag, ok bool) {
	open, ok := strings.CutSuffix(text, ">")
	open = strings.TrimRightFunc(open, isPadding)
	for start := len(open); ok; { // an attribute may hold a <
		if start = strings.LastIndexAny(open[:start], "<>"); start < 0 || open[start] != '<' {
			break
		}
		if word, closes, found := readTag(open[start+1:]); found {
			return tag{start, len(text), closes, word}, true
		}
	}
	return tag{}, false
}

// readTag reads what stands between a tag's brackets.
func readTag(inside string) (word string, closes, ok bool) {
	inside, closes = strings.CutPrefix(strings.TrimLeftFunc(inside, isPadding), "/")
	if inside = strings.TrimLeftFunc(inside, isPadding); !hasPrefixFold(inside, privateWord) {
		return "", false, false
	}
	word, rest := inside[:len(privateWord)], inside[len(privateWord):]
	return word, closes, rest == "" || word != typeName && !strings.HasSuffix(rest, "/") && attribute().MatchString(rest)
}

// isPadding takes in the backslash, with which Markdown and JSON escape a bracket or a slash.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\\' }

// tags yields the tags of text in order.
func tags(text string) iter.Seq[tag] {
	return func(yield func(tag) bool) {
		for at := 0; ; {
			next := strings.IndexByte(text[at:], '<')
			if at += next + 1; next < 0 || at == len(text) {
				return
			}
			if isLetter(text[at]) && !hasPrefixFold(text[at:], privateWord) { // most markup and code
				continue
			}
			length := strings.IndexByte(text[at:], '>')
			if at += length + 1; length < 0 {
				return
			}
			if t, ok := lastTag(text[:at]); ok && !yield(t) {
				return
			}
		}
	}
}

func hasTag(text string) bool {
	for range tags(text) {
		return true
	}
	return false
}

// lastOpening returns where the last opening tag of text starts. There must be one.
func lastOpening(text string) int {
	for {
		text = text[:strings.LastIndexByte(text, '>')+1]
		if t, ok := lastTag(text); ok && !t.closes {
			return t.start
		}
		text = text[:len(text)-1]
	}
}

// mentioned reports whether the tag is a type argument, as in PKey<Private>, or stands alone in backticks.
func (t tag) mentioned(text string) bool {
	before, after := text[:t.start], text[t.end:]
	return t.word == typeName && endsInName(before) || strings.HasSuffix(before, "`") && strings.HasPrefix(after, "`")
}

// endsInName takes a marker for the name that it may have replaced.
func endsInName(s string) bool {
	if s, ok := strings.CutSuffix(s, "]"); ok {
		return strings.HasSuffix(s[:skipBack(s, len(s), maxNameBytes, isDotted)], markerStart)
	}
	return s != "" && isAlnum(s[len(s)-1]) || strings.HasSuffix(s, "::")
}
