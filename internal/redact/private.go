package redact

import (
	"bytes"
	"slices"
	"strings"
	"unsafe"
)

const (
	privateOpen  = "<private>"
	privateClose = "</private>"
)

// BlankPrivate returns s with only the line breaks of its private passages, so that the rest keeps its line numbers.
func BlankPrivate(s string) string {
	public, _ := dropPrivate(s, true)
	return public
}

// Unclosed returns the number of the line where a private passage opens and never closes, or 0.
// All that follows such a tag is dropped, which its writer may not have meant.
func Unclosed(s string) int {
	if public, cut := dropPrivate(s, true); cut {
		return strings.Count(public, "\n") + 1
	}
	return 0
}

// dropPrivate removes <private> passages, in any letter case. They nest, and one left open
// cuts off the rest, unless its tag is only mentioned.
func dropPrivate(s string, keepLines bool) (public string, cut bool) {
	if !hasTag(s, privateOpen) {
		return s, false
	}
	out := make([]byte, 0, len(s))
	var open []int // where in out each open passage starts
	var gaps gapList
	// Tags are sought in the output, so that a removal cannot splice a new one together.
	for piece := range strings.SplitAfterSeq(s, ">") {
		switch out = append(out, piece...); {
		case endsWithTag(out, privateOpen):
			open = append(open, len(out)-len(privateOpen))
		case len(open) > 0 && endsWithTag(out, privateClose):
			start := open[len(open)-1]
			if keepLines {
				gaps = gaps.widen(start, bytes.Count(out[start:], []byte("\n")))
			}
			out, open = out[:start], open[:len(open)-1]
		}
	}
	if i := slices.IndexFunc(open, func(start int) bool { return !mentioned(out, start) }); i >= 0 {
		out, cut = out[:open[i]], true
	}
	out = gaps.restore(out)
	return unsafe.String(unsafe.SliceData(out), len(out)), cut // a copy could be 64 MiB
}

// mentioned reports whether the opening tag at start is a type argument, as in PKey<Private>, or stands alone in backticks.
func mentioned(text []byte, start int) bool {
	if start == 0 {
		return false
	}
	before, tag, after := text[start-1], text[start:start+len(privateOpen)], text[start+len(privateOpen):]
	return isAlnum(before) && string(tag) == "<Private>" || before == '`' && bytes.HasPrefix(after, []byte("`"))
}

// gap is a place in a text where line breaks were dropped.
type gap struct{ at, breaks int }

type gapList []gap

// widen adds a gap, which takes in those after its place.
func (gaps gapList) widen(at, breaks int) gapList {
	for len(gaps) > 0 && gaps[len(gaps)-1].at >= at {
		gaps, breaks = gaps[:len(gaps)-1], breaks+gaps[len(gaps)-1].breaks
	}
	return append(gaps, gap{at, breaks})
}

// restore puts the line breaks back into text.
func (gaps gapList) restore(text []byte) []byte {
	if len(gaps) == 0 {
		return text
	}
	var out []byte
	done := 0
	for _, g := range gaps {
		if g.at <= len(text) {
			out, done = append(append(out, text[done:g.at]...), strings.Repeat("\n", g.breaks)...), g.at
		}
	}
	return append(out, text[done:]...)
}

func hasTag(s, tag string) bool {
	for {
		i := strings.IndexByte(s, '<')
		if i < 0 {
			return false
		}
		if hasPrefixFold(s[i:], tag) {
			return true
		}
		s = s[i+1:]
	}
}

func endsWithTag(b []byte, tag string) bool {
	return len(b) >= len(tag) && bytes.EqualFold(b[len(b)-len(tag):], []byte(tag))
}
