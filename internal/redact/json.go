package redact

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// JSON scrubs a tool's input. Each string is unescaped first, since an escape could disguise a
// secret, and a value under a key such as "password" is one whatever it looks like. The result is
// compact, keeps the order of keys and does not escape HTML. Invalid JSON is scrubbed as text.
func (r *Redactor) JSON(input []byte) string {
	var compact, out bytes.Buffer
	if json.Compact(&compact, input) != nil {
		return r.Text(string(input))
	}
	out.Grow(compact.Len())
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	writeString := func(s string) {
		_ = encoder.Encode(s)       // a string into a buffer cannot fail
		out.Truncate(out.Len() - 1) // the encoder's newline
	}

	var name, previous string // what the coming value is called; the latest string value
	for rest := compact.String(); rest != ""; {
		if rest[0] != '"' && !isDigit(rest[0]) {
			if rest[0] == '}' || rest[0] == ']' {
				name = ""
			}
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		token := gjson.Parse(rest)
		rest = rest[len(token.Raw):]
		if token.Type == gjson.Number {
			if _, p := judgeName(name); p == certain && len(token.Raw) >= len("1234") && !bytes.HasSuffix(out.Bytes(), []byte("-")) {
				writeString(marker("secret"))
			} else {
				out.WriteString(token.Raw)
			}
			continue
		}
		s := r.Text(token.Str)
		if strings.HasPrefix(rest, ":") {
			if name = s; s == "value" { // {"name": "DB_PASSWORD", "value": …}
				name = previous
			}
		} else {
			s = maskNamed(name, s)
			if strings.HasPrefix(previous, "--") && !strings.HasPrefix(s, "-") { // ["--password", …]
				s = maskNamed(previous, s)
			}
			previous = s
		}
		writeString(s)
	}
	return out.String()
}

// maskNamed hides value if its name says that it is a secret.
func maskNamed(name, value string) string {
	if len(name) > maxNameBytes || strings.ContainsAny(name, " =") {
		return value
	}
	if kind, p := judgeName(name); p.keeps(value) {
		return marker(kind)
	}
	return value
}
