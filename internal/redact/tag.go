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
	inside, ok := strings.CutSuffix(text, ">")
	start := strings.LastIndexAny(inside, "<>")
	if !ok || start < 0 || inside[start] != '<' {
		return tag{}, false
	}
	inside, closes := strings.CutPrefix(strings.TrimFunc(inside[start+1:], isPadding), "/")
	if inside = strings.TrimLeftFunc(inside, isPadding); !hasPrefixFold(inside, privateWord) {
		return tag{}, false
	}
	word, rest := inside[:len(privateWord)], inside[len(privateWord):]
	return tag{start, len(text), closes, word},
		rest == "" || word != typeName && !strings.HasSuffix(rest, "/") && attribute().MatchString(rest)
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
			if length := strings.IndexAny(text[at:], "<>"); length >= 0 && text[at+length] == '>' {
				if t, ok := lastTag(text[:at+length+1]); ok && !yield(t) {
					return
				}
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
