package llm_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestThePlainRequest(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "another program's")
	f := newFixture(t)
	_, err := f.complete()
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"model": "scripted", "max_tokens": 8000,
		"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hello <you>."}],
		"tools": [{"type": "function", "function": {"name": "note", "description": "Take a note.",
			"parameters": {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}}}]
	}`, f.lastBody())
	header := f.model.Requests()[0].Header
	assert.Empty(t, header.Get("Authorization"))
	assert.Regexp(t, "^tacit/.", header.Get("User-Agent"))
}

func TestSettingsAddToTheRequest(t *testing.T) {
	keyFile := filepath.Join(t.TempDir(), "key")
	f := newFixture(t, func(cfg *config.LLM) {
		cfg.BaseURL += "/chat/completions/"
		cfg.APIKeyFile, cfg.ReasoningEffort = keyFile, "high"
		cfg.Headers, cfg.ExtraBody = map[string]string{"anthropic-workspace-id": "w"}, `{"thinking": {"type": "disabled"}}`
	})
	for i, key := range []string{"first", "rotated"} {
		require.NoError(t, os.WriteFile(keyFile, []byte("\ufeff"+key+"\r\n\r\n"), 0o600))
		_, err := f.complete()
		require.NoError(t, err)
		assert.Equal(t, "Bearer "+key, f.model.Requests()[i].Header.Get("Authorization"))
	}
	assert.Equal(t, "w", f.model.Requests()[0].Header.Get("Anthropic-Workspace-Id"))
	assert.Equal(t, `["high","disabled"]`, gjson.Get(f.lastBody(), "[reasoning_effort,thinking.type]").Raw)
}

func TestTheRequestAdaptsOnceAndRemembers(t *testing.T) {
	for name, tt := range map[string]struct {
		refuses, message string
		lowEffort        bool
		requests         int
		want             string
	}{
		"only max_completion_tokens": {`"max_tokens"`, "Unsupported parameter: 'max_tokens'", false, 2, `{"max_completion_tokens":8000}`},
		"tools only without effort":  {`"low"`, "tools with reasoning_effort are not supported", true, 2, `{"max_tokens":8000,"reasoning_effort":"none"}`},
		"a model that cannot think":  {`"reasoning_effort"`, `"x" does not support thinking`, true, 3, `{"max_tokens":8000}`},
		"effort must be named":       {`"scripted","tools"`, "set reasoning_effort to 'none'", false, 2, `{"max_tokens":8000,"reasoning_effort":"none"}`},
	} {
		f := newFixture(t)
		f.model.When(func(r scripted.Request) bool { return strings.Contains(r.Body, tt.refuses) }, scripted.Fail(400, tt.message))
		req := request()
		req.LowEffort = tt.lowEffort
		for range 2 {
			_, err := f.Complete(t.Context(), req)
			require.NoError(t, err, name)
		}
		assert.Len(t, f.model.Requests(), tt.requests+1, name)
		assert.Equal(t, tt.want, gjson.Get(f.lastBody(), "{max_tokens,max_completion_tokens,reasoning_effort}").Raw, name)
	}

	f := newFixture(t)
	f.model.Always(scripted.Fail(400, "neither max_tokens nor reasoning_effort"))
	_, err := f.complete()
	assert.Equal(t, "bad_endpoint", class(err))
}

func TestAReplyIsReplayedWholeButMended(t *testing.T) {
	f := newFixture(t)
	reply, err := f.complete(raw(200, `{"choices": [{"finish_reason": "stop", "message": {
		"role": "assistant", "content": null, "reasoning_content": "", "reasoning_details": [{"data": "x"}], "tool_calls": [
			{"id": "", "type": "function", "function": {"name": "note", "arguments": ""}, "extra_content": {"google": {"thought_signature": "sig"}}},
			{"id": "a", "type": "function", "function": {"name": "note", "arguments": "{broken"}},
			{"id": "a", "type": "function", "function": {"name": "note", "arguments": {"text":"hi"}}}]}}]}`))
	require.NoError(t, err)
	require.Len(t, reply.Calls, 3)
	assert.Equal(t, []string{"{}", "{broken", `{"text":"hi"}`}, []string{reply.Calls[0].Arguments, reply.Calls[1].Arguments, reply.Calls[2].Arguments})

	req := request()
	req.Rounds = []llm.Round{{Reply: reply, Results: []string{"one", "two", "three"}}}
	_, err = f.Complete(t.Context(), req)
	require.NoError(t, err)
	replayed := gjson.Get(f.lastBody(), "messages.2")
	assert.Equal(t, `["","x","sig"]`, replayed.Get("[reasoning_content,reasoning_details.0.data,tool_calls.0.extra_content.google.thought_signature]").Raw)
	assert.Equal(t, `["{}","{}","{\"text\":\"hi\"}"]`, replayed.Get("tool_calls.#.function.arguments").Raw)
	ids := map[string]bool{"": true}
	for i, result := range f.model.Requests()[1].Messages[3:] {
		assert.Equal(t, replayed.Get("tool_calls.#.id").Array()[i].Str, result.ToolCallID)
		assert.Equal(t, req.Rounds[0].Results[i], result.Content)
		ids[result.ToolCallID] = true
	}
	assert.Len(t, ids, 4)
}

func TestEveryCallIsARun(t *testing.T) {
	f := newFixture(t, func(cfg *config.LLM) { cfg.InputPrice, cfg.CachedPrice, cfg.OutputPrice = 2, 1, 10 })
	for usage, want := range map[string]*domain.Usage{
		`{"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 500}}`:               {Input: 1000, Cached: 500, Output: 50},
		`{"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": null, "prompt_cache_hit_tokens": 500}`: {Input: 1000, Cached: 500, Output: 50},
		`{"prompt_tokens": 750, "completion_tokens": 5, "total_tokens": 800}`:                                             {Input: 750, Output: 50},
		`null`: nil,
	} {
		reply, err := f.complete(raw(200, `{"choices": [{"message": {"content": "hi"}}], "usage": `+usage+`}`))
		require.NoError(t, err)
		run, err := f.ledger.Run(t.Context(), reply.RunID)
		require.NoError(t, err)
		assert.Equal(t, want, run.Usage)
		assert.Equal(t, []string{"analyze", "background", "turn", "scripted"}, []string{string(run.Purpose), string(run.Demand), run.Subject, run.Model})
		if want == nil {
			assert.Nil(t, run.Cost)
			assert.Greater(t, run.Tokens, request().Tokens(), "the cap counts an estimate")
		} else {
			assert.InDelta(t, 0.002, *run.Cost, 1e-9)
			assert.Equal(t, want.Input+want.Output, run.Tokens)
		}
	}
}

func TestTheCapStopsBackgroundCalls(t *testing.T) {
	f := newFixture(t)
	_, err := f.complete(scripted.Reply{Text: "hi", InputTokens: 1_000_000})
	require.NoError(t, err)
	_, err = f.complete()
	assert.Equal(t, "budget_spent", class(err))
	assert.Len(t, f.model.Requests(), 1)
	assert.NoError(t, f.Probe(t.Context(), domain.Self))
}
