package repo_test

import (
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
