package clients_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
)

// checkReading reads a transcript whole, and as it grows past each of stops, which must give the same.
func checkReading(t *testing.T, client agent.Client, content string, stops ...int) (whole reading) {
	var grown reading
	for _, n := range append(stops, len(content)) {
		grown.readContent(t, redacting(), client, content[:n])
	}
	whole.readContent(t, redacting(), client, content)
	require.Equal(t, whole.Events, grown.Events)
	require.Equal(t, whole.Digests, grown.Digests)
	require.Equal(t, [2]int{whole.Records, whole.Unreadable}, [2]int{grown.Records, grown.Unreadable})

	for text, limit := range whole.kept() {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") || utf8.RuneCountInString(text) > limit {
			t.Fatalf("%q is not text of at most %d characters", text, limit)
		}
	}
	for _, d := range whole.Digests {
		require.GreaterOrEqual(t, min(d.InputTokens, d.OutputTokens), 0)
		require.LessOrEqual(t, len(d.Calls), domain.MaxDigestCalls)
		require.True(t, d.StartedAt.Year() <= 9999 && d.EndedAt.Year() <= 9999)
	}
	return whole
}

// kept returns each text with the limit on its length.
func (r reading) kept() map[string]int {
	texts := map[string]int{}
	for _, text := range r.texts("") {
		texts[text] = domain.DefaultEventChars
	}
	for _, d := range r.Digests {
		for _, text := range slices.Concat([]string{d.Prompt, d.FinalAnswer, d.Reply, d.Correction}, d.MidTurnMessages, d.RejectionFeedback) {
			texts[text] = domain.MaxDigestChars
		}
		for _, call := range d.Calls {
			texts[call.Args] = domain.MaxDigestArgChars
		}
	}
	return texts
}

// sample is the shorter records of a recorded transcript.
type sample struct {
	client int // of clients.All
	lines  []string
}

func samples(f *testing.F) (all []sample) {
	for _, path := range transcripts(f) {
		client, err := clients.Recognise(path)
		require.NoError(f, err)
		lines := slices.DeleteFunc(strings.Split(load(f, path), "\n"), func(line string) bool { return len(line) > 2000 || !gjson.Valid(line) })
		if len(lines) > 0 {
			all = append(all, sample{slices.Index(clients.All(), client), lines})
		}
	}
	return all
}

// FuzzRead gives a reader any bytes.
func FuzzRead(f *testing.F) {
	for _, s := range samples(f) {
		for lines := range slices.Chunk(s.lines[:min(len(s.lines), 12)], 3) {
			f.Add(uint8(s.client), strings.Join(lines, "\n"), uint16(500))
		}
	}
	f.Add(uint8(0), user("a")+"\r\n?\r"+says("b"), uint16(len(user("a"))+1))
	f.Add(uint8(2), `{"sessionId":"s","messages":[{"type":"user","content":"a"},{"type":"gemini","content":"b"}]}`, uint16(60))
	f.Fuzz(func(t *testing.T, which uint8, content string, stop uint16) {
		client := clients.All()[int(which)%len(clients.All())]
		at := int(stop) % (len(content) + 1)
		if rewriter, ok := client.(agent.Rewriter); ok && rewriter.ListKey([]byte(content[:at])) != rewriter.ListKey([]byte(content)) {
			at = 0 // too little to tell its form
		}
		checkReading(t, client, content, at)
	})
}

// FuzzRecords changes the values and order of recorded records but keeps them JSON, which random bytes seldom are.
func FuzzRecords(f *testing.F) {
	const records, edits = 12, 8
	const secret, private = "ghp" + "_quokka0123456789abcdef", "< private>quokka</PRIVATE >"
	all := samples(f)
	for i := range all {
		f.Add(uint8(i), uint8(i%7), []byte{3, 0, 1, 2, 5, 1, 7, 9, 9, 2, 4, 4, 4, 3, 9, 10}, "<system-reminder>", "no, ")
	}
	f.Fuzz(func(t *testing.T, which, from uint8, script []byte, before, after string) {
		s := all[int(which)%len(all)]
		lines := s.lines[int(from)%len(s.lines):]
		lines = slices.Clone(lines[:min(len(lines), records)])
		text := quote(before + " " + secret + " " + private + after)
		values := []string{"null", `""`, "-1", "1e30", "9223372036854775807", "true", "[]", "{}", quote(before), text, "[null," + text + "]"}
		for step := range slices.Chunk(script[:min(len(script)/4, edits)*4], 4) {
			if i := int(step[0]) % len(lines); step[1]%4 == 0 {
				lines[i] = lines[int(step[2])%len(lines)]
			} else {
				lines[i] = withValue(lines[i], int(step[2]), values[int(step[3])%len(values)])
			}
		}
		content := strings.Join(lines, "\n")
		got := checkReading(t, clients.All()[s.client], content, len(content)/3, len(content)*2/3)
		require.Equal(t, len(lines), got.Records)
		for text := range got.kept() {
			require.True(t, !strings.Contains(text, "quokka") || strings.Contains(before+after, "quokka"), text)
		}
	})
}

// withValue replaces the nth value within a record, counting round.
func withValue(record string, n int, value string) string {
	var nodes []gjson.Result
	var walk func(gjson.Result)
	walk = func(parent gjson.Result) {
		for _, node := range parent.ForEach {
			if nodes = append(nodes, node); node.Type == gjson.JSON {
				walk(node)
			}
		}
	}
	if walk(gjson.Parse(record)); len(nodes) == 0 {
		return record
	}
	node := nodes[n%len(nodes)]
	return record[:node.Index] + value + record[node.Index+len(node.Raw):]
}

// FuzzParseHook holds each client's reading of a hook's input to what encoding/json makes of it.
func FuzzParseHook(f *testing.F) {
	paths, err := filepath.Glob("testdata/hooks/*/*.json")
	require.NoError(f, err)
	for _, path := range paths {
		f.Add([]byte(load(f, path)))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		var want agent.Hook
		plain := json.Unmarshal(payload, &want) == nil && utf8.Valid(payload) && !strings.Contains(string(payload), `\u`)
		for _, client := range clients.All() {
			hook, err := client.ParseHook(payload)
			if err != nil {
				continue
			}
			assert.True(t, utf8.ValidString(hook.Prompt+hook.SessionID) && !strings.Contains(hook.Prompt+hook.SessionID, "\x00"))
			assert.True(t, json.Valid(agent.Reply(hook, hook.Prompt+hook.Failure, "notice")))
			if plain {
				assert.Equal(t, [2]string{want.Transcript, want.Folder}, [2]string{hook.Transcript, hook.Folder})
			}
		}
	})
}
