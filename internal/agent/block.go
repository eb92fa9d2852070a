package agent

import (
	"strings"

	"github.com/tacit-memory/tacit/domain"
)

// block is a text that is scrubbed once, when first needed: a turn that is folded again needs few of its blocks.
type block struct {
	raw    string
	isJSON bool

	text     string
	scrubbed bool
}

func (b *block) clean(r Reader) string {
	if b.scrubbed {
		return b.text
	}
	// A NUL goes first, since it could disguise a secret.
	text := withoutInjections(printable(b.raw))
	if b.isJSON {
		text = r.ScrubJSON([]byte(text))
	} else {
		text = r.Scrub(text)
	}
	if strings.TrimSpace(text) == "" {
		text = ""
	}
	b.text, b.scrubbed = printable(text), true
	return b.text
}

// cut returns the start of the scrubbed text.
func (b *block) cut(r Reader, limit int) string {
	return own(domain.Cut(b.clean(r), limit))
}

// printable removes what a database refuses.
func printable(s string) string {
	return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "")
}

const labelChars = 200

// label makes an id fit to store or hold on to.
func label(s string) string {
	return own(domain.Cut(printable(s), labelChars))
}

// Name makes the name of a branch, tool or model fit to store. It reads far more than it keeps, so that the cut hides no secret from Scrub.
func (r Reader) Name(name string) string {
	return label(r.Scrub(domain.Cut(name, 20*labelChars)))
}

// own copies s, so that keeping it does not keep the whole record that it was cut from.
func own(s string) string { return strings.Clone(s) }
