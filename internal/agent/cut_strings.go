package agent

import (
	"bytes"
	"runtime/debug"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/jsonscan"
	"github.com/tacit-memory/tacit/internal/redact"
)

// The copies of a giant record would take hundreds of megabytes.
const (
	giantRecord = 8 << 20
	longString  = 128 << 10
	// keptEnd is how much of each end of a long string stays: no less than an event or a digest keeps.
	keptEnd    = 48 << 10
	pieceBytes = 16 << 10
)

// cutStrings returns a giant record with each long string scrubbed whole, and only then cut. It overwrites data.
func cutStrings(data []byte, scrub func(string) string) []byte {
	if len(data) <= giantRecord {
		return data
	}
	var small []byte
	copied := 0
	for i := 0; i < len(data); i++ {
		if data[i] != '"' {
			continue
		}
		open := i
		if i = jsonscan.ClosingQuote(data, open); i-open > longString && i < len(data) {
			text := unescapeInPlace(data[open+1 : i])
			if len(text) > giantRecord {
				debug.FreeOSMemory() // room for the scrubber's copy
			}
			small, copied = gjson.AppendJSONString(append(small, data[copied:open]...), ends(scrub(text))+redact.Reopen(text)), i+1
		}
	}
	if small == nil {
		return data
	}
	return append(small, data[copied:]...)
}

func ends(text string) string {
	if len(text) <= 2*keptEnd {
		return text
	}
	return strings.ToValidUTF8(text[:keptEnd]+"\n"+text[len(text)-keptEnd:], "")
}

// unescapeInPlace returns the text of a JSON string's inside, in the same memory and without NULs.
func unescapeInPlace(inside []byte) string {
	text := inside[:0]
	for rest := inside; len(rest) > 0; {
		n := pieceEnd(rest)
		piece := strings.ReplaceAll(gjson.Parse(`"`+string(rest[:n])+`"`).Str, "\x00", "")
		text, rest = append(text, piece...), rest[n:] // no escape is shorter than what it stands for
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// pieceEnd returns a place near pieceBytes that splits no escape and no surrogate pair.
func pieceEnd(rest []byte) int {
	i := 0
	for i < min(pieceBytes, len(rest)) {
		switch {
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
