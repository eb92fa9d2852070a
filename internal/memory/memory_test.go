package memory_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/memory"
)

func TestParseDate(t *testing.T) {
	for _, text := range []string{
		"2026-11-23", "2026/11/23", "23/11/2026", "11/23/2026", "23.11.2026", "Nov 23, 2026", "23 November 2026", "2026-11-23T00:00:00Z", "2026年11月23日",
		"23-11-2026", "11-23-2026", "23. 11. 2026", "2026.11.23", "23.11.2026 10:00:00.5", "Monday, 23 November 2026", "Mon, 23 Nov 2026 10:00:00 GMT",
		"23rd of November 2026", "november 23rd, 2026", "Nov. 23, 2026", "23-Nov-2026", "20261123", "2026-11-23t10:00:00.123z", "11/23/26",
	} {
		got, err := memory.ParseDate(text, time.UTC)
		require.NoError(t, err, text)
		require.Equal(t, "2026-11-23", got.Format(time.DateOnly), text)
	}
	for _, text := range []string{"", "soon", "3/4/2026", "03.04.2026", "2026-13-45", "1.5", "03-04-2026", "2026-02-30", "9999-12-31"} {
		_, err := memory.ParseDate(text, time.UTC)
		require.Error(t, err, text)
	}
}

func TestParseDate_ADayWhoseMidnightWasSkipped(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	require.NoError(t, err)
	for text, want := range map[string]string{"2026-09-06": "2026-09-06 01:00:00", "2026-09-05 23:00": "2026-09-05 23:00:00"} {
		got, err := memory.ParseDate(text, santiago)
		require.NoError(t, err)
		require.Equal(t, want, got.Format(time.DateTime))
	}
	card := domain.Card{Fields: domain.Fields{ValidFrom: "2026-09-06"}}.Recorded(time.Now().In(santiago))
	require.Equal(t, "2026-09-06", card.ValidFrom.In(santiago).Format(time.DateOnly))
}

func TestParseAsOf_APeriodStandsForItsEnd(t *testing.T) {
	for text, want := range map[string]string{
		"Sept 3 2026": "2026-09-03", "2026-10-01": "2026-10-01", "2026": "2026-12-31", "2026年": "2026-12-31", "2026-10": "2026-10-31",
		"2024/2": "2024-02-29", "10/2026": "2026-10-31", "Sept. 2026": "2026-09-30", "october 2026": "2026-10-31", "2026年10月": "2026-10-31",
	} {
		at, err := memory.ParseAsOf(text)
		require.NoError(t, err, text)
		require.Equal(t, want+" 23:59:59", at.Format(time.DateTime), text)
	}
	at, err := memory.ParseAsOf("Yesterday")
	require.NoError(t, err)
	require.WithinRange(t, at, time.Now().Add(-26*time.Hour), time.Now())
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
	for want, sizes := range map[string]config.Memory{
		"⚠ [tool] [tool] [tool] replaced replaced replaced related": config.Default().Memory,
		"[tool] [tool] replaced": {WhisperQuotes: 2, QuoteChars: 50, AsideChars: 40, ShownVersions: 1},
	} {
		var kinds []string
		for _, line := range strings.Split(entry.Brief(sizes), "\n  ")[1:] {
			kinds = append(kinds, strings.Fields(line)[0])
			require.LessOrEqual(t, utf8.RuneCountInString(line), len("[tool] ''")+sizes.QuoteChars)
		}
		require.Equal(t, want, strings.Join(kinds, " "))
	}
}
