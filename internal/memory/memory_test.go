package memory_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
)

func TestParseDate(t *testing.T) {
	for _, text := range []string{"2026-11-23", "2026/11/23", "23/11/2026", "11/23/2026", "23.11.2026", "Nov 23, 2026", "23 November 2026", "2026-11-23T00:00:00Z", "2026年11月23日"} {
		got, err := memory.ParseDate(text, time.UTC)
		require.NoError(t, err, text)
		require.Equal(t, "2026-11-23", got.Format(time.DateOnly), text)
	}
	for _, text := range []string{"", "soon", "3/4/2026", "03.04.2026", "2026-13-45", "1.5"} {
		_, err := memory.ParseDate(text, time.UTC)
		require.Error(t, err, text)
	}
}

func TestFiles_Missing(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(root, "apps", "web"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(root, "apps", "web", "cart.js"), nil, 0o600))
	for title, want := range map[string]string{
		"see apps/web/cart.js:12, or web/cart.js, or `cart.js`.":                    "",
		"Node.js, v1.2, example.com/a.go, https://x.io/a.js, ~/a.toml, /etc/a.conf": "",
		"match *.go, ../up.go and and/or":                                           "",
		"run ./scripts/deploy.sh (not scripts/deploy.sh), 配置在config.yaml里":          "scripts/deploy.sh config.yaml",
	} {
		require.Equal(t, want, strings.Join(new(memory.Files).Missing(root, domain.Card{Title: title}), " "), title)
	}
	require.Empty(t, new(memory.Files).Missing(root, domain.Card{Fields: domain.Fields{Symptom: "cannot find gone.js"}}))
}

func TestEntry_BriefIsBounded(t *testing.T) {
	long := domain.Card{Title: strings.Repeat("题", 200), Quotes: []domain.Quote{{Role: domain.RoleTool, Text: strings.Repeat("字\n", 5000)}}}
	entry := memory.Entry{Card: long}
	for range 6 {
		entry.Quotes = append(entry.Quotes, long.Quotes...)
		entry.Replaced = append(entry.Replaced, long)
		entry.Linked = append(entry.Linked, memory.Linked{Relation: domain.RelatesTo, Card: long})
	}
	entry.Linked = append(entry.Linked, memory.Linked{Relation: domain.Contradicts, Card: long})
	var kinds []string
	for _, line := range strings.Split(entry.Brief(), "\n  ")[1:] {
		kinds = append(kinds, strings.Fields(line)[0])
		require.LessOrEqual(t, utf8.RuneCountInString(line), len("[tool] ''")+600)
	}
	require.Equal(t, "⚠ [tool] [tool] [tool] replaced replaced replaced related", strings.Join(kinds, " "))
}

func FuzzReadJSONL(f *testing.F) {
	f.Add([]byte(`{"bucket":"Decision","title":"t","fields":{"rationale":"r","valid_from":"1 May 2026"},"quote":"q","date":"2026-01-02"}`))
	f.Fuzz(func(t *testing.T, input []byte) {
		drafts, err := memory.ReadJSONL(bytes.NewReader(input))
		if err != nil {
			require.Contains(t, err.Error(), "line ")
		}
		for _, draft := range drafts {
			require.Contains(t, domain.Buckets(), draft.Card.Bucket)
		}
	})
}

func FuzzReadMarkdown(f *testing.F) {
	f.Add([]byte("# A\n\ntext:\n\n```\ncode\n```\n\n- one\n  - two\n\n> three\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		path := filepath.Join(t.TempDir(), "AGENTS.md")
		require.NoError(t, os.WriteFile(path, input, 0o600))
		drafts, _ := memory.Service{Scrub: strings.Clone}.ReadPath(path)
		for _, draft := range drafts {
			require.NoError(t, draft.Card.Validate())
		}
	})
}
