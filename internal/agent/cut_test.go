package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/jsonscan"
	"github.com/tacit-memory/tacit/internal/redact"
)

func list(n int, member string) string { return "[" + strings.Repeat(member+",", n-1) + member + "]" }

func TestCut_ScrubsALongStringWholeAndKeepsTheRest(t *testing.T) {
	long := "start é\n<private>" + strings.Repeat("x", giantRecord/2) + "</private>secret=hunter2 " + strings.Repeat("y", 3*keptEnd) + `"end"`
	record, err := json.MarshalIndent(map[string]any{"a": `before \`, "b": []string{long, long}, "c": 7}, "", " ")
	require.NoError(t, err)
	small, partial := cut(record, redact.New().Ends)
	require.False(t, partial)
	require.True(t, json.Valid(small))
	require.Equal(t, `["before \\",7,2]`, gjson.GetBytes(small, "[a,c,b.#]").Raw)
	kept := gjson.GetBytes(small, "b.1").Str
	require.Regexp(t, `^start é\nsecret=\[redacted:secret\] y+\ny+"end"$`, kept)
	require.InDelta(t, 2*keptEnd, len(kept), 20)
}

func TestCut_SaysWhenItLosesWhatMayBeKept(t *testing.T) {
	text := func(size int) string { return `"` + strings.Repeat(`],\"`, size/4) + `"` }
	for name, tt := range map[string]struct {
		list    string
		members int
		partial bool
	}{
		"many members":       {list(enoughMembers-10, "0"), enoughMembers - 10, false},
		"too many members":   {list(enoughMembers+10, "0"), enoughMembers, true},
		"many long strings":  {list(100, text(100_000)), 100, false},
		"more long strings":  {list(1000, text(10_000)), 1000, true},
		"many short strings": {list(10_000, text(1021)), 8200, true},
		"space":              {"[0" + strings.Repeat(" ", 2*giantRecord) + "]", 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			small, partial := cut([]byte(`{"list":`+tt.list+`,"after":`+list(fewMembers, "0")+`,"last":7}`), redact.New().Ends)
			require.True(t, json.Valid(small))
			require.Equal(t, tt.partial, partial)
			require.EqualValues(t, tt.members, gjson.GetBytes(small, "list.#").Int())
			require.Equal(t, "[100,7]", gjson.GetBytes(small, "[after.#,last]").Raw)
		})
	}
}

func TestCut_BoundsWhatHasNoLongListOrString(t *testing.T) {
	small, partial := cut([]byte(`{"tree":`+list(90, list(90, list(90, "0")))+`}`), nil)
	require.True(t, partial && json.Valid(small))
	require.Less(t, len(small), 3*mostMembers)
	small, _ = cut([]byte(`{"number":`+strings.Repeat("1", 2*giantRecord)+`}`), nil)
	require.Nil(t, small)
}

func FuzzCutLists(f *testing.F) {
	f.Add(`{"a":[`, `{"b":"],\""},0,0,0,0,0,0,0,0,0,`, `0],"c":1}`)
	f.Fuzz(func(t *testing.T, before, member, after string) {
		data := []byte(before + strings.Repeat(member, 4*enoughMembers/(len(member)+1)) + after)
		if length, _ := jsonscan.Object(data); length > 0 {
			small := cutLists(data[:length])
			require.True(t, json.Valid(small) || !json.Valid(data[:length]))
		}
	})
}

// However a string grows by scrubbing and escaping, it fits the place that it had.
func FuzzCutStrings(f *testing.F) {
	f.Add(`secret=a \u0001\ud83d\ude00中`+"\u2028", uint8(0))
	f.Add(`<private>`, uint8(3))
	redactor := redact.New()
	f.Fuzz(func(t *testing.T, inside string, more uint8) {
		long := `"` + strings.Repeat(inside, 3*shortestEnd/(len(inside)+1)*2+int(more)) + `"`
		if record := []byte(`{"a":[` + long + `,` + long + `],"last":7}`); json.Valid([]byte(long)) {
			small := cutStrings(record, shortestEnd, redactor.Ends)
			require.True(t, json.Valid(small), "%s", small)
			require.Equal(t, gjson.GetBytes(small, "a.0").Str, gjson.GetBytes(small, "a.1").Str)
			require.LessOrEqual(t, len(gjson.GetBytes(small, "a.0").Raw), 3*shortestEnd+1)
			require.Equal(t, "7", gjson.GetBytes(small, "last").Raw)
		}
	})
}

func FuzzUnescapeInPlace(f *testing.F) {
	for before := range uint8(14) {
		f.Add(`\ud83d\ude00\\\"é\u00e9\u0000\n`, before)
	}
	f.Fuzz(func(t *testing.T, inside string, before uint8) {
		inside = strings.Repeat("x", pieceBytes-int(before)) + inside
		got := string(unescapeInPlace([]byte(inside)))
		if literal := `"` + inside + `"`; json.Valid([]byte(literal)) {
			require.Equal(t, gjson.Parse(literal).Str[pieceBytes-256:], got[pieceBytes-256:])
		}
	})
}
