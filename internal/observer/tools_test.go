package observer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestAnIntentIsAnsweredDeclinedOrDeferred(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		f := fixtureOn(t, ledger)
		f.add(user("remember that we ship on Fridays\nremember: lunch\n#remember the port is 5433\n记住 部署前先备份"), agent("Noted."))
		f.model.Next(scripted.Func(func(r scripted.Request) scripted.Reply {
			return scripted.Call("propose_decision", decision("Ship on Fridays", "e1")).
				And("propose_decision", with(decision("Back up first", "e2"), "intent_id", r.Intent("备份"))).
				And("decline_intent", args{"intent_id": r.Intent("lunch"), "reason": "not about the project"}).
				And("decline_intent", args{"intent_id": r.Intent("5433"), "reason": "n/a"})
		}))
		for range 2 {
			require.Equal(t, domain.IntentBlocking, f.drain())
			assert.Zero(t, f.cursor())
		}
		f.model.Next(scripted.Fail(500, "down"))
		require.Equal(t, domain.TurnFailed, f.drain(), "only a completed turn counts")
		require.Empty(t, f.drain())

		assert.Equal(t, 2, f.cursor())
		require.Len(t, f.intents(domain.IntentDeclined), 1)
		require.Len(t, f.intents(domain.IntentDeferred), 1, "so the other two were answered")
		assert.Equal(t, "记住 部署前先备份", f.cards()[1].Quotes[1].Text)
		assert.Equal(t, "not about the project", f.intents(domain.IntentDeclined)[0].Reason)
		assert.Equal(t, "#remember the port is 5433", f.intents(domain.IntentDeferred)[0].Text)
	})
}

func TestAnIntentThatBecameACardWithoutAModelGetsNoTwin(t *testing.T) {
	f := newFixture(t)
	f.verbatim = true
	f.observe(events(user("remember that we ship on Fridays")), scripted.Call("propose_decision", decision("Releases ship every Friday", "e1")))
	assert.Equal(t, domain.ByUser, f.onlyCard().Origin)
	assert.Equal(t, []string{"duplicate"}, f.outcomes())
}

func TestSuggestionsWaitInReview(t *testing.T) {
	f := newFixture(t)
	a, b := f.learn("Queue on Redis", "queue on Redis"), f.learn("Queue on NATS", "queue on NATS")
	unseen := f.learn("Bill in euros", "bill in euros")
	link := func(relation string, ids ...string) args { return args{"card_ids": ids, "relation": relation} }
	f.observe(events(user("which queue? I like short answers")),
		scripted.Call("suggest_link", link("contradicts", a.ID, b.ID)).
			And("suggest_link", link("relates_to", a.ID, unseen.ID)).
			And("suggest_link", link("relates_to", a.ID, a.ID)).
			And("suggest_link", link("make_global", a.ID, b.ID)).
			And("propose_preference", args{"title": "Short answers", "who": "user", "suggest_global": true, "evidence_ids": "e1"}))

	reviews, err := f.Ledger.PendingReviews(t.Context(), "shop")
	require.NoError(t, err)
	require.Len(t, reviews, 2)
	assert.Equal(t, []string{a.ID, b.ID}, reviews[0].Cards)
	assert.Equal(t, domain.MakeGlobal, reviews[1].Relation)
	assert.False(t, f.cards()[3].Global)
	assert.Equal(t, 3, f.attempts()[0].BadCalls)
}

func TestAWhisperNeedsItsSearchAndComesOnce(t *testing.T) {
	f := newFixture(t)
	card := f.learn("Queue on NATS", "we queue on NATS")
	deliver := func(quotes ...string) args { return args{"card_id": card.ID, "quote_ids": quotes} }
	f.observe(events(user("add a queue")),
		scripted.Call("search", args{"query": "queue", "purpose": "maintenance"}).And("deliver_whisper", deliver("q1")),
		scripted.Call("search", args{"query": "queue", "purpose": "whisper"}),
		scripted.Call("deliver_whisper", deliver()).And("deliver_whisper", deliver("q2")).
			And("deliver_whisper", deliver("q1")).And("deliver_whisper", deliver("q1")))

	results := f.lastRequest().Said("tool")
	assert.Contains(t, results[2], "quote q1, user: we queue on NATS")
	assert.Equal(t, "queued for the next prompt", results[5])
	assert.Equal(t, 4, f.attempts()[0].BadCalls)
	queued, err := f.Ledger.QueuedWhispers(t.Context(), f.conversation.ID)
	require.NoError(t, err)
	require.Len(t, queued, 1)
	assert.Equal(t, []int{0}, queued[0].Quotes)
}

func TestTheObserverMarksCorrectionsInTheSameRequest(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		f := fixtureOn(t, ledger)
		f.observe(events(user("add a button"), agent("Added.")))
		f.observe(events(user("that is the other page"), agent("Moved."), user("now a link"), agent("Added.")),
			scripted.Call("mark_corrections", args{"event_ids": []string{"e3"}}))
		f.observe(events(user("a model that gives no verdict marks nothing")))

		turns, err := f.Ledger.MarkedTurns(t.Context(), f.conversation.ID, 1, 3)
		require.NoError(t, err)
		require.Len(t, turns, 3)
		assert.Equal(t, []*bool{new(true), new(false), nil}, []*bool{turns[0].Marks.Observer, turns[1].Marks.Observer, turns[2].Marks.Observer})
		assert.Len(t, f.model.Requests(), 3)
	})
}

func TestASkippedThanksClearsTheTurnBefore(t *testing.T) {
	f := newFixture(t)
	f.observe(events(user("add a button"), agent("Added.")))
	f.observe(events(user("thanks"), agent("Welcome.")))

	turns, err := f.Ledger.MarkedTurns(t.Context(), f.conversation.ID, 1, 2)
	require.NoError(t, err)
	assert.Equal(t, []*bool{new(false), nil}, []*bool{turns[0].Marks.Observer, turns[1].Marks.Observer})
	assert.Len(t, f.model.Requests(), 1)
}

func TestATurnWithNoTypedReplyGetsAVerdict(t *testing.T) {
	plan := domain.Event{Role: domain.RoleAssistant, Kind: domain.EventContext, Text: "Implement the following plan:"}
	for name, c := range map[string]struct {
		next     domain.Event
		detected bool
		want     *bool
	}{
		"a plan":                        {next: plan, want: new(false)},
		"a slash command":               {next: user("/ship web"), want: new(false)},
		"the answer to shell input":     {next: agent("Two files."), want: new(false)},
		"a plan after a rejected call":  {next: plan, detected: true},
		"a reply that the model missed": {next: user("add a footer")},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.add(user("add a button"))
			f.turn.Corrected = c.detected
			f.observe(events(agent("Added.")))
			f.turn = domain.Digest{ID: "next", StartedAt: f.clock}
			f.observe(events(c.next))

			turns, err := f.Ledger.MarkedTurns(t.Context(), f.conversation.ID, 1, 2)
			require.NoError(t, err)
			assert.Equal(t, []*bool{c.want, nil}, []*bool{turns[0].Marks.Observer, turns[1].Marks.Observer})
		})
	}
}

func TestAMergeThatTheRulesForbidNeverReachesReview(t *testing.T) {
	f := newFixture(t)
	queue := f.learn("Queue on Redis", "queue on Redis")
	f.observe(events(user("I like a short queue")), scripted.Call("propose_preference", args{"title": "A short queue", "who": "user", "evidence_ids": "e1"}))
	f.observe(events(user("which queue?")), scripted.Call("suggest_link", args{"card_ids": []string{queue.ID, f.cards()[1].ID}, "relation": "same_as"}))

	reviews, err := f.Ledger.PendingReviews(t.Context(), "shop")
	require.NoError(t, err)
	assert.Empty(t, reviews)
	requests := f.model.Requests()
	assert.Contains(t, requests[len(requests)-1].Body, "supersede_other_bucket")
}

func TestArgumentsPastTheLimitAreRejectedByName(t *testing.T) {
	f := newFixture(t)
	f.observe(events(user("we queue on NATS")), scripted.Call("propose_decision", with(decision("Queue on NATS", "e1"), "cues", strings.Repeat(",", 256<<10))))
	assert.Empty(t, f.cards())
	assert.Equal(t, []string{"bad_field_value"}, f.outcomes())
}

func TestTheSettingsBoundALinkAndAWhisper(t *testing.T) {
	f := newFixture(t)
	a, b, c := f.learn("Queue on Redis", "queue on Redis"), f.learn("Queue on NATS", "queue on NATS"), f.learn("Queue on Kafka", "queue on Kafka")
	f.configure(func(cfg *config.Config) { cfg.Observer.LinkCards, cfg.Memory.WhisperQuotes = 2, 1 })
	f.observe(events(user("which queue?")), scripted.Call("search", args{"query": "queue", "purpose": "whisper"}).
		And("suggest_link", args{"card_ids": []string{a.ID, b.ID, c.ID}, "relation": "relates_to"}).
		And("deliver_whisper", args{"card_id": a.ID, "quote_ids": []string{"q1", "q2"}}))

	assert.Equal(t, []string{"rejected: a link joins 2 to 2 different cards", "rejected: quote_ids names 1 to 1 of the card's quotes"}, f.lastRequest().Said("tool")[1:])
	assert.Contains(t, f.lastRequest().Body, "link 2 to 2 cards")
}
