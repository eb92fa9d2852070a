package agent

import (
	"bytes"
	"encoding/json"
	"io"
	"iter"
	"math"

	"github.com/tacit-memory/tacit/internal/jsonscan"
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
func document(file io.ReaderAt, head []byte, listKey string) source {
	skip := int64(len(head) - len(bytes.TrimLeft(head, jsonscan.Blank)))
	return func(from place) iter.Seq2[record, error] {
		return func(yield func(record, error) bool) {
			decoder := json.NewDecoder(io.NewSectionReader(file, skip, math.MaxInt64-skip))
			var at place
			for data, listed := range members(decoder, listKey) {
				start := at
				at.Offset = skip + decoder.InputOffset()
				at.Records++
				if listed {
					at.Lines++
				}
				_, depth := jsonscan.Object(data)
				if start.Offset >= from.Offset && !yield(record{withinLimits(data, depth), start, at}, nil) {
					return
				}
			}
		}
	}
}

// members yields the records of a document, and whether each is from the list.
func members(decoder *json.Decoder, listKey string) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		if token, _ := decoder.Token(); token != json.Delim('{') {
			return
		}
		for {
			token, _ := decoder.Token()
			key, ok := token.(string)
			if !ok {
				return
			}
			if key == listKey {
				if !elements(decoder, yield) {
					return
				}
				continue
			}
			var value json.RawMessage
			if decoder.Decode(&value) != nil {
				return
			}
			member, _ := json.Marshal(map[string]json.RawMessage{key: value})
			if !yield(member, false) {
				return
			}
		}
	}
}

func elements(decoder *json.Decoder, yield func([]byte, bool) bool) bool {
	if token, _ := decoder.Token(); token != json.Delim('[') {
		return false
	}
	var value json.RawMessage
	for decoder.More() {
		if decoder.Decode(&value) != nil || !yield(value, true) {
			return false
		}
	}
	_, err := decoder.Token()
	return err == nil
}
