package agent

import (
	"bytes"

	"github.com/tidwall/gjson"
)

const (
	// The copies of a giant record would take hundreds of megabytes.
	giantRecord = 8 << 20
	// keptEnd is how much stays of each end of a long string: no less than an event or a digest keeps.
	keptEnd = 48 << 10
	// A record of many long strings keeps less of each. Below shortEnd, an event would have kept more.
	shortEnd, shortestEnd = 12 << 10, 1 << 10
)

// cut makes a record small enough to decode, or nil, and may overwrite it. Strings go first, since
// a list's end may hold a message or a tool's error. The result is partial if anything may be lost that Tacit keeps.
func cut(data []byte, scrubEnds func([]byte, int) string) (small []byte, partial bool) {
	giant := len(data) > giantRecord
	if giant && !gjson.ValidBytes(data) {
		return nil, true
	}
	for keep := keptEnd; len(data) > giantRecord && keep >= shortestEnd; keep /= 2 {
		data, partial = cutStrings(data, keep, scrubEnds), keep < shortEnd
	}
	switch small = cutLists(data); {
	case len(small) > giantRecord+giantRecord/8:
		return nil, true
	case len(small) < len(data):
		return small, true
	case giant:
		return bytes.Clone(small), partial // which frees the rest
	}
	return small, false
}

// Query scrubs a hook's text for a search, which reads only the ends of a long one.
func (r Reader) Query(text string) string {
	if len(text) > giantRecord {
		defer admit(int64(len(text)))()
	}
	return r.Scrub(r.ends(text))
}

// Ends shortens a long text that a parser has to hold on to, as it would be in a giant record.
func (f *Fold) Ends(text string) string { return f.reader.ends(text) }

func (r Reader) ends(text string) string {
	if len(text) > 2*keptEnd {
		return own(r.ScrubEnds([]byte(text), keptEnd))
	}
	return text
}
