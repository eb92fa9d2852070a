package agent

import "github.com/tacit-memory/tacit/internal/jsonscan"

// A decoded member can take a hundred times its bytes. So once a record has had enoughMembers, or
// giantRecord bytes, each list and object ends after fewMembers; and after mostMembers, at once.
const (
	fewMembers    = 100
	enoughMembers = 200_000
	mostMembers   = 250_000
)

// cutLists returns a record without the ends of its long lists and objects. Only ends
// go, since a member may be private by a tag in one before it.
func cutLists(data []byte) []byte {
	if len(data) <= 2*enoughMembers {
		return data
	}
	var open []int // the members of each open list
	var small []byte
	copied, members := 0, 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = jsonscan.ClosingQuote(data, i)
		case '{', '[':
			open = append(open, 0)
		case '}', ']':
			open = open[:len(open)-1]
		case ',':
			open[len(open)-1]++
			members++
			full := members >= enoughMembers || len(small)+i-copied >= giantRecord
			if full && open[len(open)-1] >= fewMembers || members >= mostMembers {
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
