package server_test

import (
	"database/sql"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/uptrace/bun/driver/pgdriver"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/repo"
)

func (w *world) exec(statement string) {
	db := sql.OpenDB(pgdriver.NewConnector(pgdriver.WithDSN(w.database)))
	defer db.Close()
	_, err := db.ExecContext(w.t.Context(), statement)
	require.NoError(w.t, err)
}

// dump copies every table of the server's ledger, and returns what puts the copies back.
func (w *world) dump() (restore func()) {
	forEachTable := func(statement string) {
		w.exec(`DO $$ DECLARE t TEXT; BEGIN
			FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT LIKE 'dump%' LOOP
				EXECUTE format('` + statement + `', t);
			END LOOP; END $$`)
	}
	forEachTable("CREATE TABLE dump_%1$s AS TABLE %1$s")
	return func() { forEachTable("DELETE FROM %1$s; INSERT INTO %1$s TABLE dump_%1$s") }
}

func (l *laptop) forget(card domain.Card) {
	_, err := l.Ledger.ForgetCard(l.t.Context(), card.ID)
	require.NoError(l.t, err)
}

func TestLaptopsMendAServerThatIsRestored(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ada, bo, cy := w.laptop("ada", shop), w.laptop("bo", shop), w.laptop("cy", shop)
	forgotten, replaced, revived := ada.add(decision("forgotten")), ada.add(decision("replaced")), ada.add(decision("revived"))
	unsaid := decision("unsaid")
	unsaid.Quotes[0].EventID, unsaid.Quotes[0].ConversationID = "e_0", bo.say("we decided: unsaid").ID
	bo.add(unsaid)
	syncAll(ada, bo, cy)
	restore := w.dump()

	next := decision("its next version")
	next.Supersedes = replaced.ID
	ada.add(next)
	bo.add(decision("bo's since the dump"))
	bo.forget(forgotten)
	bo.forget(revived)
	_, err := bo.Ledger.ForgetConversation(t.Context(), "s_same")
	require.NoError(t, err)
	syncAll(ada, bo)
	ada.load(revived)
	syncAll(ada, bo)

	restore()
	require.NoError(t, w.ledger.SkipAhead(t.Context()))
	want := []string{"bo's since the dump", "its next version", "revived"}
	for i := range 20 { // more changes than were lost, before the others are back
		want = append(want, cy.add(decision(fmt.Sprintf("since the restore %02d", i))).Title)
	}
	syncAll(cy, ada, bo)
	newcomer := w.laptop("newcomer", shop)
	for _, l := range []*laptop{ada, bo, cy, newcomer} {
		l.sync()
		require.Equal(t, want, l.titles())
		require.Equal(t, view(cardsOf(t, w.ledger, l.scope.ProjectID)), view(l.cards()))
	}
	for _, card := range newcomer.cards() {
		require.Equal(t, card.Title == "bo's since the dump", card.Quotes[0].Author == "bo", card.Title)
	}
}

func TestARestoreWakesLaptopsAndARestartCostsThemNoCard(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	restore := w.dump()
	ada.add(decision("use cents"))
	ada.sync()
	shares, err := ada.Ledger.Shares(t.Context())
	require.NoError(t, err)

	require.NoError(t, w.ledger.SkipAhead(t.Context()))
	feed, err := ada.Client.Feed(t.Context(), shares[0].ProjectID, shares[0].Seq)
	require.NoError(t, err)
	require.Equal(t, domain.Feed{Seq: feed.Seq}, feed)

	restore()
	require.NoError(t, w.ledger.SkipAhead(t.Context()))
	ada.sync()
	require.Len(t, cardsOf(t, w.ledger, ada.scope.ProjectID), 1)
}

func TestASecondLaptopGetsItsReportsHoweverManyTheFirstHas(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	ada.say("add a page")
	ada.sync()
	scope := domain.Scope{PersonID: domain.MemberID("ada"), ProjectID: ada.scope.ProjectID}
	var turns []string
	for range 2 {
		elsewhere := domain.Talk{ConversationID: "s_elsewhere"}
		for range 260 {
			turns = append(turns, fmt.Sprint("x_", len(turns)))
			elsewhere.Digests = append(elsewhere.Digests, domain.Digest{ID: turns[len(turns)-1]})
		}
		_, err := ada.Client.Upload(t.Context(), scope.ProjectID, domain.Upload{Talk: []domain.Talk{elsewhere}})
		require.NoError(t, err)
	}
	first := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	for i, id := range append(turns, "t_0") {
		a := domain.Analysis{TurnID: scope.Qualify(id), Trigger: domain.TriggerBootstrap, PersonID: scope.PersonID}
		require.NoError(t, w.ledger.SaveReport(t.Context(), a, domain.Report{TurnID: a.TurnID, At: first.Add(time.Duration(i) * time.Hour)}, 3))
	}

	syncAll(ada)
	reports, err := ada.Ledger.Reports(t.Context(), "t_0")
	require.NoError(t, err)
	require.Len(t, reports, 1)
}

func TestALaptopThatNeverHadAFolderDoesNotPauseItsTrial(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	second := newLaptop(t, config.Team{URL: w.url, Token: ada.token}, "example.com/acme/blog")
	second.share("example.com/acme/blog")
	w.poolDirectives(queued("d_shop", runTests, ada.scope.ProjectID))
	second.sync()
	require.NoError(t, second.steering().CheckFolders(t.Context()))
	syncAll(second, ada)
	require.Equal(t, []string{"trial 0/10"}, ada.statuses())
}

func TestWhatThePoolHadNotReadIsTheLaptopsAgainWhenItsMemberGoes(t *testing.T) {
	t.Parallel()
	const read, unread = "remember that staging is blue", "remember that production is green"
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	ada.say(read)
	ada.sync()
	w.exec("DELETE FROM jobs") // as a worker ends them
	ada.sync()
	ada.say(read, unread)
	ada.sync()

	require.NoError(t, w.ledger.RemoveMember(t.Context(), domain.MemberID("ada")))
	ada.sync()
	c, err := ada.Ledger.Conversation(t.Context(), "s_same")
	require.NoError(t, err)
	require.Equal(t, []int{1, 2}, []int{c.Observed, c.Records})
	progress, err := ada.Ledger.Progress(t.Context(), domain.JobKey{Kind: domain.JobObserve, Subject: c.ID})
	require.NoError(t, err)
	require.True(t, progress.Running)
	require.NoError(t, ada.Ledger.KeepIntents(t.Context(), c.ID))
	require.Equal(t, []string{"production is green"}, ada.titles())
}

func TestDigestsOutlastPruningUntilTheyAreSent(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	firstPromptAfterPruning := func() string {
		_, err := ada.Ledger.ExamineTurns(t.Context(), domain.Self, repo.Examination{})
		require.NoError(t, errors.Join(err, ada.Ledger.PruneDigests(t.Context(), 1)))
		turn, err := ada.Ledger.MarkedTurn(t.Context(), "t_0")
		require.NoError(t, err)
		return turn.Prompt
	}
	ada.say("said while offline", "and more")
	require.Equal(t, "said while offline", firstPromptAfterPruning())
	ada.sync()
	require.Empty(t, firstPromptAfterPruning())
}

func TestAReportThatWaitedForHoursStillReachesItsLaptop(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	ada.say("in the morning", "in the evening")
	ada.sync()
	scope := domain.Scope{PersonID: domain.MemberID("ada"), ProjectID: ada.scope.ProjectID}
	report := func(turnID string, hour int) {
		a := domain.Analysis{TurnID: scope.Qualify(turnID), Trigger: domain.TriggerManual, PersonID: scope.PersonID}
		require.NoError(t, w.ledger.SaveReport(t.Context(), a, domain.Report{TurnID: a.TurnID, At: time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC)}, 3))
		ada.sync()
	}
	require.NoError(t, w.ledger.AskAnalyses(t.Context(), scope.PersonID, domain.TriggerManual, []string{scope.Qualify("t_0")}))
	report("t_1", 18)
	report("t_0", 9)
	reports, err := ada.Ledger.Reports(t.Context(), "t_0", "t_1")
	require.NoError(t, err)
	require.Len(t, reports, 2)
}
