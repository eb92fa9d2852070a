package repo_test

import (
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

var shop = domain.Scope{PersonID: domain.Self, ProjectID: "p_shop"}

func march(day int) time.Time { return time.Date(2026, 3, day, 12, 0, 0, 0, time.UTC) }

func decisionSaid(id, title string, day int) domain.Card {
	return domain.Card{
		ID: id, PersonID: shop.PersonID, ProjectID: shop.ProjectID, Bucket: domain.Decision, Title: title,
		Fields: domain.Fields{Rationale: "it's what the team knows"},
		Quotes: []domain.Quote{{Role: domain.RoleUser, Text: title + "?", At: march(day), EventID: "e_" + id, ConversationID: "s_" + id}},
	}
}

func mustFile(t *testing.T, l *repo.Ledger, card domain.Card, want domain.Outcome) domain.Card {
	t.Helper()
	filing, err := l.AddCard(t.Context(), card)
	require.NoError(t, err)
	require.Equal(t, want, filing.Outcome)
	return filing.Card
}

func requireRejection(t *testing.T, want domain.Code, err error) {
	t.Helper()
	var rejection *domain.RejectionError
	require.ErrorAs(t, err, &rejection)
	require.Equal(t, want, rejection.Code)
}

func TestAddCard_ReplayAndTwins(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		first := mustFile(t, l, decisionSaid("a", "Use pnpm", 1), domain.Accepted)
		mustFile(t, l, decisionSaid("a", "Use pnpm", 1), domain.Duplicate)
		twin := mustFile(t, l, decisionSaid("b", "use  PNPM.", 2), domain.Reinforced)
		mustFile(t, l, decisionSaid("b", "use  PNPM.", 2), domain.Duplicate)
		require.Equal(t, first.ID, twin.ID)

		stored, err := l.Card(t.Context(), "a")
		require.NoError(t, err)
		require.Equal(t, twin.Quotes, stored.Quotes)
		require.Equal(t, 1, stored.Reinforced)
		require.True(t, stored.SupersededAt.IsZero())

		elsewhere := decisionSaid("c", "Use pnpm", 3)
		elsewhere.ProjectID = "p_other"
		mustFile(t, l, elsewhere, domain.Accepted)
	})
}

func TestAddCard_RacingTwinsMakeOneCard(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		var writers sync.WaitGroup
		for i := range 8 {
			writers.Go(func() {
				_, err := l.AddCard(t.Context(), decisionSaid(strconv.Itoa(i), "Use pnpm", 1))
				assert.NoError(t, err)
			})
		}
		writers.Wait()
		var cards []domain.Card
		for page, err := range l.ProjectCards(t.Context(), shop.ProjectID) {
			require.NoError(t, err)
			cards = append(cards, page...)
		}
		require.Len(t, cards, 1)
		require.Len(t, cards[0].Quotes, 8)
	})
}

func TestAddCard_Versions(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		replacing := func(old, id, title string, day int) domain.Card {
			card := decisionSaid(id, title, day)
			card.Supersedes = old
			return card
		}
		mustFile(t, l, decisionSaid("npm", "Use npm", 1), domain.Accepted)
		require.Equal(t, 2, mustFile(t, l, replacing("npm", "pnpm", "Use pnpm", 20), domain.Superseded).Version)
		late := mustFile(t, l, replacing("pnpm", "yarn", "Use yarn", 10), domain.Accepted)
		require.False(t, late.Active(), "history read late must not replace a newer fact")

		for _, id := range []string{"npm", "yarn", "pnpm"} {
			versions, err := l.History(t.Context(), id)
			require.NoError(t, err)
			require.Equal(t, []string{"npm", "yarn", "pnpm"}, domain.CardIDs(versions))
			require.True(t, versions[0].StoodAt(march(5)))
			require.False(t, versions[0].StoodAt(march(15)))
			require.True(t, versions[1].StoodAt(march(15)))
			require.Equal(t, []int{1, 2, 3}, []int{versions[0].Version, versions[1].Version, versions[2].Version})
			require.False(t, versions[2].StoodAt(march(5)))
			require.True(t, versions[2].Active())
		}

		_, err := l.AddCard(t.Context(), replacing("npm", "x", "Use bun", 25))
		requireRejection(t, domain.SupersedeInactiveCard, err)
		_, err = l.AddCard(t.Context(), replacing("missing", "x", "Use bun", 25))
		requireRejection(t, domain.SupersedeUnknownCard, err)
		foreign := replacing("pnpm", "x", "Use bun", 25)
		foreign.ProjectID = "p_other"
		_, err = l.AddCard(t.Context(), foreign)
		requireRejection(t, domain.SupersedeUnknownCard, err)
		preference := replacing("pnpm", "x", "Use bun", 25)
		preference.Bucket, preference.Fields = domain.Preference, domain.Fields{Who: "user"}
		_, err = l.AddCard(t.Context(), preference)
		requireRejection(t, domain.SupersedeOtherBucket, err)
	})
}

func TestAddCard_OnlyTheUserReplacesAGlobalCard(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		everywhere, here := decisionSaid("tabs", "Tabs", 1), decisionSaid("spaces", "Spaces in this repository", 2)
		everywhere.Bucket, everywhere.Fields, everywhere.Global = domain.Preference, domain.Fields{Who: "user"}, true
		here.Bucket, here.Fields, here.Supersedes = everywhere.Bucket, everywhere.Fields, "tabs"
		mustFile(t, l, everywhere, domain.Accepted)
		require.False(t, mustFile(t, l, here, domain.Accepted).Global)
		pending, err := l.PendingReviews(t.Context(), shop.ProjectID)
		require.NoError(t, err)
		require.Equal(t, []string{"spaces", "tabs"}, pending[0].Cards)
	})
}

func TestAnswerReview(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		answer := func(relation domain.Relation, ids ...string) error {
			review := domain.NewReview(shop, relation, ids, "")
			require.NoError(t, l.Suggest(t.Context(), review))
			_, err := l.AnswerReview(t.Context(), review.ID, domain.ReviewAccepted)
			return err
		}
		taste := decisionSaid("taste", "Short commits", 3)
		taste.Bucket, taste.Fields = domain.Preference, domain.Fields{Who: "user"}
		for _, card := range []domain.Card{decisionSaid("a", "Use pnpm", 1), decisionSaid("b", "Install with pnpm", 2), taste} {
			mustFile(t, l, card, domain.Accepted)
		}

		requireRejection(t, domain.SupersedeOtherBucket, answer(domain.SameAs, "a", "taste"))
		requireRejection(t, domain.BadFieldValue, answer(domain.MakeGlobal, "a"))
		require.NoError(t, answer(domain.Contradicts, "a", "taste"))
		require.NoError(t, answer(domain.SameAs, "a", "b"))
		require.NoError(t, answer(domain.MakeGlobal, "taste"))
		require.ErrorContains(t, answer(domain.MakeGlobal, "b"), "has since been replaced by a")

		cards, err := l.Cards(t.Context(), "a", "b")
		require.NoError(t, err)
		require.Len(t, cards[0].Quotes, 2)
		require.Equal(t, "a", cards[1].SupersededBy)
		links, err := l.Links(t.Context(), "taste")
		require.NoError(t, err)
		require.Equal(t, []domain.Link{{CardID: "taste", OtherID: "a", Relation: domain.Contradicts}}, links)
		standing, err := l.Standing(t.Context(), domain.Scope{PersonID: domain.Self, ProjectID: "p_other"}, 10)
		require.NoError(t, err)
		require.Equal(t, []string{"taste"}, domain.CardIDs(standing))
		pending, err := l.PendingReviews(t.Context(), shop.ProjectID)
		require.NoError(t, err)
		require.Len(t, pending, 3)
	})
}

func TestAddCard_ADateInTheFutureKeepsNoCardFromBeingReplaced(t *testing.T) {
	l := repotest.SQLite(t)
	pass := stopClock(l)
	mustFile(t, l, decisionSaid("said", "Use npm", 20), domain.Accepted)
	pass(10 * 24 * time.Hour)
	mustFile(t, l, decisionSaid("recorded", "Use make", 11), domain.Accepted)
	pass(-8 * 24 * time.Hour)
	for _, old := range []string{"said", "recorded"} {
		next := decisionSaid("after_"+old, "Use just", 2)
		next.Supersedes = old
		require.True(t, mustFile(t, l, next, domain.Superseded).Active(), old)
	}
}

func TestFileProposal_FollowsAMergeDuringTheModelsTurn(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		card := decisionSaid("a", "Use pnpm", 1)
		c := captureInto(t, l, "s_a", []domain.Event{{ID: "e_a", Role: domain.RoleUser, Text: "Use pnpm?"}})
		require.NoError(t, l.MergeProjects(t.Context(), shop.ProjectID, "p_store"))
		batch := domain.Batch{ConversationID: c.ID, FirstRecord: 1, LastRecord: 1}
		filing, err := l.FileProposal(t.Context(), batch, domain.Proposal{ID: "1"}, repo.Submission{Card: card})
		require.NoError(t, err)
		require.Equal(t, "p_store", filing.Card.ProjectID)
	})
}
