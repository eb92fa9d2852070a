// Package redact removes secrets and private passages from text.
//
// Text first loses its NUL bytes, invalid UTF-8 and <private> passages, any of which could split
// a secret. One pass then looks for the keywords of all rules, and each rule is tried only where
// its keyword stands, so ordinary text meets almost no regular expression. There are three sorts:
//
//   - vendors' token formats, from the betterleaks rule set (see vendors.LICENSE);
//   - general formats: JWTs, private keys, authorization headers, passwords in URLs;
//   - a literal value given to a name such as DB_PASSWORD or apiKey.
//
// A match is spared if it reads like code, never because it has little entropy: a weak password
// is still a password. No mark in the text exempts a secret, and nothing touches the network.
// A secret with no known format and no telling name beside it is not found.
//
// The rule set is copied by `go generate` because linking betterleaks costs every command
// megabytes and start-up time, and its detector is too slow for the prompt path.
package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	markerStart = "[redacted:"
	// A marker changes what stands beside it and so can expose one more match.
	// Real text settles in the second pass; the limit keeps contrived text linear.
	maxPasses = 8
)

// Redactor scrubs text. It is safe for concurrent use.
type Redactor struct {
	scanner func() *scanner
}

// New returns a Redactor. Its rules load when first needed, so keep one and share it.
func New() *Redactor {
	return &Redactor{scanner: sync.OnceValue(func() *scanner {
		rules := []rule{assignmentRule(), privateKeyRule()}
		for _, f := range slices.Concat(generalFormats(), vendorFormats()) {
			rules = append(rules, f.rule())
		}
		return newScanner(rules)
	})}
}

// Text returns s as valid UTF-8, without its private passages and with [redacted:<kind>] in place
// of each secret. Scrubbing the result again changes nothing.
func (r *Redactor) Text(s string) string {
	if !printable(s) || hasTag(s) {
		s, _ = dropPrivate(dropUnprintable([]byte(s)), false)
	}
	for range maxPasses {
		var secrets []secret
		r.scanner().scan(s, func(found secret) { secrets = append(secrets, found) })
		if len(secrets) == 0 {
			break
		}
		s = mask(s, secrets)
	}
	return s
}

// Ends is Text for a text too large to copy, which it overwrites. It looks for secrets in the
// whole, and returns what is left of the first and last n bytes, a line apart. A tag follows for each
// private passage still open, since the text may be one part of a message.
func (r *Redactor) Ends(text []byte, n int) string {
	const deepest = 100 // bounds the tags that are added
	s, unclosed := dropPrivate(dropUnprintable(text), false)
	if len(s) > 2*n {
		middle := secret{start: n, end: len(s) - n}
		secrets := []secret{middle}
		r.scanner().scan(s, func(found secret) {
			if found.start < middle.start || found.end > middle.end {
				secrets = append(secrets, found)
			}
		})
		s = mask(s, secrets)
	}
	return r.Text(s) + strings.Repeat(privateOpen, min(unclosed, deepest))
}

func printable(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

// dropUnprintable removes NULs and invalid UTF-8. It overwrites text.
func dropUnprintable(text []byte) []byte {
	if printable(view(text)) {
		return text
	}
	out := text[:0]
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if r != 0 && (r != utf8.RuneError || size > 1) {
			out = append(out, text[:size]...)
		}
		text = text[size:]
	}
	return out
}

// secret is a range of bytes to hide. One of no kind is only left out, for a line break.
type secret struct {
	start, end int
	kind       string
}

func marker(kind string) string {
	if kind == "" {
		return "\n"
	}
	return markerStart + kind + "]"
}

// mask gives secrets that overlap one marker. Of two that start together the one found later
// names it, since a value's format says more than the name before it.
func mask(s string, secrets []secret) string {
	slices.Reverse(secrets)
	slices.SortStableFunc(secrets, func(a, b secret) int { return cmp.Compare(a.start, b.start) })
	size, done := len(s), 0
	for _, found := range secrets {
		size += len(marker(found.kind)) - max(0, found.end-max(found.start, done))
		done = max(done, found.end)
	}
	var out strings.Builder
	out.Grow(size) // once, since a text may be megabytes
	done = 0
	for _, found := range secrets {
		if found.start >= done {
			out.WriteString(s[done:found.start])
			out.WriteString(marker(found.kind))
		}
		done = max(done, found.end)
	}
	out.WriteString(s[done:])
	return out.String()
}
