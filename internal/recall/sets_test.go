package recall

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

// project is an invented one, with model-written cards and prompts.
type project struct {
	cards   []domain.Card
	prompts []prompt
}

type prompt struct {
	Prompt, Kind string
	// Relevant holds the id of the card that the prompt needs, if any.
	Relevant []string
}

func (p prompt) needsCard() bool { return len(p.Relevant) > 0 }

// readProjects reads each folder that pattern matches.
func readProjects(t *testing.T, pattern string) []project {
	t.Helper()
	folders, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	var projects []project
	for _, folder := range folders {
		p := project{prompts: readLines[prompt](t, filepath.Join(folder, "prompts.jsonl"))}
		for _, line := range readLines[struct {
			domain.Card
			Quote string
		}](t, filepath.Join(folder, "cards.jsonl")) {
			line.Quotes = []domain.Quote{{Text: line.Quote}}
			p.cards = append(p.cards, line.Card)
		}
		projects = append(projects, p)
	}
	return projects
}

func readText(t *testing.T, path string) []string {
	t.Helper()
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.Split(strings.TrimSpace(string(file)), "\n")
}

func readLines[T any](t *testing.T, path string) []T {
	t.Helper()
	var all []T
	for _, line := range readText(t, path) {
		var value T
		require.NoError(t, json.Unmarshal([]byte(line), &value), path)
		all = append(all, value)
	}
	return all
}
