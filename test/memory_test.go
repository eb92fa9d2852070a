package test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

func TestWithoutAModel_RememberThatIsWhisperedAndTheRestWaits(t *testing.T) {
	const words = "Remember that staging deploys go through the blue pipeline"
	l := harness.New(t)
	first := l.Conversation()
	first.Start("startup")
	first.Turn(words, "Noted.")
	require.Contains(t, l.Run("wait"), "no model is configured")

	const question = "how do staging deploys work with the pipeline?"
	require.Empty(t, first.Prompt(question), "the conversation that said it knows it")
	next := l.Conversation()
	require.Contains(t, next.Prompt(question), "[user] “"+words+"”")
	require.Empty(t, next.Prompt(question), "it was whispered already")
	next.Start("compact")
	require.Contains(t, next.Prompt(question), words)

	namesake := l.In(l.Repository("other/shop", "git@example.com:rival/shop.git"))
	require.Empty(t, namesake.Conversation().Prompt(question))
	clone := l.In(l.Repository("clone", "https://me:secret@example.com/acme/shop"))
	require.Contains(t, clone.Conversation().Prompt(question), words)
}
