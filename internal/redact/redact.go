// Package redact removes secrets and private passages from text.
package redact

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

// Redactor scrubs text. It is safe for concurrent use.
type Redactor struct {
	private, secret func() *regexp.Regexp
}

// New returns a Redactor. Its rules load when first needed.
func New() *Redactor {
	lazy := func(expr string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
	}
	return &Redactor{
		private: lazy(`(?is)<private>.*?(?:</private>|$)`),
		secret:  lazy(`\b(?:sk-[\w-]{20,}|AKIA[A-Z0-9]{16}|gh[pousr]_\w{36,})|(://[^\s:/@]*:)[^\s@/]+(@)`),
	}
}

// Text returns s without its secrets and private passages.
func (r *Redactor) Text(s string) string {
	s = strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "")
	return r.secret().ReplaceAllString(r.private().ReplaceAllString(s, ""), "${1}[redacted:secret]${2}")
}

// JSON scrubs a tool's input and returns it compact. Invalid JSON is scrubbed as text.
func (r *Redactor) JSON(input []byte) string {
	var compact bytes.Buffer
	if json.Compact(&compact, input) != nil {
		return r.Text(string(input))
	}
	return r.Text(compact.String())
}
