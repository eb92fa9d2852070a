package domain_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

// A card that has passed its bucket's rule still passes it after each thing that the ledger does to it.
func FuzzCardRules(f *testing.F) {
	f.Add("Preference", "Tabs", "who", "user", "I like tabs. Fix the build; 用制表符。", "tabs again")
	f.Add("workflow habit", "Lint first", "Trigger", "before a push", "lint\nthen push", "\n\nno")
	f.Add("world_update", "Moved", "valid_from", "2026-02-01", "we moved", "n/a")
	f.Add("decision", " "+strings.Repeat("长", 200), "rationale", "don't -F", "q", "q")
	now := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, bucket, title, field, value, said, saidAgain string) {
		quote := func(id, text string) []domain.Quote {
			return []domain.Quote{{Role: domain.RoleUser, EventID: id, Text: text, At: now}}
		}
		card, values := domain.Card{ID: "a", Title: title, Quotes: quote("e1", said)}, map[string]string{field: value}
		if card.Bucket, _ = domain.ParseBucket(bucket); card.Bucket == domain.WorldUpdate {
			values["source"] = "user"
		}
		card.Fields, _ = domain.ParseFields(values)
		if card = card.Recorded(now); card.Validate() != nil {
			return
		}
		later := []domain.Card{card}
		if card.Bucket.Personal() {
			later = append(later, card.Everywhere())
		}
		for _, card := range later {
			if filing, err := card.Reinforce(quote("e2", saidAgain)); err == nil {
				later = append(later, filing.Card)
			}
		}
		for _, c := range later {
			require.NoError(t, c.Validate())
			require.True(t, c.Twin(card))
			_, err := json.Marshal(c)
			require.NoError(t, err)
			for _, q := range c.Quotes {
				require.True(t, strings.Contains(said, q.Text) || strings.Contains(saidAgain, q.Text), "%q", q.Text)
			}
		}
	})
}

// An intent is the user's exact words, and an event that is shortened keeps to its limit.
func FuzzIntents(f *testing.F) {
	f.Add("hello\nPlease, remember that we ship on Fridays,\nunless it rains\n```\nremember: x\n```", uint8(40))
	f.Add("记住：\n- 先备份\r\n\n#remember a?", uint8(0))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		e := domain.Event{Role: domain.RoleUser, Text: strings.ToValidUTF8(text, "")}
		for _, intent := range domain.Intents(e) {
			require.Contains(t, e.Text, intent.Text)
			require.NotEmpty(t, domain.Fact(intent.Text))
		}
		require.LessOrEqual(t, utf8.RuneCountInString(e.Shortened(int(limit)).Text), int(limit))
	})
}
