package hook

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/tacit-memory/tacit/internal/jsonscan"
)

// MaxInput is the limit on a hook's input.
const MaxInput = 16 << 20

const pipeBytes = 64 << 10

var errOversized = errors.New("a hook's input was over the limit of 16 MiB, so it was skipped")

// readObject stops at the end of the first JSON object, since a client may leave standard input open.
func readObject(stdin io.Reader) ([]byte, error) {
	limited := &io.LimitedReader{R: stdin, N: MaxInput}
	input := make([]byte, 0, 4<<10)
	for {
		n, err := limited.Read(input[len(input):cap(input)])
		input = input[:len(input)+n]
		if text := bytes.Trim(input, jsonscan.Blank); err != nil || bytes.HasSuffix(text, []byte("}")) {
			if length, _ := jsonscan.Object(text); length > 0 {
				return text[:length], nil
			}
		}
		switch {
		case err != nil && limited.N == 0:
			return nil, errOversized
		case err != nil:
			return nil, err
		case len(input) == cap(input) && len(input) < pipeBytes:
			input = slices.Grow(input, pipeBytes)
		case len(input) == cap(input): // all at once, since pages that stay untouched cost nothing and copying does
			input = append(make([]byte, 0, MaxInput+1), input...)
		}
	}
}
