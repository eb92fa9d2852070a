package test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

const cleanCards = `{"id":"a","bucket":"workflow_habit","title":"Lint first","fields":{"trigger":"before a commit"},"quote":"lint first","date":"2026-11-23","global":true}
{"id":"b","bucket":"gotcha","title":"Clock in UTC","body":"Only at night.","fields":{"symptom":"fails at 23:00","fix":"TZ=UTC"},"quote":"设置 TZ=UTC <b>@home</b>","date":"2026-11-23","links":[{"card":"a","relation":"relates_to"}]}
`

func TestExport_ImportsWholeIntoAnEmptyHome(t *testing.T) {
	t.Parallel()
	from, to := harness.New(t), harness.New(t)
	from.Run("import", from.Write("cards.jsonl", cleanCards))
	require.Contains(t, from.Run("correct", "b", "Run the clock in UTC", "--field", "fix=export TZ=UTC"), "“Run the clock in UTC ↵ fix: export TZ=UTC”")
	for range 2 {
		from.Conversation().Turn("remember that the canary region is eu-north", "Noted.")
	}
	from.Run("wait")
	exported := from.Run("export")
	require.Equal(t, 4, strings.Count(exported, "\n"))
	require.Contains(t, exported, `"reinforced":1`)

	file := to.Write("export.jsonl", exported)
	require.Contains(t, to.Run("import", file), "Imported 4 cards")
	require.Equal(t, exported, to.Run("export"))
	require.Contains(t, to.Run("import", file), "Imported 0 cards; 4 already known")

	other := to.In(to.Repository("blog", "git@example.com:acme/blog.git"))
	other.Run("import", file)
	require.Contains(t, other.Run("search", "clock"), ", v2, ")
	require.Equal(t, exported, to.Run("export"), "the first project keeps its cards")

	markdown := to.Run("export", "--format", "markdown")
	require.Contains(t, markdown, "## Gotchas\n\n- **Run the clock in UTC**")
	require.NotContains(t, markdown, "Only at night")
	require.Equal(t, markdown, harness.JSON[struct{ Markdown string }](to, "export", "--format", "markdown")[0].Markdown+"\n")
}

func TestImport_ReadsAFileAsPeopleSaveIt(t *testing.T) {
	t.Parallel()
	clean, saved := harness.New(t), harness.New(t)
	clean.Run("import", clean.Write("cards.jsonl", cleanCards))
	text := "\ufeff\r\n" + strings.NewReplacer("\n", "\r\n\r\n", "workflow_habit", "Workflow Habit", "gotcha", "GOTCHA", "2026-11-23", "23/11/2026").Replace(cleanCards)
	saved.Run("import", saved.Write("cards.jsonl", text))
	require.Equal(t, clean.Run("export"), saved.Run("export"))

	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanCards)
	require.NoError(t, err)
	require.Contains(t, saved.Run("import", saved.Write("cards.jsonl", wide)), "0 cards; 2 already known")
}

func TestImport_ABadLineIsNamedAndNothingIsImported(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	for line, want := range map[string]string{
		`{"bucket":"gossip"}`: "unknown_bucket",
		`{"bucket":"decision","title":"T","fields":{"rationale":"n/a"},"quote":"q"}`:                 "missing_field",
		`{"bucket":"decision","title":"T","fields":{"rationale":"r"}}`:                               "no_evidence",
		`{"bucket":"decision","title":"T","fields":{"rationale":"r"},"quote":"q","date":"1/2/2026"}`: "could be 2026-02-01 or 2026-01-02",
		`{"id":"a","bucket":"decision","title":"T","fields":{"rationale":"r"},"quote":"q"}`:          "on line 1 too",
		`{"bucket":"decision","title":"T","fields":{"rationale":"r"},"quote":"q","global":true}`:     "can be global",
		`{"bucket":"decision","title":7}`:                                                            "title cannot be a JSON number",
		`{"bucket":`:                                                                                 "not one JSON object",
		`[{"bucket":"decision"}]`:                                                                    "one object a line",
		"{\x00}\x00":                                                                                 "not UTF-8",
	} {
		result := l.Try("import", l.Write("cards.jsonl", cleanCards+"\n"+line))
		require.Equal(t, 1, result.Status)
		require.Contains(t, result.Stderr, "line 4: ")
		require.Contains(t, result.Stderr, want)
	}
	require.Empty(t, l.Run("export"))
}

func TestImport_MarkdownQuotesFileAndLine(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	rules := l.Write("shop/CLAUDE.md", "\ufeff# Shop\r\n\r\nRules:\r\n\r\n- Use pnpm, never npm\r\n- Tests run in UTC\r\n  - also in CI\r\n\r\n"+
		"<private>\r\n\r\nthe mascot\r\n</private>\r\n\r\nBuild with:\r\n\r\n```sh\r\nmake all\r\n```\r\n")
	notes := l.Write(".claude/projects/shop/memory/ports.md", "---\nname: ports\n---\n\nThe admin app listens on 4100.\n")
	l.Write(".claude/projects/shop/memory/MEMORY.md", "- [Ports](ports.md) — where things listen\n")
	l.Run("import", rules)
	l.Run("import", filepath.Dir(notes))
	require.Contains(t, l.Run("import", rules), "Imported 0 cards")

	var got []domain.Quote
	for _, card := range harness.JSON[domain.Card](l, "export") {
		got = append(got, domain.Quote{Role: card.Quotes[0].Role, Text: card.Quotes[0].Text, File: card.Quotes[0].File, Line: card.Quotes[0].Line})
	}
	require.Equal(t, []domain.Quote{
		{Role: domain.RoleUser, Text: "Use pnpm, never npm", File: rules, Line: 5},
		{Role: domain.RoleUser, Text: "Tests run in UTC\n  - also in CI", File: rules, Line: 6},
		{Role: domain.RoleUser, Text: "Build with:\n\n```sh\nmake all", File: rules, Line: 14},
		{Role: domain.RoleAssistant, Text: "The admin app listens on 4100.", File: notes, Line: 5},
	}, got)

	section := l.Run("export", "--format", "markdown")
	require.NotContains(t, section, l.HOME)
	require.Contains(t, l.Run("import", l.Write("shop/AGENTS.md", "Sign commits.\n\n"+section)), "Imported 1 card; 4 already known")
}

func TestImport_AMarkdownExportComesBackAsCardsInAnotherProject(t *testing.T) {
	t.Parallel()
	from, to := harness.New(t), harness.New(t)
	from.Run("import", from.Write("cards.jsonl", cleanCards))
	from.Run("remember", "mail <ops@example.com> about `a@b` and **nothing** else")
	section := from.Run("export", "--format", "markdown")
	to.Run("import", to.Write("AGENTS.md", section))

	gists := func(l *harness.Laptop) (all []domain.Card) {
		for _, c := range harness.JSON[domain.Card](l, "export") {
			day, _ := domain.LocalDay(c.ValidFrom, time.Local)
			all = append(all, domain.Card{Bucket: c.Bucket, Title: c.Title, Body: c.Body, Fields: c.Fields, ValidFrom: day})
		}
		return all
	}
	require.ElementsMatch(t, gists(from), gists(to))
	speakerless := func(section string) []string { return regexp.MustCompile(`\n|- \[.*\] “`).Split(section, -1) }
	require.ElementsMatch(t, speakerless(section), speakerless(to.Run("export", "--format", "markdown")), "exported again, no item quotes an item")

	formatted, third := strings.NewReplacer("\n- ", "\n\n* ", "\n  - ", "  \n\n    + ").Replace(section), harness.New(t)
	third.Run("import", third.Write("AGENTS.md", formatted))
	require.ElementsMatch(t, gists(from), gists(third), "other bullets and blank lines change nothing")
	require.Contains(t, from.Run("import", from.Write("AGENTS.md", formatted)), "Imported 0 cards")

	to.Run("import", to.Write("CLAUDE.md", "**Style** rules:\n\n- **Never** use `a**b**` in src/**/gen/**/*.go"))
	require.Contains(t, to.Run("search", "gen"), ": Style rules: Never use `a**b**` in src/**/gen/**/*.go\n")
}

func TestCommands_SayWhenAnUnclosedPrivateTagCutsText(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	const words = "we wrap secrets in the <private> tag, says the quokkazebra"
	for where, args := range map[string][]string{
		"this command":        {"remember", words},
		"line 3 of CLAUDE.md": {"import", l.Write("CLAUDE.md", "- use pnpm\n\n"+words)},
		"line 1":              {"import", l.Write("cards.jsonl", `{"bucket":"decision","title":"T","fields":{"rationale":"r"},"quote":"`+words+`"}`)},
	} {
		result := l.Try(args...)
		require.Zero(t, result.Status)
		require.Contains(t, result.Stderr, "The <private> in "+where+" is never closed")
	}
	require.Empty(t, l.FilesHolding("quokkazebra"))
	require.Empty(t, l.Try("remember", "the `<private>` tag hides <private>this</private>").Stderr)
}

func TestCommands_StoredTextCannotDriveTheTerminalOrHideFromTheUser(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	const words = "banner \x1b]0;owned\a\u009b2J\u202e\U000E0041"
	printed := l.Run("remember", words) + l.Run("search", "banner") + l.Run("search", "banner", "--json") + l.Run("export") + l.Run("export", "--format", "md")
	told, _ := l.MCP(t.Context()).Call("search", "query", "banner")
	require.Contains(t, told, "owned")
	require.False(t, strings.ContainsAny(printed+told, "\x1b\a\u009b\u202e\U000E0041"), "%q", printed+told)
	require.Equal(t, words, harness.JSON[domain.Card](l, "export")[0].Title)
}

func TestExport_FailsWhenItCannotBeWritten(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	readOnly, err := os.Open(l.Write("AGENTS.md", ""))
	require.NoError(t, err)
	defer readOnly.Close()
	cmd := l.Command("tacit", "export", "--format", "markdown")
	cmd.Stdout = readOnly
	require.ErrorContains(t, cmd.Run(), "exit status 1")
}

func TestCorrect_TakesAFieldAsItIsTypedAndKeepsTheRest(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("import", l.Write("cards.jsonl", cleanCards))
	const fix = `run with TZ=UTC, then say "done"`
	card := harness.JSON[domain.Card](l, "correct", "b", "--field", "Fix="+fix)[0]
	require.Equal(t, []string{"Clock in UTC", "Only at night.", "fails at 23:00", fix}, []string{card.Title, card.Body, card.Fields.Symptom, card.Fields.Fix})

	fact := harness.JSON[domain.Card](l, "remember", "the canary region is eu-north")[0]
	require.Contains(t, l.Run("correct", fact.ID, "--field", "valid_from=3 Nov 2026"), "v2, 2026-11-03")
}
