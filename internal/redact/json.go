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
		if rest[0] != '"' && rest[0] != '-' && !isDigit(rest[0]) {
			if rest[0] == '}' || rest[0] == ']' {
				name = ""
			}
			out.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		token := gjson.Parse(rest)
		rest = rest[len(token.Raw):]
		switch {
		case token.Type == gjson.Number && secretNumber(name, token.Raw):
			writeString(marker("secret"))
		case token.Type == gjson.Number:
			out.WriteString(token.Raw)
		case strings.HasPrefix(rest, ":"):
			name = r.Text(token.Str)
			writeString(name)
			if name == "value" { // {"name": "DB_PASSWORD", "value": …}
				name = previous
			}
		default:
			value := maskNamed(name, r.Text(token.Str))
			if strings.HasPrefix(previous, "--") && !strings.HasPrefix(value, "-") { // ["--password", …]
				value = maskNamed(previous, value)
			}
			writeString(value)
			previous = value
		}
	}
	return out.String()
}

// secretNumber reports whether a number is a password, such as a PIN, rather than a switch or a count.
func secretNumber(name, number string) bool {
	_, p := judgeName(name)
	return p == certain && len(number) >= len("1234")
}

// maskNamed hides value if its name says that it is a secret.
func maskNamed(name, value string) string {
	if strings.Contains(name, "=") { // --token=x has its value already
		return value
	}
	if kind, p := judgeName(name); p.keeps(value) {
		return marker(kind)
	}
	return value
}
