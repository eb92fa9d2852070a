package memory_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func service(t testing.TB) memory.Service {
	return memory.Service{Ledger: repotest.SQLite(t), Scrub: redact.New().Text}
}

// decision is a line of an import, with more keys after the usual ones.
func decision(more string) string {
	return `{"bucket":"decision","title":"T","fields":{"rationale":"r"},"quote":"q",` + more + "}\n"
}

// importInto imports text into a new project, and returns that.
func importInto(t *testing.T, s memory.Service, text string) (domain.Scope, error) {
	scope := domain.Scope{PersonID: rand.Text(), ProjectID: rand.Text()}
	drafts, err := memory.ReadJSONL(strings.NewReader(text))
	if err == nil {
		_, err = s.Import(t.Context(), scope, drafts)
	}
	return scope, err
}

func TestImport_NamesWhatIsWrong(t *testing.T) {
	s := service(t)
	for text, want := range map[string]string{
		decision(`"origin":"banana"`):                                                 "line 1: origin is one of",
		decision(`"supersedes":"a\u0000b"`):                                           "line 1: an id is at most",
		decision(`"links":[{"card":"a","relation":"likes"}]`):                         "line 1: a link is relates_to or contradicts",
		decision(`"recorded_at":"today"`):                                             `line 1: "today" is not a time`,
		decision(`"recorded_at":"9999-12-31T23:00:00-05:00"`):                         "line 1: a time's year",
		decision(`"reinforced":-1`):                                                   "line 1: version and reinforced",
		decision(`"id":"a","supersedes":"b"`) + decision(`"id":"b","supersedes":"a"`): "supersedes itself",
		"\r\r\n\n\r" + decision(`"reinforced":-1`):                                    "line 5: version and reinforced",
		"\n" + strings.Repeat("x", 16<<20) + "\r\n":                                   "line 2: not one JSON object",
		"\n" + strings.Repeat("x", 16<<20+1):                                          "line 2 is over the limit of 16 MiB",
	} {
		_, err := importInto(t, s, text)
		require.ErrorContains(t, err, want)
	}
}

func TestImport_TakesVersionsInAnyOrderAndLosesNoWords(t *testing.T) {
	s, long := service(t), strings.Repeat("word ", 60)+"end"
	scope, err := importInto(t, s, decision(`"id":"c","supersedes":"b","valid_from":"3 May 2026","date":"n/a"`)+
		decision(`"id":"b","supersedes":"a"`)+decision(`"id":"a","title":"`+long+`"`))
	require.NoError(t, err)
	versions, err := s.History(t.Context(), scope, "a")
	require.NoError(t, err)
	require.Equal(t, []string{"a", "b", "c"}, domain.CardIDs(versions))
	require.Contains(t, memory.Heading(versions[2]), "v3, 2026-05-03")
	require.Equal(t, long, versions[0].Body)
}

func TestReadJSONL_TakesAnyLineEnd(t *testing.T) {
	text := decision(`"id":"a"`) + "\n" + decision(`"id":"b"`)
	want, err := memory.ReadJSONL(strings.NewReader(text))
	require.NoError(t, err)
	require.Len(t, want, 2)
	for _, end := range []string{"\r", "\r\n"} {
		got, err := memory.ReadJSONL(iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(text, "\n", end))))
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func FuzzImport(f *testing.F) {
	f.Add(`{"bucket":"World update","title":"t","fields":{"source":"tool","valid_from":"1 May 2026"},"quote":"q","date":"2026-01-02"}`)
	f.Add(decision(`"id":"a","branch":"main","cues":["c"],"version":2,"reinforced":1,"origin":"agent","superseded_at":"2026-01-02T03:04:05Z"`) +
		decision(`"id":"b","supersedes":"a","links":[{"card":"a","relation":"contradicts"}],"quotes":[{"role":"tool","text":"x","at":"2026-01-02T03:04:05+09:00","event_id":"e","file":"f","line":1}]`))
	s := service(f)
	f.Fuzz(func(t *testing.T, text string) {
		scope, err := importInto(t, s, text)
		if err != nil {
			require.Regexp(t, `^(line \d+|card )`, err.Error(), "an error names its place")
			return
		}
		var exported bytes.Buffer
		require.NoError(t, s.Export(t.Context(), scope, &exported))
		drafts, err := memory.ReadJSONL(&exported)
		require.NoError(t, err, "an export can be read back")
		result, err := s.Import(t.Context(), scope, drafts)
		require.NoError(t, err)
		require.Zero(t, result.Added)
		for _, draft := range drafts {
			entry, err := s.Show(t.Context(), scope, draft.Card.ID)
			require.NoError(t, err)
			require.Equal(t, 1, strings.Count(memory.Records(entry.Brief(config.Default().Memory)), "</"), "nothing closes the frame")
		}
	})
}

func FuzzParseDate(f *testing.F) {
	for _, text := range []string{"2026-11-23T10:00:00.5+09:00", "Mon, 23rd Nov 2026 10:00 PM GMT", "23.11.2026", "2026年11月23日", "Nov. 3, '26 at 5:04pm (CET)"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := memory.ParseAsOf(text); err == nil {
			_, err = at.UTC().MarshalJSON()
			require.NoError(t, err)
		}
	})
}

func readMarkdown(t *testing.T, path, text string) ([]memory.Draft, error) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return memory.Service{Scrub: strings.Clone}.ReadPath(path)
}

func TestReadPath_AListItemKeepsWhatItStandsUnder(t *testing.T) {
	const text = "## Don't\n\n- use npm\n\n## Git\n\n**Never do these:**\n- force push\n\nWe squash.\n\n- sign commits\n\n[ci]: https://example.com/ci\n\n[![ci](ci.svg)](https://example.com) ![logo](a.png)\n"
	drafts, err := readMarkdown(t, filepath.Join(t.TempDir(), "memory", "CLAUDE.md"), text)
	require.NoError(t, err)
	var got []string
	for _, draft := range drafts {
		got = append(got, fmt.Sprintf("%s [%s] %s", draft.Card.Title, draft.Card.Quotes[0].Role, draft.Card.Quotes[0].Text))
	}
	require.Equal(t, []string{
		"Don't: use npm [user] use npm", "Never do these: force push [user] force push",
		"We squash. [user] We squash.", "Git: sign commits [user] sign commits",
	}, got)
}

func TestReadPath_ATitleLosesOnlyItsBoldMarks(t *testing.T) {
	for text, want := range map[string]string{
		"**Never** push, (**ever**)":   "Never push, (ever)",
		"周五**不要**发布":                   "周五不要发布",
		"sizes go from 2**10 to 2**20": "sizes go from 2**10 to 2**20",
		"call f(**a,**b) on src/**/x":  "call f(**a,**b) on src/**/x",
		"write `**x**` for bold":       "write `**x**` for bold",
	} {
		drafts, err := readMarkdown(t, filepath.Join(t.TempDir(), "CLAUDE.md"), text)
		require.NoError(t, err)
		require.Equal(t, want, drafts[0].Card.Title)
	}
}

func TestReadPath_DropsOnlyPrivateTextAndFrontMatter(t *testing.T) {
	for text, want := range map[string]string{
		"- a\n<private>\n- x\n<private>\n- y\n</private>\n- z\n</private>\n- b": "1 a|9 b",
		"- K<Private>\n- use `<private>` tags\n<private>\nx\n</private>\n- b":   "1 K<Private>|2 use `<private>` tags|6 b",
		"<private>\nx\n</private>\n- a\n- <private>y\n- z":                      "4 a",
		"---\nname: <private>x\n---\n- y\n</private>\n- a":                      "6 a",
		"---\nname: x\npaths:\n- y\nmeta:\n  type: z\n---\n- a\n---\n- b":       "8 a|10 b",
		"---\n- a\n- b\n---\n- c":                                               "2 a|3 b|5 c",
		"---\nRules:\n- a\n---\n":                                               "3 a",
		"# Rules\r\r- a\r- b\r":                                                 "3 a|4 b",
	} {
		drafts, err := readMarkdown(t, filepath.Join(t.TempDir(), "AGENTS.md"), text)
		require.NoError(t, err)
		var got []string
		for _, draft := range drafts {
			got = append(got, fmt.Sprint(draft.Line, " ", draft.Card.Quotes[0].Text))
		}
		require.Equal(t, want, strings.Join(got, "|"), text)
	}
}

// Each of these takes minutes, or over a gigabyte, with all of Markdown's rules.
func TestReadPath_ReadsContrivedMarkupUpToTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "AGENTS.md")
	for _, piece := range []string{"[a](<b", "[", ">", "- > "} {
		drafts, err := readMarkdown(t, path, strings.Repeat(piece, (4<<20-1)/len(piece))+"x")
		require.NoError(t, err)
		require.Len(t, drafts, 1)
	}
	_, err := readMarkdown(t, path, strings.Repeat("x", 4<<20+1))
	require.ErrorContains(t, err, "limit of 4 MiB")
}

func FuzzReadMarkdown(f *testing.F) {
	f.Add("---\na: b\n---\n# A\n\ntext:\n\n```\ncode\n```\n\nlist:\n- one\n  - two\n1. <private>x</private>\n\n> three\n\n\tfour\n<!-- five -->\n@six.md\n")
	path := filepath.Join(f.TempDir(), "AGENTS.md")
	f.Fuzz(func(t *testing.T, text string) {
		drafts, _ := readMarkdown(t, path, text)
		for _, draft := range drafts {
			require.NoError(t, draft.Card.Validate())
		}
	})
}

func TestReadPath_AnExportedItemKeepsADayWhoseMidnightWasSkipped(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	require.NoError(t, err)
	local := time.Local
	time.Local = santiago // so this test is not parallel
	t.Cleanup(func() { time.Local = local })
	const text = "## Decisions\n\n- **Use cents** (2026-09-06)\n  - rationale: floats drift\n  - [user] “use cents”\n"
	drafts, err := readMarkdown(t, filepath.Join(t.TempDir(), "AGENTS.md"), text)
	require.NoError(t, err)
	require.Equal(t, "2026-09-06", drafts[0].Card.ValidFrom.In(santiago).Format(time.DateOnly))
}
