package observer

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/redact"
)

// FuzzProposal takes a model's arguments, and the words that they cite, through the card rules. It needs no
// ledger and no model, so it runs far more cases than FuzzToolCall.
func FuzzProposal(f *testing.F) {
	long := strings.Repeat("错 error: no cents. ", 40)
	for bucket, arguments := range []string{
		`{"title":"t","who":"user","evidence_ids":["[E1]"],"suggest_global":true}`,
		`{"title":"Lint","trigger":"before a push","evidence_ids":"e1, e1","intent_id":"i1"}`,
		`{"title":"t","source":"Tool","replaces":"r","valid_from":"2026-02-01","evidence_ids":"[\"e2\"]"}`,
		`{"title":"Cents","body":"b","rationale":"r","cues":["c"],"evidence_ids":["e1","e3"],"supersedes":"c_1","intent_id":"i1"}`,
		`{"title":"no cents","symptom":"error","fix":"a\u0000b","evidence_ids":["e2","e3"]}`,
	} {
		f.Add(uint8(bucket), arguments, "remember that we count cents", long)
		f.Add(uint8(bucket), arguments, "remember:\n- "+long, "no")
	}
	o, now := &Observer{Scrub: redact.New().Text}, time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, kind uint8, arguments, typed, output string) {
		bucket, b := domain.Buckets()[int(kind)%len(domain.Buckets())], batchOf(now, typed, output)
		turn := &turn{Observer: o, batch: b, catalogue: newCatalogue(b), closed: map[string]bool{}, matched: map[string]bool{}}
		turn.catalogue.render(clipped())

		args, fields, err := parseProposal(arguments)
		var card domain.Card
		if err == nil {
			submission, refusal := turn.ground(bucket, args, fields)
			card, err = submission.Card.Recorded(now), refusal
		}
		if err != nil {
			rejection, ok := errors.AsType[*domain.RejectionError](err)
			require.True(t, ok && slices.Contains(domain.Codes(), rejection.Code), "%v", err)
			return
		}
		requireSound(t, card, b.Events)
		require.True(t, card.Twin(card), "a replay would add a twin")
		filing, err := card.Reinforce(card.Quotes)
		require.NoError(t, err)
		require.Equal(t, domain.Duplicate, filing.Outcome)
		if bucket.Personal() {
			requireSound(t, card.Everywhere(), b.Events)
		}
	})
}

// batchOf is a human's message, a failure and the agent repeating it, as capture would store them.
func batchOf(at time.Time, typed, output string) (b batch) {
	for i, e := range []domain.Event{
		{ID: "typed", Role: domain.RoleUser, Kind: domain.EventText, Text: typed},
		{ID: "failed", Role: domain.RoleTool, Kind: domain.EventToolError, Text: output},
		{ID: "said", Role: domain.RoleAssistant, Kind: domain.EventText, Text: output},
	} {
		e.Seq, e.At, e.Text = i+1, at, strings.ToValidUTF8(strings.ReplaceAll(e.Text, "\x00", ""), "")
		b.Events, b.Intents = append(b.Events, e), append(b.Intents, domain.Intents(e)...)
	}
	return b
}

// requireSound fails a card that breaks its bucket's rule, cannot be stored, or quotes words that nobody said.
func requireSound(t *testing.T, card domain.Card, events []domain.Event) {
	require.NoError(t, card.Validate())
	require.True(t, domain.Datable(card.ValidFrom))
	_, err := json.Marshal(card)
	require.NoError(t, err)
	require.True(t, utf8.ValidString(card.Title+card.Body))
	for _, q := range card.Quotes {
		require.LessOrEqual(t, utf8.RuneCountInString(q.Text), domain.MaxQuoteChars)
		require.True(t, slices.ContainsFunc(events, func(e domain.Event) bool {
			return e.ID == q.EventID && e.Role == q.Role && strings.Contains(e.Text, q.Text)
		}), "%q", q.Text)
	}
}
