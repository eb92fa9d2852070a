package redact

import (
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

const (
	dashes = "-----"
	// lineGap is what may stand between two lines of a key: a line break, perhaps escaped,
	// with quotes, a line number or a diff's sign.
	lineGap = `(?:\\+[nr]|[^A-Za-z\[\]]){1,32}?`
	keyLine = `[A-Za-z\d+/]{16,}={0,2}`
	// lastLine may be short, so it has to stand alone on its line.
	lastLine = `(?:\s|\\+[nr])+[A-Za-z\d+/]+={0,2}(?m:\r?$)`
)

var (
	keyArmour = domain.LazyRegexp(`^(?i)-----(?:BEGIN|END)[ A-Z\d]{0,40}PRIVATE KEY(?: BLOCK)?-----`)
	// keyBody tells a key from code that only mentions both armour lines.
	keyBody = domain.LazyRegexp(`[A-Za-z\d+/]{32}|^(?:[\w\s+/=.]|\\+[nr])+$`)
	keyHead = domain.LazyRegexp(`^(?:\s+[\w-]+: .*)*(?:(?:` + lineGap + `)?` + keyLine + `)+(?:` + lastLine + `)?`)
	keyTail = domain.LazyRegexp(`(?:[A-Za-z\d+/]{60,}` + lineGap + `)+(?:[A-Za-z\d+/]+={0,2}` + lineGap + `)?$`)
)

// privateKeyRule finds PEM and PGP private keys, also those whose start or end was cut off.
func privateKeyRule() rule {
	return rule{keywords: []string{dashes + "begin", dashes + "end"}, find: func(text string, at int) (secret, bool) {
		found := secret{at, at + len(keyArmour().FindString(text[at:])), "private-key"}
		if found.end == at {
			return secret{}, false
		}
		if hasPrefixFold(text[at:], dashes+"end") {
			before := text[max(at-maxMatchBytes, 0):at]
			tail := keyTail().FindString(before[strings.LastIndex(before, dashes)+1:])
			found.start -= len(tail)
			return found, tail != ""
		}
		body, _, _ := strings.Cut(text[found.end:], dashes)
		if end := keyArmour().FindString(text[found.end+len(body):]); hasPrefixFold(end, dashes+"end") && keyBody().MatchString(body) {
			found.end += len(body) + len(end)
			return found, true
		}
		head := keyHead().FindString(body)
		found.end += len(head)
		return found, head != ""
	}}
}
