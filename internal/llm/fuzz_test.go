package llm

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

func twoTools() Request {
	return Request{Tools: []Tool{{Name: "note", Parameters: Object(Required("text", String("")))}, {Name: "search", Parameters: Object()}}}
}

// requireUsable checks what every back end owes its callers, and returns the request that would follow.
func requireUsable(t *testing.T, reply Reply, err error) Request {
	if used := reply.usage; used != nil {
		require.GreaterOrEqual(t, min(used.Input, used.Output, used.Cached, used.Input-used.Cached), 0)
	}
	_, unfit := json.Marshal(reply.cost)
	require.NoError(t, unfit)
	next := twoTools()
	if err != nil {
		_, held := errors.AsType[*domain.HoldError](err)
		require.True(t, held || errors.Is(err, ErrTooLarge) || errors.Is(err, ErrRefused), "unclassed: %v", err)
		require.NotContains(t, Explain(err), "\x1b")
		return next
	}
	_, _ = decode[struct{ Text string }](reply, next.Tools[0]) // it must only not panic
	next.Rounds = []Round{{Reply: reply, Results: slices.Repeat([]string{"done"}, len(reply.Calls))}}
	return next
}

func FuzzEndpointReply(f *testing.F) {
	f.Add(200, `{"choices":[{"finish_reason":"stop","message":{"content":null,"tool_calls":[{"id":"a","function":{"name":"note","arguments":"{\"text\":\"x\"}"}},{"id":"a","function":{"arguments":{}}}]}}],"usage":{"prompt_tokens":5,"total_tokens":9,"prompt_tokens_details":{"cached_tokens":2}}}`)
	f.Add(200, `{"choices":[{"message":{"content":[{"type":"text","text":"<think>x</think>{\"name\":\"note\",\"parameters\":{}}"}]}}]}`)
	f.Add(429, `[{"error":{"code":429,"message":"PerDay \u001b","details":[{"retryDelay":"3s"}]}}]`)
	f.Fuzz(func(t *testing.T, status int, body string) {
		reply, err := parseReply(twoTools(), []byte(body))
		if status != http.StatusOK || holdsError([]byte(body)) {
			reply, err = Reply{}, parseFailure(status, nil, []byte(body)).err()
		}
		next := gjson.ParseBytes(new(endpoint).body(requireUsable(t, reply, err), dialect{}))
		ids := map[string]bool{"": true}
		for _, call := range next.Get("messages.2.tool_calls").Array() {
			require.False(t, ids[call.Get("id").Str], "each call has an id of its own")
			require.True(t, json.Valid([]byte(call.Get("function.arguments").Str)))
			ids[call.Get("id").Str] = true
		}
		require.Len(t, next.Get(`messages.#(role=="tool")#`).Array(), len(ids)-1, "each call is answered")
	})
}

func FuzzClaudeResult(f *testing.F) {
	f.Add(`{"structured_output":{"note":[{"text":"x"}],"search":{}},"total_cost_usd":1e999,"usage":{"input_tokens":-5,"cache_read_input_tokens":3}}`, false)
	f.Add(`[{"type":"result","result":"so: {\"name\":\"note\",\"arguments\":{}}"}]`, true)
	f.Add(`{"is_error":true,"result":"API Error: 429 usage limit reached"}`, true)
	f.Fuzz(func(t *testing.T, output string, early bool) {
		if json.Valid([]byte(output)) {
			reply, err := parseResult(twoTools(), gjson.Parse(output), early)
			require.True(t, strings.HasPrefix(claudePrompt(requireUsable(t, reply, err)), "Input:"))
		}
	})
}
