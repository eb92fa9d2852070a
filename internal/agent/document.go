package agent

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"math"
)

// Rewriter is a Client some of whose transcripts are one JSON document, which it rewrites as it goes.
type Rewriter interface {
	// ListKey names the member that lists the records of the file that starts with head.
	// It is empty for a file in JSON Lines.
	ListKey(head []byte) string
}

// document is the source for one JSON object whose member listKey lists the records. Each other
// member is a record too, an object of that member alone. Reading stops where the document is
// broken, for it may be half rewritten.
func document(file io.ReaderAt, listKey string, cut cutter) source {
	return func(from place) iter.Seq2[record, error] {
		return func(yield func(record, error) bool) {
			var at place
			err := splitDocument(file, listKey, func(p part) bool {
				start := at
				at.Offset = p.end
				at.Records++
				if p.listed {
					at.Lines++
				}
				if start.Offset < from.Offset {
					return true
				}
				if p.end-p.start > MaxRecordBytes || p.depth > MaxRecordDepth {
					return yield(record{start: start, end: at}, nil)
				}
				defer admit(p.end - p.start)()
				data, err := p.load(file)
				if ignoreEOF(err) != nil {
					yield(record{}, err)
				}
				if err != nil || !json.Valid(data) {
					return false
				}
				small, partial := cut(data)
				return yield(record{small, partial, start, at}, nil)
			})
			if ignoreEOF(err) != nil {
				yield(record{}, err)
			}
		}
	}
}

// part is where a member of the document, or an element of its list, lies.
type part struct {
	start, end int64
	depth      int
	listed     bool
}

// load returns the part as a record.
func (p part) load(file io.ReaderAt) ([]byte, error) {
	data := make([]byte, p.end-p.start+int64(len("{}")))
	inside := data[1 : len(data)-1]
	data[0], data[len(data)-1] = '{', '}'
	_, err := file.ReadAt(inside, p.start)
	if p.listed {
		return inside, err
	}
	return data, err
}

// splitDocument finds the parts of a document without holding any: a decoder would load one of any size.
func splitDocument(file io.ReaderAt, listKey string, yield func(part) bool) error {
	in := &tokens{in: bufio.NewReaderSize(io.NewSectionReader(file, 0, math.MaxInt64), readBuffer)}
	for opened := false; !opened && in.err == nil; { // a byte order mark may come first
		opened = in.next() == '{'
	}
	opensList := []byte(`"` + listKey + `":[`)
	var p part
	var head []byte // the start of the member, less its blanks
	for depth := 0; ; {
		token := in.next()
		switch {
		case in.err != nil:
			return in.err
		case depth == 0 && (token == ',' || token == '}' || token == ']'):
			if p.start > 0 && !yield(p) || token == '}' {
				return nil
			}
			p, head = part{listed: p.listed && token == ','}, head[:0]
			continue
		case token == '{' || token == '[':
			depth++
		case token == '}' || token == ']':
			depth--
		}
		if p.start == 0 {
			p.start = in.start
		}
		p.end, p.depth = in.end, max(p.depth, depth)
		if !p.listed && len(head) < len(opensList) {
			if head = append(head, in.text...); bytes.Equal(head, opensList) {
				p, depth = part{listed: true}, 0
			}
		}
	}
}

// tokens steps through JSON by whole strings, and otherwise byte by byte.
type tokens struct {
	in  *bufio.Reader
	err error
	// The latest token lies from start to end, and text is its first few bytes.
	start, end int64
	text       []byte
}

// next returns the first byte of the next token.
func (t *tokens) next() byte {
	first := byte(' ')
	for t.err == nil && (first == ' ' || first == '\n' || first == '\r' || first == '\t') {
		t.start, t.text = t.end, t.text[:0]
		first = t.read()
	}
	for open := first == '"'; open && t.err == nil; {
		switch t.read() {
		case '\\':
			t.read()
		case '"':
			open = false
		}
	}
	return first
}

func (t *tokens) read() (c byte) {
	const longestKey = 64
	c, t.err = t.in.ReadByte()
	if t.end++; len(t.text) < longestKey {
		t.text = append(t.text, c)
	}
	return c
}
