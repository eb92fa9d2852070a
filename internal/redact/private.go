package redact

import (
	"bytes"
	"strings"
	"unsafe"
)

const (
	privateOpen  = "<private>"
	privateClose = "</private>"
)

// dropPrivate removes <private> passages, in any letter case. They nest, and one left open runs to
// the end, except for a type argument such as PKey<Private> in a text that closes no passage.
func dropPrivate(s string) string {
	if !hasTag(s, privateOpen) {
		return s
	}
	closes := hasTag(s, privateClose)
	out := make([]byte, 0, len(s))
	var open []int // where in out each open passage starts
	// Tags are sought in the output, so that a removal cannot splice a new one together.
	for piece := range strings.SplitAfterSeq(s, ">") {
		out = append(out, piece...)
		switch start := len(out) - len(privateOpen); {
		case endsWithTag(out, privateOpen):
			if closes || start == 0 || !isAlnum(out[start-1]) || string(out[start:]) != "<Private>" {
				open = append(open, start)
			}
		case len(open) > 0 && endsWithTag(out, privateClose):
			out, open = out[:open[len(open)-1]], open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		out = out[:open[0]]
	}
	return unsafe.String(unsafe.SliceData(out), len(out)) // a copy could be 64 MiB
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
