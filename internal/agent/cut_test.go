package agent

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/jsonscan"
)

func TestCutStrings_ScrubsALongStringWholeAndKeepsTheRest(t *testing.T) {
	long := "start é\n" + strings.Repeat("x", giantRecord/2) + "hunter2" + strings.Repeat("y", longString) + "\"end\""
	record, err := json.Marshal(map[string]any{"a": `before \`, "b": []string{long, long}, "c": 7})
	require.NoError(t, err)
	small := cutStrings(record, func(text string) string {
		require.True(t, text == long)
		return strings.ToUpper(text)
	})
	require.True(t, json.Valid(small))
	require.Equal(t, `["before \\",7,2]`, gjson.GetBytes(small, "[a,c,b.#]").Raw)
	kept := gjson.GetBytes(small, "b.1").Str
	require.Len(t, kept, 2*keptEnd+1)
	require.True(t, strings.HasPrefix(kept, "START É\nX") && strings.HasSuffix(kept, `Y"END"`))
}

func TestCutLists_KeepsTheStartOfEachAndWhatFollows(t *testing.T) {
	list := func(n int, member string) string { return "[" + strings.Repeat(member+",", n-1) + member + "]" }
	large := `"` + strings.Repeat(`],\"`, enoughBytes/40) + `"`
	small := cutLists([]byte(`{"many":` + list(smallRecord, "[{},0]") + `,"whole":` + list(mostMembers, "0") +
		`,"large":` + list(enoughMembers+1, large) + `,"few":` + list(enoughMembers, large) +
		`,"nested":` + list(2*enoughMembers, list(enoughNested/enoughMembers, "0")) + `,"calls":` + list(150, `"`+strings.Repeat("x", 20_000)+`"`) + `,"last":7}`))
	require.True(t, json.Valid(small))
	require.Equal(t, "[10000,10000,100,100,100,150,7]", gjson.GetBytes(small, "[many.#,whole.#,large.#,few.#,nested.#,calls.#,last]").Raw)
}

func FuzzCutLists(f *testing.F) {
	f.Add(`{"a":[`, `{"b":"],\""},`, `0],"c":1}`)
	f.Fuzz(func(t *testing.T, before, member, after string) {
		data := []byte(before + strings.Repeat(member, smallRecord/(len(member)+1)*2) + after)
		if length, _ := jsonscan.Object(data); length > 0 {
			small := cutLists(data[:length])
			require.True(t, json.Valid(small) || !json.Valid(data[:length]))
		}
	})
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
