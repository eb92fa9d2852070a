package memory

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errNotUTF8 = errors.New("the text is not UTF-8; save the file in that encoding")

// decoded is r as UTF-8 without a byte order mark.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// isUTF8 takes a NUL for the sign of UTF-16 without a byte order mark.
func isUTF8(text []byte) bool { return utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 }
