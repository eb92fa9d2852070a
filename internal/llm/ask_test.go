package llm_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/test/scripted"
)

type noted struct{ Text string }

func (n noted) Validate() error {
	if n.Text == "" {
		return errors.New("text is empty")
	}
	return nil
}

func TestAsk(t *testing.T) {
	good := scripted.Call("note", `{"text": "hi"}`)
	for name, tt := range map[string]struct {
		answers []scripted.Answer
		err     error
	}{
		"a call":                 {answers: []scripted.Answer{good}},
		"JSON in prose":          {answers: []scripted.Answer{scripted.Say("<think>{hm}</think>Here:\n```json\n{\"text\": \"hi\"}\n```")}},
		"a call written as text": {answers: []scripted.Answer{scripted.Say(`{"name": "note", "arguments": {"text": "hi"}}`)}},
		"broken JSON, repaired":  {answers: []scripted.Answer{scripted.Call("note", `{"text`), good}},
		"prose, repaired":        {answers: []scripted.Answer{scripted.Say("hello"), good}},
		"a key missing":          {answers: []scripted.Answer{scripted.Call("note", `{}`), good}},
		"a wrong type":           {answers: []scripted.Answer{scripted.Call("note", `{"text": 1}`), good}},
		"one repair and no more": {[]scripted.Answer{scripted.Call("note", `{"text": ""}`), scripted.Say("null")}, llm.ErrInvalidAnswer},
	} {
		f := newFixture(t)
		f.model.Next(tt.answers...)
		answer, runID, err := llm.Ask[noted](t.Context(), f, llm.Question{Caller: caller, Prompt: "Hello.", Answer: note})
		require.ErrorIs(t, err, tt.err, name)
		assert.Equal(t, tt.err == nil, answer.Text == "hi", name)
		require.Len(t, f.runs(), len(tt.answers), name)
		assert.Equal(t, f.runs()[len(tt.answers)-1].ID, runID, name)
		assert.Contains(t, f.lastBody(), `"reasoning_effort":"low"`, name)
	}
}
