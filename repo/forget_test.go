package repo_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

func forgetTitle(t *testing.T, l *repo.Ledger, title string) {
	t.Helper()
	card := mustFile(t, l, decisionSaid("c_forgotten", title, 1), domain.Accepted)
	_, err := l.ForgetCard(t.Context(), card.ID)
	require.NoError(t, err)
}

func TestForget_ReachesACorrectionThatTheNextPromptWasCutShortOf(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		const kept, rest = "no, that is wrong", ": the vault mascot is a quokkazebra"
		c := captureInto(t, l, "a", nil,
			domain.Digest{ID: "t1", TurnText: domain.TurnText{Prompt: "name the mascot", Reply: kept, Correction: kept + rest}},
			domain.Digest{ID: "t2", TurnText: domain.TurnText{Prompt: kept}})

		forgetTitle(t, l, "The vault mascot is a quokkazebra")
		turns, err := l.MarkedTurns(t.Context(), c.ID, 1, 1)
		require.NoError(t, err)
		require.Empty(t, turns[0].Correction)
	})
}

func TestForget_KeepsOutThePoolsCopyOfADeclinedIntent(t *testing.T) {
	l := repotest.SQLite(t)
	require.NoError(t, l.Share(t.Context(), domain.Project{ID: shop.ProjectID}, shop.ProjectID))
	said := domain.Event{ID: "1", Role: domain.RoleUser, Text: "remember that the vault mascot is a quokkazebra\n\nremember that lunch is at noon", At: march(1)}
	c := captureInto(t, l, "a", []domain.Event{said})
	var inbox domain.Inbox
	for _, intent := range domain.Intents(said) {
		intent.ID += "_pool" // the laptop's own goes only once it is sent
		intent.ConversationID, intent.State, intent.Reason = c.ID, domain.IntentDeclined, "it is trivia"
		inbox.Deferred = append(inbox.Deferred, intent)
	}
	require.NoError(t, l.CopyInbox(t.Context(), repo.CheckIn{}, inbox))

	forgetTitle(t, l, "The vault mascot is a quokkazebra")
	require.NoError(t, l.CopyInbox(t.Context(), repo.CheckIn{}, inbox))
	left, err := l.IntentsWithoutCard(t.Context())
	require.NoError(t, err)
	require.Len(t, left, 1)
	require.Equal(t, "remember that lunch is at noon", left[0].Text)
}

// saidOften captures more turns than one statement takes, each with a request to remember and the agent's own words for it.
func saidOften(t *testing.T, l *repo.Ledger, session string, fact func(turn int) string) {
	t.Helper()
	var events []domain.Event
	var digests []domain.Digest
	for i := range 510 {
		turnID, said := fmt.Sprint(session, "_t", i), "remember that "+fact(i)
		events = append(events,
			domain.Event{ID: turnID + "_u", TurnID: turnID, Line: 2 * i, Role: domain.RoleUser, Text: said, At: march(1)},
			domain.Event{ID: turnID + "_a", TurnID: turnID, Line: 2*i + 1, Role: domain.RoleAssistant, Text: "noted", At: march(1)})
		digests = append(digests, domain.Digest{ID: turnID, TurnText: domain.TurnText{Prompt: said}})
	}
	captureInto(t, l, session, events, digests...)
}

// wordsLeft returns the text that a conversation's events and digests still hold.
func wordsLeft(t *testing.T, l *repo.Ledger, id string) (left string) {
	t.Helper()
	content, err := l.BatchContent(t.Context(), domain.Batch{ConversationID: id, FirstRecord: 1, LastRecord: 2000})
	require.NoError(t, err)
	for _, e := range content.Events {
		left += e.Text
	}
	turns, err := l.MarkedTurns(t.Context(), id, 1, 2000)
	require.NoError(t, err)
	for _, turn := range turns {
		left += turn.Prompt
	}
	return left
}

func TestForget_ACardWithManyQuotes(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		saidOften(t, l, "a", func(int) string { return "port 80" }) // too short to be found as a copy
		for cards, err := range l.ProjectCards(t.Context(), shop.ProjectID) {
			require.NoError(t, err)
			_, err = l.ForgetCard(t.Context(), cards[0].ID)
			require.NoError(t, err)
		}
		require.Empty(t, wordsLeft(t, l, "a"))
	})
}

func TestForget_AConversationWithManyCards(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		saidOften(t, l, "a", func(turn int) string { return fmt.Sprintf("shard %d is special", turn) })
		captureInto(t, l, "b", []domain.Event{{ID: "1", Role: domain.RoleAssistant, Text: "Hello.\nSo shard 509 is special."}, {ID: "2", Text: "Bye."}})
		result, err := l.ForgetConversation(t.Context(), "a")
		require.NoError(t, err)
		require.Equal(t, 510, result.Cards)
		require.Equal(t, "Hello.\nBye.", wordsLeft(t, l, "b"))
		backlog, err := l.Backlog(t.Context())
		require.NoError(t, err)
		i := slices.IndexFunc(backlog, func(b domain.Backlog) bool { return b.Kind == domain.JobObserve })
		require.Equal(t, 1, backlog[i].Jobs, "only the other conversation is still to be read")
	})
}
