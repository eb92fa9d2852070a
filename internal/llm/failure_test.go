package llm_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/test/scripted"
)

// The replies are written after providers' documentation, not recorded from them.
func TestEachReplyHasItsClass(t *testing.T) {
	fixtures, err := os.ReadFile("testdata/replies.jsonl")
	require.NoError(t, err)
	f := newFixture(t)
	for i, line := range strings.Split(strings.TrimSpace(string(fixtures)), "\n") {
		var tt struct {
			Name, Class, Text string
			Status            int
			JSON              json.RawMessage
			RetryAfter        string `json:"retry_after"`
			Wait              config.Duration
		}
		require.NoError(t, json.Unmarshal([]byte(line), &tt))
		f.Reset()
		_, err := f.complete(scripted.Reply{Status: tt.Status, Body: tt.Text + string(tt.JSON), Header: http.Header{"Retry-After": {tt.RetryAfter}}})

		assert.Equal(t, tt.Class, class(err), tt.Name)
		assert.EqualValues(t, tt.Class, f.runs()[i].Outcome, tt.Name)
		require.Len(t, f.model.Requests(), i+1, "%s: retries are the queue's", tt.Name)
		if hold := (*domain.HoldError)(nil); tt.Wait.Duration > 0 && assert.ErrorAs(t, err, &hold) {
			assert.Equal(t, tt.Wait.Duration, hold.After, tt.Name)
		}
	}
}

func TestTheProvidersWordsAreOnlyForTheUserWhoAsks(t *testing.T) {
	f := newFixture(t, func(cfg *config.LLM) { cfg.APIKey = "hunter2" })
	_, err := f.complete(scripted.Fail(401, "key hunter2 is\x1b[2J\nrevoked"))
	assert.NotContains(t, err.Error(), "revoked")
	assert.Equal(t, "bad_key: HTTP 401: key [key] is [2J revoked", llm.Explain(err))
}

func TestCallsStopWhileTheUserIsNeeded(t *testing.T) {
	f := newFixture(t)
	f.model.Always(scripted.Fail(401, "no"))
	for range 3 {
		_, err := f.complete()
		assert.Equal(t, "bad_key", class(err))
	}
	assert.Equal(t, "bad_key", class(f.Ready()))
	assert.Len(t, f.model.Requests(), 1)

	f.Reset()
	_, err := f.complete()
	assert.Equal(t, "bad_key", class(err))
	assert.Len(t, f.model.Requests(), 2)

	f.model.Reset()
	require.NoError(t, f.Probe(t.Context(), domain.Self), "the user's own call goes through")
	assert.NoError(t, f.Ready())
}

func TestAnUnusableSettingGetsAMessageAndNoRequest(t *testing.T) {
	for want, change := range map[string]func(*config.LLM){
		"no_model: no base URL":        func(cfg *config.LLM) { cfg.BaseURL, cfg.APIKey = "", "key" },
		"no_model: an endpoint is set": func(cfg *config.LLM) { cfg.Model = "" },
		"bad_endpoint: llm.base_url":   func(cfg *config.LLM) { cfg.BaseURL = strings.TrimPrefix(cfg.BaseURL, "http://") },
		"bad_endpoint: llm.extra_body": func(cfg *config.LLM) { cfg.ExtraBody = "[]" },
		"bad_key: read llm.api_key":    func(cfg *config.LLM) { cfg.APIKeyFile = filepath.Join(t.TempDir(), "missing") },
		"bad_key: the key must be":     func(cfg *config.LLM) { cfg.APIKey = "two\nlines" },
		"bad_endpoint: run llm.command": func(cfg *config.LLM) {
			cfg.Backend, cfg.Command = config.BackendClaude, filepath.Join(t.TempDir(), "missing")
		},
	} {
		f := newFixture(t, change)
		_, err := f.complete()
		assert.Contains(t, llm.Explain(err), want)
		assert.Empty(t, f.model.Requests())
	}
}

func TestFailuresBelowHTTP(t *testing.T) {
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	_, err := newFixture(t, func(cfg *config.LLM) { cfg.BaseURL = untrusted.URL }).complete()
	assert.Equal(t, "bad_endpoint", class(err))

	slow := newFixture(t, func(cfg *config.LLM) { cfg.Timeout.Duration = 50 * time.Millisecond })
	_, err = slow.complete(scripted.Say("late").After(time.Hour))
	assert.Equal(t, "turn_failed", class(err))

	down := newFixture(t)
	down.model.Close()
	_, err = down.complete()
	assert.Equal(t, "turn_failed", class(err))
	assert.Zero(t, down.runs()[0].Tokens)
}

func TestARedirectIsNotFollowed(t *testing.T) {
	f, elsewhere := newFixture(t), scripted.New(t)
	_, err := f.complete(scripted.Reply{Status: http.StatusTemporaryRedirect, Header: http.Header{"Location": {elsewhere.URL + "/chat/completions"}}})
	assert.Equal(t, "bad_endpoint", class(err))
	assert.Empty(t, elsewhere.Requests())
}

func TestAReplyOverTheLimitIsRefusedByName(t *testing.T) {
	_, err := newFixture(t).complete(scripted.Say(strings.Repeat("x", llm.MaxReplyBytes)))
	assert.Equal(t, "turn_failed", class(err))
	assert.ErrorContains(t, err, "8 MiB")

	_, err = newFixture(t).complete(raw(http.StatusOK, `{"choices":[{"message":{"tool_calls":[`+strings.Repeat("{},", 1000)+`{}]}}]}`))
	assert.ErrorContains(t, err, "1000 tool calls")
}

func TestARunawayReplyWithoutUsageCountsAsTheOutputCap(t *testing.T) {
	f := newFixture(t)
	_, err := f.complete(scripted.Reply{Text: strings.Repeat("x", 1<<20), NoUsage: true})
	require.NoError(t, err)
	assert.Equal(t, request().Tokens()+config.Default().LLM.OutputTokens, f.runs()[0].Tokens)
}

func TestSilentTruncationIsOverflow(t *testing.T) {
	f := newFixture(t)
	long := request()
	long.Prompt = strings.Repeat("word ", 10_000)
	counted := func(tokens int) (llm.Reply, error) {
		f.model.Next(scripted.Reply{Text: "hi", InputTokens: tokens})
		return f.Complete(t.Context(), long)
	}
	_, err := counted(4096)
	require.ErrorIs(t, err, llm.ErrTooLarge)
	_, err = counted(1)
	require.NoError(t, err, "a count that fills no context is only a wrong count")

	first, err := counted(10_000)
	require.NoError(t, err)
	long.Rounds = []llm.Round{{Reply: first, Note: "go on"}}
	_, err = counted(1500)
	require.ErrorIs(t, err, llm.ErrTooLarge, "the count fell within the turn")

	long.Prompt = strings.Repeat("word ", 100_000)
	_, err = f.Complete(t.Context(), long)
	require.ErrorIs(t, err, llm.ErrTooLarge)
	assert.Len(t, f.model.Requests(), 4, "what cannot fit is not sent")
}
