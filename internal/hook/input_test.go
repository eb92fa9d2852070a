package hook

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/home"
)

// leftOpen fails the test if the hook would wait for more.
type leftOpen struct{ t *testing.T }

func (o leftOpen) Read([]byte) (int, error) {
	o.t.Error("the hook waits for the end of its input")
	return 0, io.EOF
}

func TestReadObject_TakesInputAsShellsPipeIt(t *testing.T) {
	const object = `{"prompt":"a } and a \" stay text","more":{}}`
	for _, input := range []string{object, "\ufeff" + object + "\r\n", "\n " + object + object} {
		for _, pipe := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader} {
			got, err := readObject(io.MultiReader(pipe(strings.NewReader(input)), leftOpen{t}))
			require.NoError(t, err)
			require.Equal(t, object, string(got))
		}
	}
}

// FuzzInput holds the hook's shortcuts to what encoding/json makes of the same bytes.
func FuzzInput(f *testing.F) {
	f.Add(`{"session_id":"s\u00e9\"","cwd":"C:\\a","prompt":{"session_id":"inner"}}`, "<a>\n\u2028")
	f.Add(strings.Repeat(`{"a":[`, 100), "\x00")
	f.Fuzz(func(t *testing.T, input, text string) {
		c := call{}
		err := c.readInput(strings.NewReader(input))
		var fields map[string]any
		if json.Unmarshal([]byte(input), &fields) == nil && fields != nil {
			require.Equal(t, strings.TrimSpace(input), string(c.request.Payload))
			if session, _ := fields["session_id"].(string); err == nil && strings.Count(input, "session_id") == 1 && !strings.ContainsRune(session, utf8.RuneError) && !strings.Contains(input, `\u005`) {
				require.Equal(t, session, c.note.Session)
			}
		}
		if !utf8.ValidString(text) || len(text) > 100 {
			return
		}
		sent := Request{
			Kind: Kind(text), Client: text, Opening: true, Source: text, Patient: true, Size: len(input), Payload: []byte(input),
			Program: home.Program{Path: text, Built: time.Unix(int64(len(input)), 7).UTC()},
		}
		var wire bytes.Buffer
		require.NoError(t, sent.writeTo(&wire))
		answer := Response{Wait: time.Duration(len(text)), Print: text, Opened: true}
		require.NoError(t, json.NewEncoder(&wire).Encode(answer))
		in := bufio.NewReader(&wire)
		request, err := ReadRequest(in)
		require.NoError(t, err)
		require.Equal(t, sent, request)
		response, err := readResponse(in)
		require.NoError(t, err)
		require.Equal(t, answer, response)
	})
}
