// Package embedtest gives tests the real embedding model, which `make model` downloads.
package embedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/embed"
)

// Folder returns the folder of a pulled model, and skips the test if there is none.
func Folder(t *testing.T) string {
	t.Helper()
	_, file, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(file), "..", "..", "..", ".cache", "embedding", "model")
	if _, err := os.Stat(embed.File(dir)); err != nil {
		t.Skip("the embedding model is not installed; `make model` downloads it")
	}
	return dir
}

// Model loads the model in Folder.
func Model(t *testing.T) *embed.Model {
	t.Helper()
	model, err := embed.Load(Folder(t))
	require.NoError(t, err)
	return model
}
