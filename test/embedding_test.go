package test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/embed/embedtest"
	"github.com/tacit-memory/tacit/test/harness"
)

func TestARunningDaemonTakesUpAPulledModel(t *testing.T) {
	t.Parallel()
	folder, l := embedtest.Folder(t), harness.New(t)
	const fact, byMeaning = "Only doctors may change a patient's prescriptions", "physician medication"
	l.Run("remember", fact)
	require.NotContains(t, l.Run("search", byMeaning), fact)

	l.Run("model", "pull", folder)
	require.Contains(t, l.Run("search", byMeaning), fact)
	harness.Await(t, "a whisper by meaning", func() bool {
		return l.Conversation().Prompt("allow the receptionist to edit which medicines someone takes") != ""
	})
	require.Empty(t, l.Conversation().Prompt("what is the capital of Peru?"))

	refused := l.Try("model", "pull", t.TempDir())
	require.Equal(t, 1, refused.Status)
	require.Contains(t, refused.Stderr, "model.safetensors")
	require.Contains(t, l.Run("search", byMeaning), fact, "a failed pull leaves the model as it was")

	require.NoError(t, os.Truncate(embed.File(filepath.Join(l.Home, "model")), 1000))
	require.Contains(t, l.Try("model").Stderr, "is damaged")
	require.Contains(t, l.Run("search", "prescriptions"), fact, "words still find it")

	require.Contains(t, l.Run("model", "remove"), "found by their words.")
	require.NotContains(t, l.Run("search", byMeaning), fact)
}
