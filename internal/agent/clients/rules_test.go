package clients_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// user is a Claude Code record of type user; more is further members, each with its comma.
func user(text string, more ...string) string {
	return `{"type":"user",` + strings.Join(more, "") + `"sessionId":"s","message":{"content":` + quote(text) + `}}`
}

func says(text string) string {
	return `{"type":"assistant","message":{"model":"m","content":[{"type":"text","text":` + quote(text) + `}]}}`
}

func calls(tool, input string) string {
	return `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"c","name":"` + tool + `","input":` + input + `}]}}`
}

func returns(text string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":` + quote(text) + `}]}}`
}

func TestOnlyTypedWordsAreTheUsers(t *testing.T) {
	for name, tt := range map[string]struct {
		record    string
		typed     string
		turn      bool
		corrected bool
	}{
		"a prompt":          {user("no, the <b> tag"), "no, the <b> tag", true, true},
		"a paste":           {user("see\n<pasted_content id=\"1\">\nno, x</pasted_content> y\n</pasted_content id=\"1\">"), "see", true, false},
		"a paste cut short": {user("see <pasted_content id=\"1\">no, x"), "see", true, false},
		"a selection":       {user("<ide_selection>no, x</ide_selection>\nwhy"), "why", true, false},
		"a reminder":        {user("go<system-reminder>no, x</system-reminder>"), "go", true, false},
		"a tag named":       {user("the <system-reminder> tag is odd"), "the <system-reminder> tag is odd", true, false},
		"only a reminder":   {user("<system-reminder>no, x</system-reminder>"), "", false, false},
		"a plan":            {user("Implement the following plan:\nno, x", `"origin":{"kind":"human"},`), "", true, false},
		"a command":         {user("<command-message>f</command-message><command-name>/f</command-name><command-args>no, x</command-args>"), "/f no, x", true, false},
		"Tacit's command":   {user("<command-message>r</command-message><command-name>/tacit:remember</command-name><command-args>no, x</command-args>"), "remember: no, x", true, false},
		"Tacit's search":    {user("$tacit:search no, x"), "", true, false},
		"an expansion":      {user("no, x", `"isMeta":true,`), "", false, false},
		"a summary":         {user("no, x", `"isCompactSummary":true,`), "", false, false},
		"a subagent's task": {user("no, x", `"isSidechain":true,`), "", false, false},
		"an unmarked task":  {user("<task-notification>no, x</task-notification>"), "", false, false},
		"unanswered shell":  {user("<bash-input>echo no, x</bash-input>"), "", false, false},
		"a hook's refusal":  {user("Operation stopped by hook: no, x"), "", false, false},
		"a whisper":         {user("<tacit-cards n=\"1\">no, x</tacit-cards>\nhello"), "hello", true, false},
		"a queued message":  {`{"type":"attachment","attachment":{"type":"queued_command","prompt":"no, x"}}`, "no, x", false, true},
		"a queued notice":   {`{"type":"attachment","attachment":{"type":"queued_command","prompt":"no, x","commandMode":"task-notification"}}`, "", false, false},
		"refusal feedback": {
			`{"type":"user","toolDenialKind":"user-rejected","userFeedback":"keep it","message":{"content":[{"type":"tool_result","is_error":true}]}}`,
			"keep it", false, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := readLines(t, user("first"), says("done"), tt.record)
			assert.Equal(t, tt.typed, strings.Join(got.texts(domain.RoleUser)[1:], "|"))
			assert.Equal(t, tt.turn, len(got.Digests) == 2)
			assert.Equal(t, tt.corrected, got.Digests[0].Corrected)
		})
	}
}

func TestAMessageQueuedInTwoFormsCountsOnce(t *testing.T) {
	got := readLines(t, user("first"),
		`{"type":"queue-operation","operation":"enqueue","content":"also this"}`,
		`{"type":"queue-operation","operation":"remove"}`,
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"also this"}}`)
	assert.Equal(t, []string{"also this"}, got.Digests[0].MidTurnMessages)
}

func TestALongQueueStillKnowsItsMessages(t *testing.T) {
	enqueue := func(text string) string {
		return `{"type":"queue-operation","operation":"enqueue","content":"` + text + `"}`
	}
	const remove = `{"type":"queue-operation","operation":"remove"}`
	first, second := "first"+strings.Repeat(" a", 1<<20), "second"+strings.Repeat(" b", 1<<17)
	got := readLines(t, user("go"), enqueue(first), enqueue(second), remove, remove,
		`{"type":"attachment","attachment":{"type":"queued_command","prompt":"`+second+`"}}`)
	assert.Equal(t, []string{first[:domain.MaxDigestChars], second[:domain.MaxDigestChars]}, got.Digests[0].MidTurnMessages)
}

func TestAQueueOutlastsAPromptAndAResume(t *testing.T) {
	lines := []string{
		user("first"),
		`{"type":"queue-operation","operation":"enqueue","content":"second"}`,
		`{"type":"queue-operation","operation":"enqueue","content":"and this"}`,
		`{"type":"queue-operation","operation":"dequeue"}`,
		user("second"),
	}
	got := readLines(t, lines...)
	got.readOn(t, claudeCode(), write(t, strings.Join(append(lines, `{"type":"queue-operation","operation":"remove"}`), "\n")))
	assert.Equal(t, []string{"first", "second", "and this"}, got.texts(domain.RoleUser))
}

func TestTacitNeverLearnsFromItself(t *testing.T) {
	for _, tt := range []struct {
		tool, input string
		own         bool
	}{
		{"mcp__tacit__search", `{}`, true},
		{"mcp__plugin_tacit_tacit__show", `{}`, true},
		{"mcp_tacit_search", `{}`, true},
		{"Bash", `{"command":"tacit search clock"}`, true},
		{"Bash", `{"command":"cd web && TACIT_HOME=/x ~/bin/tacit export | head"}`, true},
		{"Bash", `{"command":"echo $(tacit show c_1)"}`, true},
		{"Bash", `{"command":"\"/my tools/tacit\" export"}`, true},
		{"shell", `{"command":["bash","-lc","tacit export"]}`, true},
		{"mcp__taciturn__search", `{}`, false},
		{"Bash", `{"command":"cd ~/src/tacit && go test ./cmd/tacit"}`, false},
		{"Bash", `{"command":"git commit -m \"tacit is set up\""}`, false},
		{"Write", `{"content":"tacit search clock"}`, false},
	} {
		got := readLines(t, user("go"), calls(tt.tool, tt.input), returns("a card"))
		assert.Equal(t, tt.own, len(got.Events) == 1, tt)
		assert.Equal(t, tt.own, got.Digests[0].Calls[0].Args == "", tt)
	}
	assert.True(t, agent.IsOwnCall("exec", `const r = await tools.exec_command({"cmd": "tacit export"});`))
	assert.True(t, agent.IsOwnCall("exec", `text(await tools.mcp__tacit__search({query: "x"}));`))

	got := readLines(t, user("<bash-input>tacit export</bash-input>"), user("<bash-stdout>a card</bash-stdout>"),
		says("a <tacit-cards>card</tacit-cards>b &lt;tacit-notes&gt;card&lt;/tacit-notes&gt;c <tacit-home> d <tacit-cards>\ncut car"))
	assert.Equal(t, []string{"a b c <tacit-home> d"}, got.texts(""))

	got = readLines(t, user("what is the <tacit-cards> tag for? <tacit-cards>\na card\n</tacit-cards>"))
	assert.Equal(t, []string{"what is the <tacit-cards> tag for?"}, got.texts(""), "a later frame does not close a tag that is talked about")
}

func TestABlockIsScrubbedWholeAndThenCut(t *testing.T) {
	straddle := func(limit int) string { return strings.Repeat("é", limit-3) + "hunt\x00er2" }
	got := readLines(t, user(straddle(domain.MaxDigestChars)), calls("Bash", `{"a":"`+strings.Repeat("x", 490)+`hunter2"}`),
		returns(straddle(domain.DefaultEventChars)), says(straddle(domain.MaxDigestChars)), user("no, hunter2"))
	all, err := json.Marshal(got)
	require.NoError(t, err)
	assert.NotContains(t, string(all), "hun")
	assert.Len(t, []rune(got.Events[2].Text), domain.DefaultEventChars)
	assert.Len(t, []rune(got.Digests[0].FinalAnswer), domain.MaxDigestChars)
	assert.Len(t, got.Digests[0].Calls[0].Args, domain.MaxDigestArgChars)
}

func TestHandMadeIDsDoNotCollide(t *testing.T) {
	at := func(day int) string { return fmt.Sprintf(`"uuid":"u1","timestamp":"2026-01-%02dT00:00:00Z",`, day) }
	got := readLines(t, user("a", at(1)), user("a", at(2)), user("b", at(2)), user("a"), user("a"), user("a", `"uuid":"u1",`), user("a", `"uuid":"u1",`))
	ids := map[string]bool{}
	for i := range 7 {
		ids[got.Events[i].ID], ids[got.Digests[i].ID] = true, true
	}
	assert.Len(t, ids, 14)
}

func TestGeminiResumesWithoutAPatch(t *testing.T) {
	got := readLines(t, `{"sessionId":"s","projectHash":"h"}`, `{"$set":{"sessionId":"s"}}`,
		`{"id":"1","type":"user","content":[{"text":"hello"}]}`, `{"$set":{"lastUpdated":"now"}}`,
		`{"id":"2","type":"gemini","content":"hi","model":"m"}`)
	assert.Equal(t, []string{"hello", "hi"}, got.texts(""))
}

func TestGeminiDocumentsAreReadAsTheyAreRewritten(t *testing.T) {
	document := func(updated, messages string) string {
		return "{\n  \"sessionId\": \"s\",\n  \"lastUpdated\": \"" + updated + "\",\n  \"messages\": [\n" + messages + "\n  ]\n}"
	}
	const first = `{"id":"1","type":"user","content":"hello"}`
	got := read(t, write(t, document("1", first)))
	got.readOn(t, gemini(), write(t, document("1", first)))
	require.Equal(t, []string{"hello"}, got.texts(""))

	grown := document("2", first+`, {"id":"2","type":"gemini","content":"hi","model":"m"}`)
	got.readOn(t, gemini(), write(t, grown[:len(grown)-20]))
	got.readOn(t, gemini(), write(t, grown))
	assert.Equal(t, []string{"hello", "hello", "hi"}, got.texts(""))
	assert.Equal(t, got.Events[0].ID, got.Events[1].ID)
	assert.Equal(t, "hi", got.Digests[0].FinalAnswer)
}

func TestAnOlderGeminiChatFindsItsFolderByItsHash(t *testing.T) {
	got := readLines(t, fmt.Sprintf(`{"sessionId":"s","projectHash":"%x","messages":[`, sha256.Sum256([]byte("/home/dev/shop"))),
		`{"type":"user","content":"compare /etc/hosts with /home/dev/shop/apps/web/hosts"}]}`)
	assert.Equal(t, "/home/dev/shop", got.Session.Folder)
}

func TestOlderCodexRollouts(t *testing.T) {
	event := func(body string) string { return `{"type":"event_msg","payload":{"type":` + body + `}}` }
	item := func(body string) string { return `{"type":"response_item","payload":{"type":` + body + `}}` }
	tokens := func(total int) string {
		return event(fmt.Sprintf(`"token_count","info":{"total_token_usage":{"output_tokens":%d},"last_token_usage":{"output_tokens":5}}`, total))
	}
	got := readLines(t, `{"type":"session_meta","payload":{"id":"s","cli_version":"0.118.0"}}`,
		event(`"task_started"`), `{"type":"turn_context","payload":{"model":"m"}}`,
		event(`"user_message","message":"# Context from my IDE setup:\na.go\n## My request for Codex:\nfix it\n"`), tokens(5),
		item(`"function_call","name":"shell_command","call_id":"c","arguments":"{}"`), tokens(10),
		item(`"function_call_output","call_id":"c","output":"Exit code: 1\nOutput:\nboom"`), tokens(10),
		event(`"agent_message","message":"fixed"`), tokens(15), event(`"task_complete","last_agent_message":"fixed"`))
	assert.Equal(t, []string{"fix it"}, got.texts(domain.RoleUser))
	d := got.Digests[0]
	assert.Equal(t, []any{2, 10, 1, "m", "fixed"}, []any{d.ModelSteps, d.OutputTokens, d.ToolErrors, d.Model, d.FinalAnswer})
}
