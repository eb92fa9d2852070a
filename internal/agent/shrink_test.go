package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestShrink_ScrubsALongStringWholeAndKeepsTheRest(t *testing.T) {
	long := "start é\n" + strings.Repeat("x", longString) + "hunter2" + strings.Repeat("y", longString) + "\"end\""
	record, err := json.Marshal(map[string]any{"a": `before \`, "b": []string{long, long}, "c": 7})
	require.NoError(t, err)
	small := shrink(record, func(text string) string {
		require.True(t, text == long)
		return strings.ToUpper(text)
	})
	require.True(t, json.Valid(small))
	require.Equal(t, `["before \\",7,2]`, gjson.GetBytes(small, "[a,c,b.#]").Raw)
	kept := gjson.GetBytes(small, "b.1").Str
	require.Len(t, kept, 2*keptEnd+1)
	require.True(t, strings.HasPrefix(kept, "START É\nX") && strings.HasSuffix(kept, `Y"END"`))
}

func FuzzUnescapeInPlace(f *testing.F) {
	for before := range uint8(14) {
		f.Add(`\ud83d\ude00\\\"é\u00e9\u0000\n`, before)
	}
	f.Fuzz(func(t *testing.T, inside string, before uint8) {
		inside = strings.Repeat("x", pieceBytes-int(before)) + inside
		got := unescapeInPlace([]byte(inside))
		if literal := `"` + inside + `"`; json.Valid([]byte(literal)) {
			require.Equal(t, strings.ReplaceAll(gjson.Parse(literal).Str, "\x00", "")[pieceBytes-256:], got[pieceBytes-256:])
		}
	})
}
