package clients_test

import (
	"fmt"
	"math"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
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

func TestAPrivatePassageMayEndInALaterPartOfAGiantRecord(t *testing.T) {
	for first, want := range map[string]string{"hi < private>": "hi  bye", "PKey<Private> ": "my salary</private> bye"} {
		line := `{"type":"user","message":{"content":[{"type":"text","text":"` + first + strings.Repeat("x", 9<<20) + `"},` +
			`{"type":"text","text":"my salary</private> bye\nremember that it is late"}]}}`
		var got reading
		got.readContent(t, redacting(), claudeCode(), line)
		assert.Equal(t, want == "hi  bye", strings.HasPrefix(got.Events[0].Text, want))
		assert.Contains(t, got.Events[0].Text, "remember that it is late")
	}
}

// Each list is long or large, and ends in what must not be lost.
func TestTheEndOfALongListIsReadOrTheRecordIsCounted(t *testing.T) {
	claude := func(part string, n int, last string) string {
		return user("go") + "\n" + `{"type":"user","message":{"content":[` + strings.Repeat(part+",", n) + last + "]}}\n"
	}
	const question, failure = `{"type":"text","text":"the end"}`, `{"type":"tool_result","is_error":true,"content":"the end"}`
	call := func(status, output string) string {
		return `{"name":"read","status":"` + status + `","result":[{"functionResponse":{"response":{"output":"` + output + `"}}}]}`
	}
	const chat, message = `{"sessionId":"s","projectHash":"p"`, `{"type":"info","content":"a note"},`
	const last = `{"id":"z","type":"user","content":"the end"}`
	page := strings.Repeat("QUJD", 25_000)
	for name, tt := range map[string]struct {
		content string
		counted int
		found   bool
	}{
		"images":           {claude(`{"type":"image","source":{"data":"`+page+`"}}`, 150, question), 0, true},
		"too many results": {claude(`{"type":"tool_result","content":"ok"}`, 20_000, failure), 1, true},
		"results":          {claude(`{"type":"tool_result","content":"ok"}`, 11_000, failure), 0, true},
		"too many parts":   {claude(`{}`, 300_000, question), 1, false},
		"calls":            {chat + "}\n" + `{"id":"a","type":"gemini","toolCalls":[` + strings.Repeat(call("success", page)+",", 150) + call("error", "the end") + "]}\n", 0, true},
		"a document":       {chat + `,"messages":[` + strings.Repeat(message, 20_000) + last + "]}", 0, true},
		"an edit":          {chat + "}\n" + `{"$set":{"messages":[` + strings.Repeat(message, 20_000) + "{}]}}\n" + last, 0, true},
		"a Codex history": {`{"type":"compacted","payload":{"replacement_history":[` + strings.Repeat(message, 20_000) + "{}]}}\n" +
			`{"type":"event_msg","payload":{"type":"user_message","message":"the end"}}`, 0, true},
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, write(t, tt.content))
			require.Equal(t, tt.counted, got.Unreadable)
			require.Equal(t, tt.found, got.Events[len(got.Events)-1].Text == "the end")
		})
	}
}

func TestACommandWithAGiantOutputStillFails(t *testing.T) {
	for _, shift := range []string{"", "x"} { // so that the cut splits an escape
		output := `{"output":` + quote(strings.Repeat(`"`, 3<<20)+shift) + `,"metadata":{"exit_code":2,"duration_seconds":0.1}}`
		got := readLines(t, `{"type":"event_msg","payload":{"type":"user_message","message":"go"}}`,
			`{"type":"response_item","payload":{"type":"function_call_output","output":`+quote(output)+`}}`)
		require.Equal(t, 1, got.Digests[0].ToolErrors)
	}
}

func TestEscapesDisguiseNothingInJSONOfAnyForm(t *testing.T) {
	const text = `"a \u003cprivate\u003esalary\u003c/private\u003e b"`
	for _, value := range []string{text, "[" + text + "]", `{"k":` + text + "}"} {
		var got reading
		got.readContent(t, redacting(), gemini(), `{"type":"gemini","toolCalls":[{"name":"run","args":`+value+
			`,"status":"success","result":[{"functionResponse":{"response":{"output":`+value+`}}}]}]}`)
		require.Len(t, got.Events, 2)
		for _, kept := range got.texts("") {
			assert.Contains(t, kept, "a  b")
		}
	}
}

func TestAnImpossibleCountOfTokensIsLeftOut(t *testing.T) {
	step := func(tokens string) string {
		return `{"type":"assistant","message":{"content":"a","usage":{"output_tokens":` + tokens + `}}}`
	}
	got := readLines(t, user("go"), step("7"), step("9223372036854775807"), step("-9223372036854775808"))
	require.Equal(t, 7, got.Digests[0].OutputTokens)
}

func TestALargeRecordsAnswerIsAsLongAsTheSettingSays(t *testing.T) {
	r := reader()
	r.Digest.AnswerChars = 2 * domain.MaxDigestChars
	var got reading
	got.readContent(t, r, claudeCode(), user("go")+"\n"+`{"type":"assistant","message":{"content":"`+strings.Repeat("x", 1<<20)+`"}}`)
	require.Equal(t, r.Digest.AnswerChars, len(got.Digests[0].FinalAnswer))
}

func TestLargeRecordsDoNotPileUpInMemory(t *testing.T) {
	const records, size = 40, 1 << 20
	const last = `{"type":"attachment","attachment":{"type":"queued_command","prompt":"the end"}}`
	for name, record := range map[string]string{
		"queued messages":   `{"type":"queue-operation","operation":"enqueue","content":"%s"}`,
		"joined messages":   `{"type":"queue-operation","operation":"remove","content":"%s"}`,
		"ids of responses":  `{"type":"assistant","message":{"id":"%s","content":[]}}`,
		"ids of open calls": `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"%s"}]}}`,
	} {
		t.Run(name, func(t *testing.T) {
			lines := []string{user("go")}
			for i := range records {
				lines = append(lines, fmt.Sprintf(record, strconv.Itoa(i)+strings.Repeat(" a", size/2)))
			}
			path := write(t, strings.Join(append(lines, last), "\n"))
			live := func() int {
				var stats runtime.MemStats
				runtime.GC()
				runtime.ReadMemStats(&stats)
				return int(stats.HeapAlloc)
			}
			r, before, held := reader(), live(), math.MaxInt
			r.Corrects = func(e domain.Exchange) bool {
				if e.Message == "the end" {
					held = live() - before
				}
				return false
			}
			for _, err := range r.Read(claudeCode(), path, "") {
				require.NoError(t, err)
			}
			require.Less(t, held, records*size/2)
		})
	}
}

func TestNamesAreScrubbed(t *testing.T) {
	got := readLines(t, user("go", `"gitBranch":"fix/hunter2",`),
		`{"type":"assistant","message":{"model":"hunter2","content":[{"type":"tool_use","id":"a","name":"hunter2","input":{}}]}}`)
	require.Equal(t, "fix/[redacted]", got.Events[0].Branch)
	require.NotContains(t, fmt.Sprint(got), "hunter2")
	got = readLines(t, `{"type":"session_meta","payload":{"id":"s","model_provider":"hunter2"}}`, `{"type":"event_msg","payload":{"type":"user_message","message":"go"}}`)
	require.Equal(t, "[redacted]", got.Digests[0].Provider)
}
