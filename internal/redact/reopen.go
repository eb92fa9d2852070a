package redact

import "strings"

// Reopen returns a tag for each private passage that s may leave open. A part of a text that
// is scrubbed by itself must end in them, or the parts after it would no longer be private.
func Reopen(s string) string {
	open := 0
	for more := true; more; {
		switch _, s, more = strings.Cut(s, "<"); {
		case hasPrefixFold(s, privateOpen[1:]):
			open++
		case hasPrefixFold(s, privateClose[1:]):
			open = max(open-1, 0)
		}
	}
	const deepest = 100 // bounds what is added to the part
	return strings.Repeat(privateOpen, min(open, deepest))
}
