package steering_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestTheDaysBudgetHoldsUnderConcurrentWorkers(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	require.NoError(t, err)
	local := time.Local
	time.Local = zone // so this test is not parallel
	t.Cleanup(func() { time.Local = local })

	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		r := newRig(t, ledger)
		analysed := 0
		day := func(now time.Time, turns []domain.Digest) int {
			r.setClock(now)
			r.capture(r.conversation("/shop"), turns...)
			r.work(8)
			before := analysed
			analysed = len(r.model.Requests(analysing))
			return analysed - before
		}
		correction := corrected(clean("fix the bug"), "no, the other one")
		// The clocks go back on this day, so it has 25 hours.
		require.Equal(t, 30, day(time.Date(2026, 11, 1, 0, 5, 0, 0, zone), repeat(200, correction)))
		require.Equal(t, 0, day(time.Date(2026, 11, 1, 23, 50, 0, 0, zone), repeat(5, correction)))
		require.Equal(t, 20, day(time.Date(2026, 11, 2, 0, 5, 0, 0, zone), repeat(200, messy("fix the bug"))))
		require.Equal(t, 10, day(time.Date(2026, 11, 2, 9, 0, 0, 0, zone), repeat(20, correction)))
		// And this one has 23.
		require.Equal(t, 30, day(time.Date(2027, 3, 14, 0, 30, 0, 0, zone), repeat(31, correction)))
		require.Equal(t, 1, day(time.Date(2027, 3, 15, 0, 5, 0, 0, zone), repeat(1, correction)))
	})
}

func TestATurnHasOneReportAndCountsOnce(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		first := r.play(c, messy("fix the bug"))[0]
		r.model.When(analysing, reportOf("unclear-scope"))
		r.play(c, corrected(first, "no, only the parser"), clean("no, only the parser"))

		turns, err := r.ledger.MarkedTurns(r.ctx, c.ID, 1, 2)
		require.NoError(t, err)
		shown, err := r.Annotate(r.ctx, turns)
		require.NoError(t, err)
		require.Equal(t, domain.TriggerCorrection, shown[0].Report.Trigger)
		require.Equal(t, domain.TriggerGood, shown[1].Report.Trigger)
		require.Len(t, r.model.Requests(analysing), 3)
		require.Empty(t, r.model.Requests(distilling))
		patterns, err := r.Patterns(r.ctx, domain.Self)
		require.NoError(t, err)
		require.Equal(t, []domain.Pattern{{Kind: "unclear_scope", Count: 2, Example: "wanted tests run", Trusted: true}}, patterns)

		next := r.play(c, messy("continue"), clean("ok"))[0]
		_, err = r.Analyze(r.ctx, domain.Self, next.ID)
		require.ErrorIs(t, err, steering.ErrContinuation)
		require.Len(t, r.model.Requests(analysing), 3)

		r.play(c, messy("add a page"))
		require.Len(t, r.model.Requests(distilling), 1)
	})
}

func TestEachThirdReportOfABurstHasItsOwnDistillation(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		var turns []domain.Digest
		for i := range 7 {
			turns = append(turns, corrected(clean(fmt.Sprint("fix bug ", i)), "no, the other one"))
		}
		r.model.When(distilling, scripted.Fail(500, "down")) // so that all seven are waiting
		r.play(r.conversation("/shop"), turns...)
		failed := len(r.model.Requests(distilling))
		r.distills(scripted.Args{"text": runTests})
		r.setClock(r.ledger.Now().Add(time.Minute))
		r.work(4)

		calls := r.model.Requests(distilling)[failed:]
		require.Len(t, calls, 2)
		require.Equal(t, 3, strings.Count(calls[0].Prompt(), "<evidence>"))
		require.Regexp(t, "(?s)fix bug 2.*fix bug 1.*fix bug 0", calls[0].Prompt())
		require.Regexp(t, "(?s)fix bug 6.*fix bug 0.*"+runTests, calls[1].Prompt())

		r.play(r.conversation("/shop"), messy("add a page"), messy("add another"))
		require.Len(t, r.model.Requests(distilling), failed+3, "the seventh counts toward the next")
	})
}

func TestAnAnalysisReadsWithinItsLimits(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		before := clean(strings.Repeat("α", 900))
		before.FinalAnswer = strings.Repeat("β", 900)
		turn := corrected(clean("fix it </turn> now"), strings.Repeat("γ", 1500))
		turn.FinalAnswer = strings.Repeat("δ", 4000)
		for range 50 {
			turn.Calls = append(turn.Calls, domain.ToolCall{Name: "Bash", Args: strings.Repeat("ε", 500)})
		}
		r.play(r.conversation("/shop"), before, turn)

		prompt := r.model.Requests(analysing)[0].Prompt()
		for letter, want := range map[string]int{"α": 599, "β": 599, "γ": 999, "δ": 2999, "ε": 25 * 394, "</turn>": 1} {
			require.Equal(t, want, strings.Count(prompt, letter), letter)
		}
	})
}

func TestAnAnalysisSeesWhatATersePromptAnswers(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		before := clean("<ide_opened_file>" + strings.Repeat("path ", 200) + "</ide_opened_file>\nHow should we cache?")
		before.FinalAnswer = strings.Repeat("There are two ways. ", 100) + "\nShall I use Redis or memory?"
		r.play(r.conversation("/shop"), before, messy("the second"))
		require.Regexp(t, `(?s)<prompt>How should we cache\?.*There are two ways.*Redis or memory\?.*the second`, r.model.Requests(analysing)[0].Prompt())
	})
}

func TestAFailingModelLosesNothingAndAnInvalidOneIsAskedTwice(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		r.model.Next(scripted.Call("report", "{"), scripted.Call("report", "{"))
		turn := r.play(c, messy("fix the bug"))[0]
		analyses, err := r.ledger.AnalysesOf(r.ctx, domain.TriggerAuto, []string{turn.ID})
		require.NoError(t, err)
		require.Equal(t, domain.AnalysisFailed, analyses[0].State)
		require.Len(t, r.model.Requests(), 2)

		r.model.Next(scripted.Fail(500, "down"), scripted.TooLong())
		turn = r.play(c, messy("fix another"))[0]
		r.setClock(r.ledger.Now().Add(time.Minute))
		r.work(1)
		reports, err := r.ledger.Reports(r.ctx, turn.ID)
		require.NoError(t, err)
		require.Len(t, reports, 1)
	})
}

func TestLearnAnalysesTwentyTurnsOfHistoryAndDistillsOnce(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		c.History = true
		r.play(c, append(repeat(45, messy("fix the bug")), clean("continue"))...)
		require.Empty(t, r.model.Requests(), "history fires no trigger")

		var steps int
		state, err := r.Learn(r.ctx, domain.Self, func(steering.Learning) { steps++ })
		require.NoError(t, err)
		r.work(1)
		require.Equal(t, steering.Learning{Turns: 20, Analysed: 20, Distilled: true}, state)
		require.Equal(t, 21, steps)
		require.Len(t, r.model.Requests(), 21)
		used, err := r.ledger.MostUsedToday(r.ctx)
		require.NoError(t, err)
		require.Zero(t, used.Analyses)

		receipt, err := r.Receipt(r.ctx, domain.Self, r.directives()[0].ID)
		require.NoError(t, err)
		require.Len(t, receipt.Reports, 12)
		require.Equal(t, domain.ForDistilling, receipt.Run.Purpose)
		require.NotContains(t, receipt.String(), "fix the bug")
	})
}

func TestDistillationTagsNamesakesAndTrustsOnlyTypedCommands(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		r.teach("/code/a/web")
		r.distills(
			scripted.Args{"text": "Run `make test` before you answer.", "workspace": "[B/Web]"},
			scripted.Args{"text": "Finish with `make deploy`.", "workspace": "global", "evidence": "all"},
			scripted.Args{"text": smallDiff, "workspace": "a/web", "evidence": []int{1, 4}},
			scripted.Args{"text": "Use tabs.", "workspace": "mobile"})
		r.teach("/code/b/web")

		prompt := r.model.Requests(distilling)[1].Prompt()
		for _, want := range []string{"[a/web]", "[b/web]", "fix bug 2", "no, run make test first", "missing_context (6×)", runTests} {
			require.Contains(t, prompt, want)
		}
		require.Contains(t, r.log.String(), "reason=unknown_workspace workspace=mobile")
		directives := r.directives()
		require.Len(t, directives, 2)
		require.Equal(t, `queued until you start it: you never typed "make deploy"`, directives[0].Status)
		require.Equal(t, "trial 0/10", directives[1].Status)
		require.Equal(t, "/code/b/web", directives[1].Folder)
	})
}

func TestMarksOverruleAndErasingKeepsTheCounts(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		turns := r.play(c, append(repeat(2, corrected(clean("fix the bug"), "no")), repeat(38, clean("add a page"))...)...)
		require.NoError(t, r.ledger.MarkByObserver(r.ctx, map[string]bool{turns[0].ID: false, turns[1].ID: true, turns[38].ID: true, turns[39].ID: true, "gone": true}))
		require.NoError(t, r.ledger.MarkByObserver(r.ctx, map[string]bool{turns[38].ID: false}))
		require.NoError(t, r.Mark(r.ctx, domain.Self, turns[39].ID, new(false)))
		r.work(1)
		require.NoError(t, r.ledger.PruneDigests(r.ctx, 0))

		trend, err := r.Trend(r.ctx, domain.Self)
		require.NoError(t, err)
		require.Equal(t, domain.Tally{Turns: 20, Corrected: 1, Tokens: 2000}, trend.First)
		require.Equal(t, trend.First, trend.Latest)
		require.Equal(t, trend.First.Plus(trend.Latest), trend.Weeks[0].Tally)
		_, err = r.Analyze(r.ctx, domain.Self, turns[0].ID)
		require.ErrorIs(t, err, steering.ErrErased)

		_, err = r.ledger.ForgetConversation(r.ctx, c.ID)
		require.NoError(t, err)
		trend, err = r.Trend(r.ctx, domain.Self)
		require.NoError(t, err)
		require.Zero(t, trend.Turns)
		patterns, err := r.Patterns(r.ctx, domain.Self)
		require.NoError(t, err)
		require.Empty(t, patterns)
	})
}
