package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The parts of a list are those that encoding/json finds, and any start of the document yields a start of them.
func FuzzDocument(f *testing.F) {
	f.Add(` {"a":"\\\"],}"} , [[{}]],7,"messages" `, uint(20))
	f.Fuzz(func(t *testing.T, list string, cut uint) {
		listed := func(text string) []json.RawMessage {
			parts := []json.RawMessage{}
			for r, err := range document(strings.NewReader(text), "messages", uncut)(place{}) {
				require.NoError(t, err)
				if r.end.Lines > r.start.Lines {
					parts = append(parts, r.data)
				}
			}
			return parts
		}
		text := `{"of":{"messages":[0]},"messages":[` + list + `],"last":[1,2]}`
		whole, start := listed(text), listed(text[:cut%uint(len(text))])
		require.Equal(t, whole[:len(start)], start)
		var want []json.RawMessage
		if len(list) < MaxRecordDepth && json.Unmarshal([]byte("["+list+"]"), &want) == nil {
			require.Equal(t, want, whole)
		}
	})
}
