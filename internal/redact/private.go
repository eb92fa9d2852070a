package redact

import (
	"bytes"
	"strings"
	"unsafe"
)

// BlankPrivate returns s with only the line breaks of its private passages, so that the rest keeps its line numbers.
func BlankPrivate(s string) string {
	public, _ := dropPrivate([]byte(s), true)
	return public
}

// Unclosed returns the number of the line where a private passage opens and never closes, or 0.
// All that follows such a tag is dropped, which its writer may not have meant.
func Unclosed(s string) int {
	if public, unclosed := dropPrivate([]byte(s), true); unclosed > 0 {
		return strings.Count(public, "\n") + 1
	}
	return 0
}

// dropPrivate removes <private> passages. They nest, and one left open cuts off the rest, unless
// its tag is only mentioned. It overwrites text, since a copy could be 64 MiB.
func dropPrivate(text []byte, keepLines bool) (public string, unclosed int) {
	if !hasTag(view(text)) {
		return view(text), 0
	}
	out, open := text[:0], 0
	var gaps gapList
	// Tags are sought in the output, so that a removal cannot splice a new one together.
	for piece := range bytes.SplitAfterSeq(text, []byte(">")) {
		out = append(out, piece...)
		switch t, ok := lastTag(view(out)); {
		case !ok, len(piece) == 0:
		case !t.closes:
			open++
		case open > 0:
			start := lastOpening(view(out))
			if keepLines {
				gaps = gaps.widen(start, bytes.Count(out[start:], []byte("\n")))
			}
			out, open = out[:start], open-1
		}
	}
	for t := range tags(view(out)) {
		if t.closes {
			continue
		}
		if !t.mentioned(view(out)) {
			out = out[:t.start]
			break
		}
		open--
	}
	return view(gaps.restore(out)), open
}

// view is text as a string, for as long as text stays the same.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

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
