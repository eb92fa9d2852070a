package agent

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/jsonscan"
)

const pieceBytes = 16 << 10

// cutStrings returns a record with each string of over three times keep bytes scrubbed whole, and only
// then cut to that much of each end. It overwrites data, and leaves out the space between values.
func cutStrings(data []byte, keep int, scrubEnds func([]byte, int) string) []byte {
	small := data[:0]
	for i := 0; i < len(data); i++ {
		switch open := i; data[i] {
		case ' ', '\t', '\r', '\n':
		case '"':
			if i = jsonscan.ClosingQuote(data, open); i-open > 3*keep {
				small = appendEnds(small, scrubEnds(unescapeInPlace(data[open+1:i]), keep), keep)
			} else {
				small = append(small, data[open:i+1]...)
			}
		default:
			small = append(small, data[i])
		}
	}
	return small
}

// appendEnds appends text as a JSON string, cut again if markers and escapes have made it much longer.
func appendEnds(to []byte, text string, keep int) []byte {
	quoted := bytes.TrimSpace(jsonLine(text))
	if len(quoted) <= 3*keep {
		return append(to, quoted...)
	}
	to = append(append(to, quoted[:pieceEnd(quoted, keep)]...), `\n`...)
	return append(to, quoted[pieceEnd(quoted, len(quoted)-keep):]...)
}

// unescapeInPlace returns the text of a JSON string's inside, in the same memory.
func unescapeInPlace(inside []byte) []byte {
	text := inside[:0]
	for rest := inside; len(rest) > 0; {
		n := pieceEnd(rest, pieceBytes)
		text, rest = append(text, gjson.Parse(`"`+string(rest[:n])+`"`).Str...), rest[n:] // no escape is shorter than what it stands for
	}
	return text
}

// pieceEnd returns a place at or just after near that splits no character, escape or surrogate pair.
func pieceEnd(rest []byte, near int) int {
	i := 0
	for i < min(near, len(rest)) {
		switch {
		case rest[i] >= utf8.RuneSelf:
			_, size := utf8.DecodeRune(rest[i:])
			i += size
		case rest[i] != '\\':
			i++
		case !bytes.HasPrefix(rest[i:], []byte(`\u`)):
			i += len(`\n`)
		case startsPair(rest[i:]):
			i += len(`\ud83d\ude00`)
		default:
			i += len(`\u0000`)
		}
	}
	return min(i, len(rest))
}

// startsPair reports whether an escape is a high surrogate that another escape follows.
func startsPair(escape []byte) bool {
	return len(escape) >= len(`\ud83d\ude00`) && escape[2]|0x20 == 'd' && strings.IndexByte("89abAB", escape[3]) >= 0 && string(escape[6:8]) == `\u`
}
