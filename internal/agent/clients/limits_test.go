package clients_test

import (
	"encoding/json"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/redact"
)

func claudeCode() agent.Client { client, _ := clients.Named("claude-code"); return client }
func gemini() agent.Client     { client, _ := clients.Named("gemini"); return client }

func TestBadRecordsAreSkippedAndCounted(t *testing.T) {
	nested := func(depth int) string {
		return user("x", `"a":`+strings.Repeat("[", depth-1)+strings.Repeat("]", depth-1)+",")
	}
	sized := func(size int) string {
		return user("x", `"a":"`+strings.Repeat("y", size-len(user("x", `"a":"",`)))+`",`)
	}
	for name, tt := range map[string]struct {
		line       func() string
		unreadable int
	}{
		"at the depth limit":    {func() string { return nested(agent.MaxRecordDepth) }, 0},
		"too deep":              {func() string { return nested(agent.MaxRecordDepth + 1) }, 1},
		"at the size limit":     {func() string { return sized(agent.MaxRecordBytes) }, 0},
		"too large":             {func() string { return sized(agent.MaxRecordBytes + 1) }, 1},
		"a field of a new type": {func() string { return user("x", `"gitBranch":{"name":"main"},`) }, 0},
		"torn":                  {func() string { return user("x")[:30] }, 1},
		"not JSON":              {func() string { return "{what}" }, 1},
		"not an object":         {func() string { return "[1]" }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			got := readLines(t, user("first"), tt.line(), user("last"))
			assert.Equal(t, 3, got.Records)
			assert.Equal(t, tt.unreadable, got.Unreadable)
			assert.Len(t, got.Events, 3-tt.unreadable)
			assert.Equal(t, 3, got.Events[len(got.Events)-1].Line)
		})
	}
}

func TestADocumentsMessagePastALimitIsSkippedUnloaded(t *testing.T) {
	message := func(id, more string) string {
		return `{"id":"` + id + `","type":"user","content":"say \"],}` + id + `"` + more + `}`
	}
	nested := func(depth int) string { return `,"a":` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) }
	sized := func(size int) string { return `,"a":"` + strings.Repeat("y", size-len(message("x", `,"a":""`))) + `"` }
	for name, tt := range map[string]struct {
		more       func() string
		unreadable int
	}{
		"at the depth limit":         {func() string { return nested(agent.MaxRecordDepth) }, 0},
		"too deep":                   {func() string { return nested(agent.MaxRecordDepth + 1) }, 1},
		"too deep for encoding/json": {func() string { return nested(20_000) }, 1},
		"at the size limit":          {func() string { return sized(agent.MaxRecordBytes) }, 0},
		"too large":                  {func() string { return sized(agent.MaxRecordBytes + 1) }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, "\ufeff"+`{"sessionId":"s", "messages" : [ `+message("a", "")+",\r\n"+message("x", tt.more())+","+message("b", "")+"\n]}")
			var got reading
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			got.readOn(t, gemini(), path)
			runtime.ReadMemStats(&after)
			assert.Equal(t, tt.unreadable, got.Unreadable)
			assert.Len(t, got.Events, 3-tt.unreadable)
			assert.Equal(t, `say "],}b`, got.Events[len(got.Events)-1].Text)
			if tt.unreadable > 0 {
				assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(agent.MaxRecordBytes/2))
			}
		})
	}
}

func TestOnlyWholeRecordsAreRead(t *testing.T) {
	got := read(t, write(t, user("a")+user("b")+"\n"+user("c")+user("d")[:20]))
	assert.Equal(t, []string{"a", "b", "c"}, got.texts(""))
	assert.Zero(t, got.Unreadable)
}

func TestAReplacedFileIsReadFromItsStart(t *testing.T) {
	for _, replacement := range []string{user("b"), user("b") + "\n" + user("z") + "\n" + user("z")} {
		got := readLines(t, user("a"), user("a"))
		got.readOn(t, claudeCode(), write(t, replacement))
		assert.Equal(t, "b", got.Events[2].Text)
	}
}

func TestChunksAreBoundedAndEachResumes(t *testing.T) {
	path := write(t, user("go")+"\n"+strings.Repeat(calls("Bash", "{}")+"\n"+returns(strings.Repeat("x", 3000))+"\n", 1200)+user("no, stop")+"\n")
	var got reading
	chunks := 0
	for more := true; more; chunks++ {
		for chunk, err := range reader().Read(claudeCode(), path, got.Position) {
			require.NoError(t, err)
			assert.LessOrEqual(t, len(chunk.Events), 1000)
			got.add(chunk)
			more = chunk.Records > 0
			break
		}
	}
	assert.Greater(t, chunks, 3)
	assert.Equal(t, read(t, path), got)
}

func TestOtherFilesAreNoTranscripts(t *testing.T) {
	for _, content := range []string{"", "# notes\n", `{"name":"shop","type":"module"}`, `[{"sessionId":"s","type":"user","message":"hi"}]`} {
		_, err := clients.Recognise(write(t, content))
		assert.ErrorIs(t, err, agent.ErrNotTranscript, content)
	}
	_, err := clients.Recognise(t.TempDir())
	assert.ErrorContains(t, err, "not a regular file")
}

func FuzzRead(f *testing.F) {
	for _, path := range transcripts(f) {
		lines := strings.SplitAfter(load(f, path), "\n")
		for i := 0; i+3 < min(len(lines), 20); i += 6 {
			f.Add(strings.Join(lines[i:i+3], ""))
		}
	}
	f.Add(`{"sessionId":"s","messages":[{"type":"user","content":"a"}]}`)
	f.Fuzz(func(t *testing.T, content string) {
		path := write(t, content)
		for _, client := range clients.All() {
			var got reading
			got.readOn(t, client, path)
			for _, text := range got.texts("") {
				require.True(t, utf8.ValidString(text) && !strings.Contains(text, "\x00"))
			}
			_, err := json.Marshal(got)
			require.NoError(t, err)
			records := got.Records
			got.readOn(t, client, path)
			require.Equal(t, records, got.Records, "a second reading found more")
			_, _ = client.ParseHook([]byte(content))
		}
	})
}

func TestAPrivatePassageMayEndInALaterPartOfAGiantRecord(t *testing.T) {
	line := `{"type":"user","message":{"content":[{"type":"text","text":"hi <private>` + strings.Repeat("x", 9<<20) + `"},` +
		`{"type":"text","text":"my salary</private> bye"}]}}`
	r := reader()
	r.Scrub = redact.New().Text
	var got reading
	for chunk, err := range r.Read(claudeCode(), write(t, line+"\n"), "") {
		require.NoError(t, err)
		got.add(chunk)
	}
	require.Equal(t, "hi  bye", got.Events[0].Text)
}
