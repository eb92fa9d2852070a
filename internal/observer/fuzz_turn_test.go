package observer_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

// Whatever a model calls, the batch is released and every card quotes words that were said.
func FuzzToolCall(f *testing.F) {
	for _, seed := range [][2]string{
		{"propose_decision", `{"title":"t","body":"b","rationale":"r","cues":["c"],"evidence_ids":["e1","e3"],"supersedes":"CARD","intent_id":"i1"}`},
		{"propose_decision", `{"title":"t","rationale":"r","evidence_ids":"e1","supersedes":"a\u0000b"}`},
		{"propose_world_update", `{"title":"t","source":"tool","valid_from":"0000-01-01","evidence_ids":["e3"]}`},
		{"propose_preference", `{"title":"t","who":"user","evidence_ids":["[E1]"],"suggest_global":true}`},
		{"reinforce", `{"card_id":"CARD","evidence_ids":["e1"]}`},
		{"search", `{"query":"cents last week","purpose":"whisper"}`},
		{"open_event", `{"event_ids":["e3"]}`},
		{"suggest_link", `{"card_ids":["CARD","c"],"relation":"same_as","reason":"r"}`},
		{"decline_intent", `{"intent_id":"i1","reason":"r"}`},
		{"deliver_whisper", `{"card_id":"CARD","quote_ids":["q1"]}`},
		{"mark_corrections", `{"event_ids":["e1"]}`},
	} {
		f.Add(seed[0], seed[1])
	}
	const earlier = "amounts are integer cents"
	said := events(user("remember that we count cents"), bash("make"), failed(strings.Repeat("错 error: no cents. ", 200)), agent("Done."))
	ledger := repotest.SQLite(f)
	f.Fuzz(func(t *testing.T, name, arguments string) {
		o := fixtureOn(t, ledger).apart()
		o.configure(func(c *config.Config) { c.Observer.IntentTurns, c.Budget.DailyTokens = 1, math.MaxInt })
		card := o.learn("Cents", earlier)
		o.observe(said, scripted.Call("search", args{"query": "cents", "purpose": "whisper"}).And(name, strings.ReplaceAll(arguments, "CARD", card.ID)))
		require.Equal(t, len(said), o.cursor())
		for _, card := range o.cards() {
			require.NoError(t, card.Validate())
			require.True(t, domain.Datable(card.ValidFrom))
			_, err := json.Marshal(card)
			require.NoError(t, err)
			for _, q := range card.Quotes {
				require.True(t, q.Text == earlier || slices.ContainsFunc(said, func(e domain.Event) bool { return e.Role == q.Role && strings.Contains(e.Text, q.Text) }), q.Text)
			}
		}
	})
}
