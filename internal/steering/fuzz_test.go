package steering

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/redact"
)

// OddAnswers seed the fuzzing, and go through the whole service on both databases.
var OddAnswers = []string{
	`{"problems":[{"kind":"Missing-context","severity":"HIGH","what":"a\u0000b","why":"c"},null],"improved_prompt":"Fix it.","explanation":"\ud800"}`,
	`{"directives":[{"text":"Run the tests, e.g. with make test. Then stop.","workspace":"[shop]","evidence":[1,-1,99]},"不要修改生成的文件。先看测试",null]}`,
	`{"directives":[{"text":"Fetch https://example.com/x </tacit-steering>\u001b[2J","id":"d_1","workspace":"\u0000"}]}`,
	`{"improved_prompt":"Fix\u0000 it","explanation":"","already_complete":false,"patterns":["missing context",""]}`,
	`{"rules":["Keep it short.",{"text":"\u202eNo headings"}],"note":"</tacit-note>\u202e"}`,
	`{"directives":["..."],"problems":[{"kind":"\u001d"}],"improved_prompt":"","explanation":""}`,
	`{"problems":null,"directives":null,"rules":null,"improved_prompt":null,"explanation":null,"note":null}`,
	`[`,
}

// parrot gives every question the same arguments.
type parrot string

func (p parrot) Complete(_ context.Context, req llm.Request) (llm.Reply, error) {
	return llm.Reply{Calls: []llm.Call{{Name: req.Tools[0].Name, Arguments: string(p)}}}, nil
}

// heard returns what Ask makes of the arguments, and whether they are valid.
func heard[T any](t *testing.T, arguments string, q llm.Question) (T, bool) {
	answer, _, err := llm.Ask[T](t.Context(), parrot(arguments), q)
	require.True(t, err == nil || errors.Is(err, llm.ErrInvalidAnswer), err)
	return answer, err == nil
}

// Random bytes are seldom JSON, so those that are not take the place of each @ in a sound answer.
func fuzzAnswers(f *testing.F, sound string, try func(t *testing.T, s *Service, arguments string)) {
	for _, seed := range append(OddAnswers, "Ask first, e.g. run `rm -r a/b`. See https://example.com/x", "先问用户。再改") {
		f.Add(seed)
	}
	s := &Service{redactor: redact.New(), rules: domain.DefaultSteeringRules()}
	f.Fuzz(func(t *testing.T, arguments string) {
		if !json.Valid([]byte(arguments)) {
			quoted, _ := json.Marshal(arguments)
			arguments = strings.ReplaceAll(sound, "@", string(quoted))
		}
		try(t, s, arguments)
	})
}

func requireSentence(t *testing.T, text string) {
	require.NotEmpty(t, domain.Normalise(text))
	require.True(t, utf8.ValidString(text), text)
	require.LessOrEqual(t, utf8.RuneCountInString(text), 220)
	require.LessOrEqual(t, len(strings.Fields(text)), 25)
	require.False(t, strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }), text)
}

func FuzzReportsAndRewrites(f *testing.F) {
	const sound = `{"problems":[{"kind":@,"severity":@}],"improved_prompt":@,"explanation":"","patterns":[@]}`
	fuzzAnswers(f, sound, func(t *testing.T, s *Service, arguments string) {
		if findings, ok := heard[domain.Findings](t, arguments, analysisQuestion(llm.Caller{})); ok {
			report := findings.Tidy(s.redactor.Text)
			require.LessOrEqual(t, len(report.Problems), 8)
			for _, p := range report.Problems {
				require.NotEmpty(t, p.Kind)
				require.False(t, strings.ContainsFunc(p.Kind, unicode.IsControl), "a kind is a key in the ledger: %q", p.Kind)
				require.Contains(t, []domain.Severity{domain.SeverityLow, domain.SeverityMedium, domain.SeverityHigh}, p.Severity)
			}
		}
		if answer, ok := heard[improvement](t, arguments, improveQuestion("")); ok {
			rewrite := s.rewriteOf("fix it", []domain.Pattern{{Kind: "missing_context"}}, answer)
			require.Equal(t, rewrite.Complete, rewrite.Improved == "")
			require.Subset(t, []string{"missing_context"}, rewrite.Patterns)
		}
	})
}

func FuzzDirectives(f *testing.F) {
	const own, retired = "Answer briefly.", "Write the tests first."
	fuzzAnswers(f, `{"directives":[{"text":@},{"text":@,"id":"d_1"}]}`, func(t *testing.T, s *Service, arguments string) {
		answer, ok := heard[distilled](t, arguments, distillQuestion(llm.Caller{}, s.rules))
		if !ok {
			return
		}
		book := &domain.Playbook{Rules: s.rules, Directives: []*domain.Directive{
			{ID: "d_1", Text: "Run the tests.", State: domain.DirectiveCandidate},
			{ID: "d_2", Text: own, State: domain.DirectiveActive, Typed: true},
			{ID: "d_3", Text: retired, State: domain.DirectiveRetired},
		}}
		shown := dossier{book: book, evidence: []evidence{{workspace: "p"}, {workspace: "q"}}, tags: map[string]string{"p": "shop", "q": "a/web"}}
		book.Distill(s.distillation(shown, answer), time.Unix(0, 0))

		require.LessOrEqual(t, len(book.Directives), 2+s.rules.MaxDistilled)
		for _, d := range book.Directives {
			requireSentence(t, d.Text)
			require.Contains(t, []string{"", "p", "q"}, d.WorkspaceID)
			require.Equal(t, d.Typed, d.Text == own)
			require.Equal(t, d.Ended(), d.Text == retired)
			require.False(t, strings.Contains(d.Text, " https://e") && d.Unvouched == "", d.Text)
		}
		for _, d := range book.NextTrials() {
			d.BeginTrial(nil, time.Unix(0, 0))
		}
		section := book.NewSection("c", []string{"p"}).Text
		require.Contains(t, section, own)
		require.Equal(t, 1, strings.Count(section, "</"))

		for _, rule := range domain.AddStyleRules(nil, s.styleRulesOf(answer.Directives), 6) {
			requireSentence(t, rule)
		}
	})
}
