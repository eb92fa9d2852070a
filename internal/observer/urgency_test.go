package observer

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/correction/correctiontest"
)

func exchange(message, answer string) batch {
	var b batch
	b.Events = []domain.Event{
		{Role: domain.RoleUser, Kind: domain.EventText, Text: message},
		{Role: domain.RoleAssistant, Kind: domain.EventText, Text: answer},
	}
	return b
}

func TestOnlyAPlainStatementIsWorthACall(t *testing.T) {
	for _, message := range []string{
		"from now on use pnpm", "Looks good. Always run the linter before you commit", "no, never push to main", "- please always add a test",
		"I prefer tabs. Can you fix the file?", "We’ve decided to queue on NATS", "let's go with Postgres, the team knows it", "we use pnpm, not npm",
		"we moved staging to eu-west-1", "FYI the API listens on 4100", "以后都用 pnpm", "我们决定用 NATS",
		"no, use pnpm instead of npm", "Don't use default exports", "make sure to always sign commits", "Our staging database runs on port 5433", "不要用 npm",
	} {
		assert.True(t, exchange(message, "Done.").promising(), message)
	}
	for _, message := range []string{
		"can we add a footer?", "show me our routes", "I don't see the button, where is it?", "switch to the main branch", "use the search to find TODOs",
		"never mind", "the spinner never stops", "it builds, never finishes", "have we decided on a queue?", "why is it that we always retry",
		"the button is blue", "把按钮改成蓝色", "我们继续", "以后都用 pnpm 吗",
	} {
		assert.False(t, exchange(message, "Nothing, because all tests pass.").promising(), message)
	}
	assert.True(t, exchange("why does it fail?", "The root cause is the local time zone.").promising())
}

func TestFewOrdinaryTurnsAreWorthACall(t *testing.T) {
	examples, calls := correctiontest.Examples(t, "*"), 0
	for _, e := range examples {
		if exchange(e.Message, e.Answer).promising() {
			calls++
		}
	}
	t.Logf("%d of %d turns", calls, len(examples))
	require.Greater(t, len(examples), 5000)
	require.Less(t, calls, len(examples)/100)
}
