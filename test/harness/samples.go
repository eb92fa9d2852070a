package harness

import (
	"bytes"
	"os"
	"path/filepath"

	"github.com/stretchr/testify/require"
)

// Samples places the demo's transcripts as if they had been recorded in the laptop's project, and returns the way to them from there.
func (l *Laptop) Samples() string {
	paths, err := filepath.Glob(filepath.Join(Root(), "test", "demo", "samples", "*.jsonl"))
	require.NoError(l.T, err)
	for _, path := range paths {
		sample, err := os.ReadFile(path)
		require.NoError(l.T, err)
		l.Write(filepath.Join("samples", filepath.Base(path)), string(bytes.ReplaceAll(sample, []byte("/home/dev/shop"), []byte(filepath.ToSlash(l.Dir)))))
	}
	return filepath.Join("..", "samples")
}
