package repo_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func mixedCards() []domain.Card {
	random := rand.New(rand.NewPCG(5, 6))
	var cards []domain.Card
	for i := range 120 {
		card := decisionSaid("c"+strconv.Itoa(i), "Fact "+strconv.Itoa(i), 1+random.IntN(9)).Recorded(march(20))
		card.ValidFrom, card.ProjectID = march(1+random.IntN(9)), []string{"p_shop", "p_blog"}[random.IntN(2)]
		if random.IntN(3) == 0 {
			card.Bucket, card.Fields, card.Global = domain.Preference, domain.Fields{Who: "user"}, random.IntN(2) == 0
		}
		if random.IntN(4) == 0 {
			card.SupersededBy, card.SupersededAt = "r_1", march(1+random.IntN(9))
		}
		cards = append(cards, card)
	}
	return cards
}

func TestBrowseCards_PagesGiveEachMatchingCardOnce(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		cards := mixedCards()
		require.NoError(t, l.PutCards(t.Context(), cards, nil))

		for _, f := range []repo.CardFilter{{}, {ProjectID: "p_shop"}, {Bucket: domain.Preference}, {AsOf: march(5)}, {ProjectID: "p_blog", Bucket: domain.Decision, AsOf: march(7)}} {
			var want, got []string
			for _, c := range cards {
				if (f.ProjectID == "" || c.Global || c.ProjectID == f.ProjectID) && (f.Bucket == "" || c.Bucket == f.Bucket) &&
					(f.AsOf.IsZero() && c.Active() || !f.AsOf.IsZero() && c.StoodAt(f.AsOf)) {
					want = append(want, c.ID)
				}
			}
			for after := ""; ; after = got[len(got)-1] {
				page, err := l.BrowseCards(t.Context(), f, after, 7)
				require.NoError(t, err)
				if got = append(got, domain.CardIDs(page)...); len(page) < 7 {
					break
				}
			}
			require.NotEmpty(t, want)
			require.ElementsMatch(t, want, got, "%+v", f)
		}
	})
}

func TestBrowse_WhispersAndConversations(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		ctx := t.Context()
		for day, id := range []string{"a", "b", "c"} {
			mustFile(t, l, decisionSaid(id, "Fact "+id, 1), domain.Accepted)
			c := domain.Conversation{ID: id, PersonID: domain.Self, Workspace: domain.Workspace{ProjectID: "p_shop"}, Turns: day, StartedAt: march(1 + day)}
			require.NoError(t, l.TouchConversation(ctx, c))
			require.NoError(t, l.RecordWhispers(ctx, []domain.Whisper{{ID: id, ConversationID: id, CardID: id, Delivered: day > 0, At: march(1)}}, nil))
		}
		for after, want := range map[string]int{"": 2, "c": 1, "b": 0} {
			conversations, err := l.BrowseConversations(ctx, shop, after, 10)
			require.NoError(t, err)
			require.Len(t, conversations, want, "one without a turn is left out")
			whispers, err := l.BrowseWhispers(ctx, repo.WhisperFilter{}, after, 10)
			require.NoError(t, err)
			require.Len(t, whispers, want, "one that is only queued is left out")
		}
		glance, err := l.Glance(ctx, "a", 5)
		require.NoError(t, err)
		require.Empty(t, glance.Opening)
	})
}
