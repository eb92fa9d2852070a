package observer_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

func messages(from, to int) (list []domain.Event) {
	for i := from; i <= to; i++ {
		list = append(list, user(fmt.Sprintf("message %d.", i)))
	}
	return list
}

func TestAFailingModelLosesNothing(t *testing.T) {
	for status, reason := range map[int]domain.Reason{429: domain.TurnFailed, 500: domain.TurnFailed, 401: domain.BadKey, 402: domain.NoCredit} {
		f := newFixture(t)
		f.add(user("we queue on NATS"))
		f.model.Next(scripted.Fail(status, "no"), scripted.Call("propose_decision", decision("Queue on NATS", "e1")))
		require.Equal(t, reason, f.drain())
		assert.Zero(t, f.cursor())
		assert.Equal(t, reason.Waits(), f.attempts()[0].State == domain.BatchWaiting)

		f.Model.Reset()
		require.NoError(t, f.once(false))
		assert.Len(t, f.cards(), 1)
	}
}

func TestWithoutAModelOrBudgetWorkWaits(t *testing.T) {
	f := newFixture(t)
	f.add(user("we queue on NATS"))
	f.configure(func(cfg *config.Config) { cfg.LLM.BaseURL = "" })
	assert.Equal(t, domain.NoModel, f.drain())
	f.configure(func(cfg *config.Config) { cfg.Budget.DailyTokens = 0 })
	assert.Equal(t, domain.BudgetSpent, f.drain())
	assert.Empty(t, f.model.Requests())

	f.begin()
	f.conversation.History = true
	f.observe(events(user("old history is outside the cap")))
	assert.Len(t, f.model.Requests(), 1)
}

func TestAWiderRetryAddsNoTwin(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		f := fixtureOn(t, ledger)
		f.add(user("we queue on NATS, bill in euros and log as JSON"))
		f.model.Next(
			scripted.Call("propose_decision", decision("Queue on NATS", "e1")).
				And("propose_decision", decision("Bill in euros", "e1")).And("search", args{"query": "x"}),
			scripted.Fail(http.StatusBadGateway, "down"))
		require.Equal(t, domain.TurnFailed, f.drain())

		f.observe(events(agent("Noted.")),
			scripted.Call("propose_decision", args{"title": "Logs are JSON", "rationale": "parsing", "evidence_ids": []string{"e1"}}).
				And("propose_decision", decision("NATS is the message queue", "e1", "e2")).
				And("propose_decision", decision("Bill in euros", "e1")))
		assert.Equal(t, []string{"accepted", "accepted", "accepted", "duplicate", "duplicate"}, f.outcomes())
		assert.Len(t, f.cards(), 3)
		assert.NotEqual(t, f.attempts()[0].BatchID, f.attempts()[1].BatchID)
		assert.Contains(t, f.lastRequest().Prompt(), "already made from these events")
	})
}

func TestAnOvertakenAttemptWritesNothing(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		f := fixtureOn(t, ledger)
		f.observe(events(user("we queue on NATS")), scripted.Func(func(scripted.Request) scripted.Reply {
			assert.NoError(t, f.once(true))
			return scripted.Call("propose_decision", decision("The slow one", "e1"))
		}), scripted.Call("propose_decision", decision("The quick one", "e1")))
		assert.Equal(t, "The quick one", f.onlyCard().Title)
		assert.Equal(t, []domain.BatchState{domain.BatchSettled}, f.states())
	})
}

func TestOnlyStorageThatTheBatchOwnsHoldsIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ledger.db")
	ledger, err := repo.OpenSQLite(t.Context(), path)
	require.NoError(t, err)
	defer ledger.Close()
	db, err := sql.Open("sqlite", path)
	require.NoError(t, err)
	defer db.Close()
	run := func(statement string) {
		_, err := db.Exec(statement)
		require.NoError(t, err)
	}
	run(`CREATE TRIGGER no_cards BEFORE INSERT ON cards BEGIN SELECT RAISE(ABORT, 'disk full'); END`)
	run(`CREATE TRIGGER no_reviews BEFORE INSERT ON reviews BEGIN SELECT RAISE(ABORT, 'disk full'); END`)

	f := fixtureOn(t, ledger)
	f.add(user("I like tabs"))
	f.model.Always(scripted.Call("propose_preference", args{"title": "Tabs", "who": "user", "suggest_global": true, "evidence_ids": "e1"}))
	assert.Equal(t, domain.AttemptRetryable, f.drain())
	run(`DROP TRIGGER no_cards`)
	assert.Empty(t, f.drain())
	assert.Equal(t, []string{"retryable", "accepted"}, f.outcomes())
}

func TestEveryRecordIsReadOnceHoweverBatchesSplit(t *testing.T) {
	for _, fits := range []int{1, 7, 64, 200} {
		f := newFixture(t)
		var read []string
		f.model.Always(scripted.Func(func(r scripted.Request) scripted.Reply {
			lines := strings.Split(strings.TrimSpace(r.Prompt()), "\n")[3:]
			if len(lines) > fits {
				return scripted.TooLong()
			}
			read = append(read, lines...)
			return scripted.Say("nothing")
		}))
		total := min(230, 11*fits)
		f.observe(messages(1, total))
		require.Len(t, read, total)
		for i, line := range read {
			require.Equal(t, fmt.Sprintf("[e%d] user: message %[1]d.", i+1), line)
		}
	}
}

func TestNewLinesDoNotWidenASplitBatch(t *testing.T) {
	f := newFixture(t)
	f.add(messages(1, 8)...)
	f.model.Next(scripted.TooLong(), scripted.Fail(500, "down"))
	require.Equal(t, domain.TurnFailed, f.drain())
	f.add(messages(9, 12)...)
	require.Error(t, f.once(false))
	assert.Equal(t, 4, f.cursor())
}

func TestOneRecordThatDoesNotFitIsClippedAndThenWaits(t *testing.T) {
	f := newFixture(t)
	f.observe(events(user(strings.Repeat("long ", 2000))), scripted.TooLong())
	assert.Less(t, len(f.lastRequest().Prompt()), 1000)

	f.add(user("short"))
	f.model.Always(scripted.TooLong())
	assert.Equal(t, domain.ContextTooSmall, f.drain())
	assert.Equal(t, 1, f.cursor())
}

func TestRefusedContentIsNarrowedAndSkipped(t *testing.T) {
	refusal := scripted.Reply{Finish: "content_filter"}
	f := newFixture(t)
	f.model.Propose(scripted.Card{Bucket: "decision", Args: args{"title": "NATS", "rationale": "x"}, Citing: "NATS"})
	f.model.When(scripted.Contains("forbidden"), refusal)
	f.observe(events(user("hello"), user("remember that forbidden"), user("we queue on NATS"), user("bye")))
	assert.Equal(t, []domain.BatchState{"split", "split", "settled", "refused", "settled"}, f.states())
	assert.Len(t, f.cards(), 1)
	assert.Len(t, f.intents(domain.IntentDeferred), 1)

	f.begin()
	f.observe(events(agent("forbidden words, because"), user("we queue on NATS")))
	assert.Equal(t, []domain.BatchState{"split", "refused", "settled"}, f.states(), "refused words are not shown again beside the reply to them")
}

func TestLiveTurnsWithNothingForMemoryCostNoCallOfTheirOwn(t *testing.T) {
	f := newFixture(t)
	var snooze *domain.SnoozeError
	for _, prompt := range []string{"run the tests", "what does this function return?", "add a button"} {
		f.add(user(prompt), bash("go test"), output("ok"), agent("Done."))
		require.ErrorAs(t, f.once(false), &snooze)
		assert.Greater(t, snooze.After, time.Minute)
	}
	assert.Empty(t, f.model.Requests())

	f.add(user("from now on use pnpm"))
	require.NoError(t, f.once(false))
	assert.NotEmpty(t, f.lastRequest().Event("run the tests"), "the earlier turns ride along")

	f.add(user("build it"), bash("make"), failed("no rule"))
	require.ErrorAs(t, f.once(false), &snooze, "an error waits for its fix")
	f.add(bash("make all"), failed("no rule"), agent("I cannot build it."))
	require.ErrorAs(t, f.once(false), &snooze, "a failure that stands teaches no fix")
	f.add(bash("go build"), agent("Built."))
	require.NoError(t, f.once(false))

	f.add(user("rename it"), agent("Done."))
	require.ErrorAs(t, f.once(false), &snooze)
	f.Ledger.Now = func() time.Time { return time.Now().Add(snooze.After + time.Second) }
	require.NoError(t, f.once(false))
	assert.Len(t, f.model.Requests(), 3)
}

func TestABatchThatHoldsNothingIsSkipped(t *testing.T) {
	f := newFixture(t)
	f.observe(events(user("continue"), bash("ls"), output("a b"), agent("Shall we queue on NATS?")))
	f.observe(events(user("yes"), agent("Done.")))
	f.observe(events(user("thanks"), bash("ls"), output("a b"), agent("Done.")))
	assert.Equal(t, []domain.BatchState{"settled", "settled", "empty"}, f.states())
	require.Len(t, f.model.Requests(), 2)
	assert.Equal(t, "e4", f.lastRequest().Event("Shall we"), "a reply comes with what it answers")
}
