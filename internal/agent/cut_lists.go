package agent

import "github.com/tacit-memory/tacit/internal/jsonscan"

// A decoded member can take a hundred times its bytes. So a list or an object ends after mostMembers,
// or after enoughMembers once it holds enoughBytes or, at all depths, enoughNested members.
const (
	mostMembers   = 10_000
	enoughMembers = 100
	enoughBytes   = 8 << 20
	enoughNested  = 200_000
	// smallRecord is not worth the look.
	smallRecord = 256 << 10
)

// cutLists returns a record without the ends of its long lists and objects. Only ends
// go, since a member may be private by a tag in one before it.
func cutLists(data []byte) []byte {
	if len(data) <= smallRecord {
		return data
	}
	type list struct{ start, before, members int }
	var open []list
	var small []byte
	copied, seen := 0, 0
	for i := 0; i < len(data); i++ {
		switch kept := len(small) + i - copied; data[i] {
		case '"':
			i = jsonscan.ClosingQuote(data, i)
		case '{', '[':
			open = append(open, list{start: kept, before: seen})
		case '}', ']':
			open = open[:len(open)-1]
		case ',':
			l := &open[len(open)-1]
			l.members, seen = l.members+1, seen+1
			if l.members >= mostMembers || l.members >= enoughMembers && (kept-l.start >= enoughBytes || seen-l.before >= enoughNested) {
				small = append(small, data[copied:i]...)
				copied, _ = jsonscan.ClosingBracket(data, i)
				i = copied - 1
			}
		}
	}
	if small == nil {
		return data
	}
	return append(small, data[copied:]...)
}
