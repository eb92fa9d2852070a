package domain_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

// steered drives a playbook as the ledger does, on a clock that ticks at each step.
type steered struct {
	*domain.Playbook
	now time.Time
}

func newSteered() *steered {
	return &steered{
		Playbook: &domain.Playbook{Rules: domain.DefaultSteeringRules(), Seen: map[string]time.Time{}},
		now:      time.Date(2026, 11, 3, 9, 0, 0, 0, time.UTC),
	}
}

// scores returns turns of which the first are corrected and the first are messy.
func scores(turns, corrected, messy int) []domain.Score {
	all := make([]domain.Score, turns)
	for i := range all {
		all[i] = domain.Score{Marks: domain.Marks{Detector: i < corrected}, Messy: i < messy, Followed: true}
	}
	return all
}

func (s *steered) fill() {
	s.now = s.now.Add(time.Minute)
	for _, d := range s.NextTrials() {
		d.BeginTrial(scores(20, 2, 2), s.now)
	}
	s.BeginProofs(s.now)
}

func (s *steered) distill(typed string, drafts ...domain.DirectiveDraft) []domain.Dropped {
	tags := map[string]string{"web": "p/web", "api": "p/api"}
	defer s.fill()
	return s.Distill(domain.Distillation{Drafts: drafts, Tags: tags, Typed: []string{typed}, RunID: s.now.String()}, s.now)
}

// learn distills global directives and returns the first.
func (s *steered) learn(texts ...string) *domain.Directive {
	var drafts []domain.DirectiveDraft
	for _, text := range texts {
		drafts = append(drafts, domain.DirectiveDraft{Text: text})
	}
	s.distill("", drafts...)
	return s.saying(texts[0])
}

func (s *steered) saying(text string) *domain.Directive {
	if i := slices.IndexFunc(s.Directives, func(d *domain.Directive) bool { return d.Text == text }); i >= 0 {
		return s.Directives[i]
	}
	return nil
}

func (s *steered) pass(d *domain.Directive) {
	d.Grade(scores(10, 0, 0), s.Rules.Trial, s.now)
	s.fill()
}

const (
	runTests  = "Run the tests before you say that a change works."
	smallDiff = "Touch only what the task needs."
	reuse     = "Look for an existing helper first."
)

func TestPlaybook_OneSlotAScope(t *testing.T) {
	s := newSteered()
	s.distill("", domain.DirectiveDraft{Text: runTests}, domain.DirectiveDraft{Text: smallDiff}, domain.DirectiveDraft{Text: reuse, Tag: "web"})
	first, second := s.saying(runTests), s.saying(smallDiff)
	require.Equal(t, domain.DirectiveCandidate, first.State)
	require.Equal(t, domain.DirectiveQueued, second.State)
	require.Equal(t, domain.DirectiveCandidate, s.saying(reuse).State)

	first.Grade(scores(4, 0, 0), s.Rules.Trial, s.now)
	require.NoError(t, s.SwitchOff(first.ID))
	s.fill()
	require.Equal(t, domain.DirectiveOff, first.Shown())
	require.Zero(t, first.Trial)
	require.Equal(t, domain.DirectiveCandidate, second.State)

	require.NoError(t, s.SwitchOn(first.ID))
	s.fill()
	require.Equal(t, domain.DirectiveQueued, first.Shown())
}

func TestPlaybook_ApprovalHoldsTheQueue(t *testing.T) {
	s := newSteered()
	s.Rules.Approve = true
	d := s.learn(runTests)
	require.Equal(t, domain.DirectiveQueued, d.State)
	require.NoError(t, s.Start(d.ID, s.now))
	s.fill()
	require.Equal(t, domain.DirectiveCandidate, d.State)
	require.NotZero(t, d.Receipt.ApprovedAt)
}

func TestPlaybook_ALostWorkspacePausesItsTrial(t *testing.T) {
	s := newSteered()
	s.distill("", domain.DirectiveDraft{Text: reuse, Tag: "web"})
	d := s.saying(reuse)
	d.Grade(scores(4, 0, 0), s.Rules.Trial, s.now)

	s.Lose("p/web", s.now)
	s.fill()
	require.Equal(t, domain.DirectiveQueued, d.State)
	s.Regain("p/web")
	s.fill()
	require.Equal(t, domain.DirectiveCandidate, d.State)
	require.Equal(t, 4, d.Trial.Turns())

	s.Lose("p/web", s.now)
	require.NoError(t, s.Move(d.ID, "p/api"))
	s.fill()
	require.Equal(t, domain.DirectiveCandidate, d.State)
	require.Zero(t, d.Trial.Turns())
	require.Zero(t, d.NotSeenSince)
}

func TestPlaybook_TheLeastRecentlySeenWorkspaceLosesFirst(t *testing.T) {
	s := newSteered()
	s.Rules.MaxWorkspaces = 2
	s.Seen = map[string]time.Time{"p/web": s.now, "p/api": s.now.Add(-time.Hour)}
	s.distill("", domain.DirectiveDraft{Text: reuse, Tag: "web"}, domain.DirectiveDraft{Text: runTests, Tag: "api"})
	_, err := s.Add(smallDiff, "p/cli", s.now)
	require.NoError(t, err)
	require.Equal(t, []string{"p/web", "p/cli"}, s.Workspaces())
}

func TestPlaybook_ATypedDirectiveHidesNothingFromItsReader(t *testing.T) {
	s := newSteered()
	d, err := s.Add("Be \x1b[2Jbrief\u202e.\r\n", "", s.now)
	require.NoError(t, err)
	require.Equal(t, "Be \ufffd[2Jbrief\ufffd.", d.Text)
}

func TestPlaybook_AFullScopeOfTypedDirectivesRefusesMore(t *testing.T) {
	s := newSteered()
	s.learn(runTests)
	for i := range s.Rules.MaxGlobal {
		_, err := s.Add(fmt.Sprint("Rule ", i), "", s.now)
		require.NoError(t, err)
	}
	require.Nil(t, s.saying(runTests))
	_, err := s.Add("One more", "", s.now)
	require.ErrorContains(t, err, "at most 8")
}

func TestPlaybook_KeepsItsRulesWhateverHappens(t *testing.T) {
	for seed := range uint64(50) {
		r := rand.New(rand.NewPCG(seed, 3))
		s := newSteered()
		typed := map[string]string{}
		for step := range 120 {
			randomStep(r, s, typed)
			s.fill()
			if fault := brokenRule(r, s, typed); fault != "" {
				t.Fatalf("seed %d, step %d: %s", seed, step, fault)
			}
		}
	}
}

func randomText(r *rand.Rand) string {
	words := make([]string, 1+r.IntN(30))
	for i := range words {
		words[i] = strings.Repeat([]string{"a", "b", "é", "测", "</"}[r.IntN(5)], r.IntN(6)) + fmt.Sprint("w", r.IntN(500))
	}
	return strings.Join(words, " ")
}

func randomScope(r *rand.Rand) string {
	if r.IntN(3) == 0 {
		return ""
	}
	return fmt.Sprint("p/", r.IntN(16))
}

// randomStep keeps in typed the text that each of the user's directives must still have. Refusals are fine.
func randomStep(r *rand.Rand, s *steered, typed map[string]string) {
	d := &domain.Directive{}
	if len(s.Directives) > 0 {
		d = s.Directives[r.IntN(len(s.Directives))]
	}
	switch r.IntN(14) {
	case 0, 1, 2, 3:
		answer := domain.Distillation{Tags: map[string]string{}}
		for range r.IntN(7) {
			scope := randomScope(r)
			answer.Tags[scope] = scope
			answer.Drafts = append(answer.Drafts, domain.DirectiveDraft{Text: randomText(r), Tag: scope})
			if r.IntN(2) == 0 && len(s.Directives) > 0 {
				answer.Drafts[len(answer.Drafts)-1].ID = s.Directives[r.IntN(len(s.Directives))].ID
			}
		}
		delete(answer.Tags, "")
		s.Distill(answer, s.now)
	case 4, 5:
		if added, err := s.Add(randomText(r), randomScope(r), s.now); err == nil {
			typed[added.ID] = added.Text
		}
	case 6:
		d.Grade(scores(10, r.IntN(5), r.IntN(6)), s.Rules.Trial, s.now)
	case 7:
		_ = s.SwitchOff(d.ID)
	case 8:
		_ = s.SwitchOn(d.ID)
	case 9:
		_ = s.Remove(d.ID, s.now)
	case 10:
		_ = s.Move(d.ID, randomScope(r))
	case 11:
		_ = s.Start(d.ID, s.now)
	case 12:
		if s.Edit(d.ID, randomText(r), s.now) == nil {
			typed[d.ID] = d.Text
		}
	case 13:
		if scope := randomScope(r); scope != "" {
			s.Lose(scope, s.now)
		}
		s.Regain(randomScope(r))
	}
}

func brokenRule(r *rand.Rand, s *steered, typed map[string]string) string {
	candidates, standing, texts := map[string]int{}, map[string]int{"": 0}, map[string]string{}
	for _, d := range s.Directives {
		texts[d.ID] = d.Text
		if d.State == domain.DirectiveCandidate {
			candidates[d.WorkspaceID]++
		}
		if !d.Ended() {
			standing[d.WorkspaceID]++
		}
		if !d.Typed && (len(strings.Fields(d.Text)) > 25 || utf8.RuneCountInString(d.Text) > 220) {
			return "a distilled directive is too long"
		}
	}
	for id, text := range typed {
		if texts[id] != text {
			return "a typed directive changed"
		}
	}
	for scope, n := range standing {
		if candidates[scope] > 1 || n > 8 || scope != "" && n > 4 || len(standing)-1 > 12 {
			return "a cap is broken in scope " + scope
		}
	}
	section := s.NewSection("c", []string{fmt.Sprint("p/", r.IntN(16)), fmt.Sprint("p/", r.IntN(16))})
	if utf8.RuneCountInString(section.Text) > 1400 || strings.Count(section.Text, "</") > 1 {
		return "the section is too long or its frame is open"
	}
	return ""
}
