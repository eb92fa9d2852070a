package observer_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestEveryBucketIsFiledInOneRequest(t *testing.T) {
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) {
		f := fixtureOn(t, ledger)
		said := "I like tabs.\nLint before you push; staging moved to eu-2; we queue with NATS."
		f.observe(events(user(said), bash("make"), failed("ld: library not found"), agent("Set LIBRARY_PATH.")),
			scripted.Call("propose_preference", args{"title": "Tabs", "who": "user", "evidence_ids": []string{"e1"}, "cues": []string{"indentation", " "}}).
				And("propose_workflow_habit", args{"title": "Lint", "trigger": "before a push", "evidence_ids": []string{"[E1]"}}).
				And("propose_world_update", args{"title": "Staging", "source": "User", "valid_from": "2026-02-01", "evidence_ids": "e1"}).
				And("propose_decision", args{"title": "NATS", "rationale": "simple", "evidence_ids": `["e1"]`, "supersedes": nil, "intent_id": "none"}).
				And("propose_gotcha", args{"title": "Linker", "symptom": "not found", "fix": "set it", "evidence_ids": []string{"e3", "e4", "e3"}}))

		cards := f.cards()
		require.Len(t, cards, 5)
		for i, bucket := range domain.Buckets() {
			assert.Equal(t, bucket, cards[i].Bucket)
			assert.Equal(t, "main", cards[i].Branch)
		}
		assert.Equal(t, said, cards[0].Quotes[0].Text)
		assert.Equal(t, []string{"indentation"}, cards[0].Cues)
		require.Len(t, cards[4].Quotes, 2)
		assert.Equal(t, domain.RoleTool, cards[4].Quotes[0].Role)
		assert.Len(t, f.model.Requests(), 1)
		assert.Equal(t, 4, f.cursor())
	})
}

func TestEveryRejectionIsRecordedAndExplained(t *testing.T) {
	f := newFixture(t)
	old := f.learn("Queue on Redis", "we queue on Redis")
	f.observe(events(user("we queue on NATS now")), scripted.Call("propose_decision", with(decision("Queue on NATS", "e1"), "supersedes", old.ID)))
	current := f.cards()[1]
	foreign := domain.Verbatim(domain.Quote{Role: domain.RoleUser, Text: "elsewhere"}, false)
	foreign.ID, foreign.PersonID, foreign.ProjectID = "c_foreign", domain.Self, "other"
	_, err := f.Ledger.AddCard(t.Context(), foreign)
	require.NoError(t, err)
	before := f.cards()

	preference := func(id string) args { return args{"title": "Tabs", "who": "user", "evidence_ids": []string{id}} }
	covered := map[domain.Code]bool{}
	for _, tt := range []struct {
		code      domain.Code
		tool      string
		arguments any
	}{
		{domain.NoEvidence, "propose_decision", decision("Tabs")},
		{domain.NoEvidence, "propose_decision", ""},
		{domain.BadEvidenceIDs, "propose_decision", decision("Tabs", "the user said so")},
		{domain.BadEvidenceIDs, "propose_decision", with(decision("Tabs"), "evidence_ids", []int{1})},
		{domain.UnresolvableEvidence, "propose_decision", decision("Tabs", "e1", "e999")},
		{domain.EvidenceRoleNotAllowed, "propose_preference", preference("e2")},
		{domain.UnknownBucket, "propose_rumour", decision("Tabs", "e1")},
		{domain.UnknownField, "propose_decision", with(decision("Tabs", "e1"), "quote", "made up")},
		{domain.UnknownField, "propose_decision", with(decision("Tabs", "e1"), "fix", "another bucket's")},
		{domain.MissingField, "propose_decision", with(decision("Tabs", "e1"), "rationale", " N/A ")},
		{domain.BadFieldValue, "propose_decision", with(decision("Tabs", "e1"), "rationale", 7)},
		{domain.BadFieldValue, "propose_world_update", args{"title": "Tabs", "source": "hearsay", "evidence_ids": []string{"e1"}}},
		{domain.BadFieldValue, "propose_decision", `{"title": "Tabs", "evid`},
		{domain.BadFieldValue, "reinforce", `[1]`},
		{domain.MissingTitle, "propose_decision", decision("-", "e1")},
		{domain.UnknownIntent, "propose_decision", with(decision("Tabs", "e1"), "intent_id", "i1")},
		{domain.SupersedeUnknownCard, "propose_decision", with(decision("Tabs", "e1"), "supersedes", foreign.ID)},
		{domain.SupersedeInactiveCard, "propose_decision", with(decision("Tabs", "e1"), "supersedes", old.ID)},
		{domain.SupersedeOtherBucket, "propose_preference", with(preference("e1"), "supersedes", current.ID)},
		{domain.ReinforceUnknownCard, "reinforce", args{"card_id": foreign.ID, "evidence_ids": []string{"e1"}}},
		{domain.ReinforceUnknownCard, "reinforce", args{"evidence_ids": []string{"e1"}}},
		{domain.ReinforceInactiveCard, "reinforce", args{"card_id": old.ID, "evidence_ids": []string{"e1"}}},
	} {
		f.begin()
		f.observe(events(user("use tabs"), agent("I always use tabs.")), scripted.Call(tt.tool, tt.arguments))
		assert.Equal(t, []string{string(tt.code)}, f.outcomes(), tt.arguments)
		assert.Contains(t, f.lastRequest().Said("tool")[0], tt.code)
		assert.Equal(t, 2, f.cursor(), "a rejection is a settled no")
		covered[tt.code] = true
	}
	assert.Equal(t, before, f.cards())
	assert.Len(t, covered, len(domain.Codes()))
}

func TestAModelMayWorkStepByStep(t *testing.T) {
	f := newFixture(t)
	f.observe(events(user("we queue on NATS and store in Postgres")),
		scripted.Call("search", args{"query": "queue", "purpose": "maintenance"}),
		scripted.Call("propose_decision", decision("Queue on NATS", "e7")),
		scripted.Call("propose_decision", decision("Queue on NATS", "e1")),
		scripted.Call("propose_decision", decision("Store in Postgres", "e1")),
		scripted.Say(""))
	assert.Equal(t, []string{"unresolvable_evidence", "accepted", "accepted"}, f.outcomes())
}

func TestALoopEndsAfterTwelveRounds(t *testing.T) {
	f := newFixture(t)
	f.model.Always(scripted.Call("search", args{"query": "more"}).And("teleport", "{"))
	f.observe(events(user("hello")))
	assert.Len(t, f.model.Requests(), 12)
	assert.Empty(t, f.cards())
	attempt := f.attempts()[0]
	assert.True(t, attempt.Looped)
	assert.Equal(t, []int{12, 12}, []int{attempt.Rounds, attempt.BadCalls})
}

func TestCallsWrittenAsTextCount(t *testing.T) {
	f := newFixture(t)
	f.observe(events(user("we queue on NATS")),
		scripted.Say(`<card title="Queue on NATS"><evidence_ids>1</evidence_ids></card>`),
		scripted.Say(`<tool_call>{"name": "propose_decision", "arguments": {"title": "Queue on NATS", "rationale": "x", "evidence_ids": ["e1"]}}</tool_call>`))
	assert.Equal(t, "Queue on NATS", f.onlyCard().Title)
	assert.Equal(t, []string{"bad_field_value", "accepted"}, f.outcomes())
	assert.Empty(t, f.lastRequest().Said("tool"), "the provider knows of no call to answer")
}

func TestVersionsAndReinforcement(t *testing.T) {
	f := newFixture(t)
	first := f.learn("Queue on Redis", "we queue on Redis")

	f.observe(events(user("as I said, the queue is Redis")), scripted.Func(func(r scripted.Request) scripted.Reply {
		again := args{"card_id": r.Card("Queue on Redis"), "evidence_ids": []string{"e1"}}
		return scripted.Call("reinforce", again).And("reinforce", again)
	}))
	assert.Equal(t, []string{"reinforced", "duplicate"}, f.outcomes())
	assert.Len(t, f.onlyCard().Quotes, 2)

	f.begin()
	f.observe(events(user("queue on NATS from now on")), scripted.Call("propose_decision", with(decision("Queue on NATS", "e1"), "supersedes", first.ID)))
	assert.Equal(t, []string{"superseded"}, f.outcomes())
	newest := f.cards()[1]
	assert.Equal(t, 2, newest.Version)

	f.begin()
	f.conversation.History, f.clock = true, f.clock.AddDate(-1, 0, 0)
	f.observe(events(user("queue on Kafka")), scripted.Call("propose_decision", with(decision("Queue on Kafka", "e1"), "supersedes", newest.ID)))
	for _, card := range f.cards() {
		assert.Equal(t, card.ID == newest.ID, card.Active(), "old history never supersedes a newer fact: %s", card.Title)
	}
}

func TestTheAgentRepeatingAWhisperAddsNothing(t *testing.T) {
	f := newFixture(t)
	card := f.learn("Invoices round half to even", "invoices must round half to even")
	whisper := domain.Whisper{ID: "w", ConversationID: f.conversation.ID, CardID: card.ID, Lane: domain.LaneFast, Delivered: true}
	require.NoError(t, f.Ledger.RecordWhispers(t.Context(), []domain.Whisper{whisper}, nil))

	f.observe(events(user("how do invoices round?"), agent("As agreed, invoices round half to even. I chose decimals for speed.")),
		scripted.Call("reinforce", args{"card_id": card.ID, "evidence_ids": []string{"e1", "e2"}}).
			And("propose_decision", decision("Invoices round half to even", "e1", "e2")).
			And("propose_decision", args{"title": "Use even rounding on an invoice", "rationale": "agreed", "evidence_ids": []string{"e2"}}))
	assert.Equal(t, []string{"duplicate", "duplicate", "duplicate"}, f.outcomes())
	assert.Equal(t, card, f.onlyCard())

	f.observe(events(user("yes, half to even on invoices"), agent("Half to even it is. Totals use decimals, as floats drift.")),
		scripted.Call("reinforce", args{"card_id": card.ID, "evidence_ids": []string{"e3", "e4"}}).
			And("propose_decision", args{"title": "Totals use decimals", "rationale": "floats drift", "evidence_ids": []string{"e4"}}))
	assert.Equal(t, []string{"reinforced", "accepted"}, f.outcomes()[3:])
	assert.Len(t, f.cards()[0].Quotes, 2, "only the user's words were added")
}

func TestWhatTheModelWritesIsScrubbed(t *testing.T) {
	f := newFixture(t)
	secret := "ghp_" + strings.Repeat("a1B2c3D4e", 4)
	f.observe(events(user("we deploy by token")), scripted.Call("propose_decision", args{
		"title": "Deploy " + secret, "rationale": secret + "\x00", "body": secret, "cues": []string{secret}, "evidence_ids": []string{"e1"},
	}))
	card := f.onlyCard()
	for _, text := range []string{card.Title, card.Body, card.Fields.Rationale, card.Cues[0]} {
		assert.Contains(t, text, "[redacted:")
		assert.NotContains(t, text, "a1B2c3D4e")
	}
}
