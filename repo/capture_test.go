package repo_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

// captureInto stores events and digests as if read from the file of a session, and returns its conversation.
func captureInto(t *testing.T, l *repo.Ledger, session string, events []domain.Event, digests ...domain.Digest) domain.Conversation {
	t.Helper()
	require.NoError(t, l.NoteTranscripts(t.Context(), domain.Transcript{ID: session}))
	transcript, err := l.Transcript(t.Context(), session)
	require.NoError(t, err)
	capture := repo.Capture{
		Conversation: domain.Conversation{ID: session, PersonID: domain.Self, Workspace: domain.Workspace{ProjectID: shop.ProjectID}},
		Events:       events, Digests: digests, Verbatim: true,
	}
	chunk := domain.Chunk{Position: transcript.Position + "+"}
	require.NoError(t, l.CaptureChunk(t.Context(), transcript, chunk, capture))
	require.ErrorIs(t, l.CaptureChunk(t.Context(), transcript, chunk, capture), repo.ErrPositionMoved)
	c, err := l.Conversation(t.Context(), session)
	require.NoError(t, err)
	return c
}

func TestCapture_DeclinesAnIntentThatIsAQuestion(t *testing.T) {
	l := repotest.SQLite(t)
	captureInto(t, l, "a", []domain.Event{{ID: "1", Role: domain.RoleUser, Text: "Remember that time we broke prod?", At: march(1)}})
	declined, err := l.IntentsWithoutCard(t.Context())
	require.NoError(t, err)
	require.Len(t, declined, 1)
	require.Equal(t, domain.IntentDeclined, declined[0].State)
	require.Empty(t, declined[0].CardID)
	require.Contains(t, declined[0].Reason, "it is a question")
}

func TestCapture_CountsEachEventAndTurnOnce(t *testing.T) {
	repotest.Each(t, func(t *testing.T, l *repo.Ledger) {
		events := []domain.Event{
			{ID: "1", Line: 3, Role: domain.RoleUser, Text: "Please remember that we ship on 'Fridays'?", At: march(1)},
			{ID: "2", Line: 9, Role: domain.RoleAssistant, Text: "Remember that I am only the agent."},
			{ID: "3", Line: 9, Role: domain.RoleAssistant, Text: `C:\new`},
		}
		open := domain.Digest{ID: "t1", StartedAt: march(1), TurnText: domain.TurnText{Calls: []domain.ToolCall{{Name: "Bash", Args: `{"a":"\n"}`}}}}
		done := open
		done.Ended, done.ModelSteps = domain.EndedCompleted, 1

		captureInto(t, l, "a", events[:1], open)
		c := captureInto(t, l, "a", events, done)
		require.Equal(t, []int{3, 2, 1}, []int{c.Events, c.Records, c.Turns})

		fork := captureInto(t, l, "b", append(events, domain.Event{ID: "4", Line: 12}), done, domain.Digest{ID: "t2"})
		require.Equal(t, []int{1, 1, 1}, []int{fork.Events, fork.Records, fork.Turns})

		var cards []domain.Card
		for page, err := range l.ProjectCards(t.Context(), c.ProjectID) {
			require.NoError(t, err)
			cards = append(cards, page...)
		}
		require.Len(t, cards, 1)
		card := cards[0]
		require.Equal(t, events[0].Text, card.Quotes[0].Text)
		known, err := l.Knowledge(t.Context(), c)
		require.NoError(t, err)
		require.True(t, known.Cards[card.ID])
	})
}
