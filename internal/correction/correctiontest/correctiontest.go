// Package correctiontest gives tests the model-written follow-up messages that the correction detector is fitted on.
package correctiontest

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// Example is what a user typed after an agent's answer, and whether it is a correction.
type Example struct {
	Answer, Message string
	Corrects        bool
}

// Examples returns those of the sets whose names match a glob pattern.
func Examples(t testing.TB, pattern string) (examples []Example) {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	paths, err := filepath.Glob(filepath.Join(filepath.Dir(here), "..", "testdata", "examples", pattern+".tsv"))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		for line := range strings.Lines(string(file)) {
			fields := strings.Split(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), `\n`, "\n"), "\t")
			require.Len(t, fields, 3, path)
			examples = append(examples, Example{Corrects: fields[0] == "1", Answer: fields[1], Message: fields[2]})
		}
	}
	return examples
}
