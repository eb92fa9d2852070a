package server_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

func TestTheSameLessonLearnedApartIsOneCard(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	first, second := ada.add(decision("use cents")), bo.add(decision("Use cents"))
	syncAll(ada, bo)
	require.Equal(t, []string{"use cents"}, bo.titles())
	versions, err := bo.Ledger.History(t.Context(), second.ID)
	require.NoError(t, err)
	require.Contains(t, domain.CardIDs(versions), first.ID, "the id that bo was given still leads to the fact")
	card, err := bo.Ledger.Card(t.Context(), first.ID)
	require.NoError(t, err)
	require.Equal(t, 1, card.Reinforced)
	require.Equal(t, []string{"ada", ""}, []string{card.Quotes[0].Author, card.Quotes[1].Author})
}

func TestOnlyItsAuthorReplacesACardWithoutReview(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	next := decision("use pnpm")
	next.Supersedes = ada.add(decision("use npm")).ID
	next = ada.add(next)
	syncAll(ada, bo)
	require.Equal(t, []string{"use pnpm"}, bo.titles())
	require.Empty(t, bo.reviews())

	// An import stores versions as they are given, so only the server stands in its way.
	rival := withID("rival", decision("use yarn"))
	rival.Supersedes = next.ID
	bo.load(rival)
	syncAll(bo, ada)
	for _, l := range []*laptop{ada, bo} {
		require.Equal(t, []string{"use pnpm", "use yarn"}, l.titles())
		require.Len(t, l.reviews(), 1)
	}
	_, err := ada.Ledger.AnswerReview(t.Context(), ada.reviews()[0].ID, domain.ReviewDismissed)
	require.NoError(t, err)
	syncAll(ada, bo)
	require.Empty(t, bo.reviews())
	require.Equal(t, []string{"use pnpm", "use yarn"}, bo.titles())
}

func TestImportedIDsNeverTouchAnotherCard(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.laptop("ada", shop), w.laptop("bo", shop), w.laptop("cy", "example.com/acme/payroll")
	habit := domain.Verbatim(domain.Quote{Role: domain.RoleUser, Text: "I prefer tabs"}, false)
	ada.load(withID("c1", decision("ada's first")), withID("c2", habit), withID("c3", decision("ada's third")), withID("c4", decision("ada's fourth")))
	_, err := ada.Ledger.ForgetCard(t.Context(), "c3")
	require.NoError(t, err)
	ada.sync()
	diary := *bo
	diary.scope.ProjectID = "p_diary"
	diary.load(withID("c4", decision("bo's private one")))
	bo.load(withID("c1", decision("bo's first")), withID("c2", decision("bo's second")), withID("c3", decision("bo's third")))
	cy.load(withID("c1", decision("ada's first")))
	syncAll(bo, cy, ada)
	shared := []string{"ada's first", "ada's fourth", "bo's first", "bo's second", "bo's third"}
	require.Equal(t, shared, bo.titles())
	require.Equal(t, append([]string{"I prefer tabs"}, shared...), ada.titles())
	require.Equal(t, []string{"bo's private one"}, diary.titles())
	require.Len(t, cy.cards(), 1)
	require.Len(t, cy.cards()[0].Quotes, 1)

	// Naming a card that is out of sight forgets nothing.
	for _, l := range []*laptop{bo, cy} {
		_, err := l.Client.Upload(t.Context(), l.scope.ProjectID, domain.Upload{ForgottenCards: []string{"c2"}})
		require.NoError(t, err)
	}
	ada.sync()
	require.Contains(t, ada.titles(), "I prefer tabs")
}

func TestAForgottenCardReturnsOnlyByAFreshImport(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	card := withID("c1", decision("use cents"))
	ada.load(card)
	syncAll(ada, bo)
	require.NoError(t, ada.Ledger.Unshare(t.Context(), ada.scope.ProjectID))
	_, err := bo.Ledger.ForgetCard(t.Context(), "c1")
	require.NoError(t, err)
	bo.sync()
	ada.share(shop) // with a stale copy
	syncAll(ada, bo)
	require.Empty(t, ada.cards())
	require.Empty(t, bo.cards())

	ada.load(card)
	syncAll(ada, bo)
	require.Equal(t, []string{"use cents"}, bo.titles())
}

// say captures one-line turns in a conversation whose ids every laptop repeats.
func (l *laptop) say(lines ...string) domain.Conversation {
	c := domain.Conversation{ID: "s_same", PersonID: domain.Self, Workspace: domain.Workspace{ProjectID: l.scope.ProjectID}}
	capture := repo.Capture{Conversation: c}
	for i, line := range lines {
		turn := fmt.Sprint("t_", i)
		capture.Events = append(capture.Events, domain.Event{ID: fmt.Sprint("e_", i), TurnID: turn, Line: i, Role: domain.RoleUser, Kind: domain.EventText, Text: line, At: time.Now()})
		capture.Digests = append(capture.Digests, domain.Digest{ID: turn, TurnText: domain.TurnText{Prompt: line}, StartedAt: time.Now(), Followed: i < len(lines)-1})
	}
	transcript := domain.Transcript{ID: "f_same"}
	require.NoError(l.t, l.Ledger.NoteTranscripts(l.t.Context(), transcript))
	require.NoError(l.t, l.Ledger.CaptureChunk(l.t.Context(), transcript, domain.Chunk{}, capture))
	return c
}

func (w *world) conversation(name string) (domain.Conversation, error) {
	return w.ledger.Conversation(w.t.Context(), domain.Scope{PersonID: domain.MemberID(name), ProjectID: domain.TeamProjectID(shop)}.Qualify("s_same"))
}

func TestForgettingAConversationTakesOnlyItsOwnWords(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	for l, words := range map[*laptop]string{ada: "ada says cents", bo: "bo says cents"} {
		card := decision("use cents")
		card.Quotes = []domain.Quote{{Role: domain.RoleUser, Text: words, EventID: "e_0", ConversationID: l.say(words).ID}}
		l.add(card)
	}
	syncAll(ada, bo)
	_, err := ada.Ledger.ForgetConversation(t.Context(), "s_same")
	require.NoError(t, err)
	syncAll(ada, bo)

	_, err = w.conversation("ada")
	require.ErrorIs(t, err, domain.ErrNotFound)
	kept, err := w.conversation("bo")
	require.NoError(t, err)
	require.Equal(t, 1, kept.Events)
	require.Equal(t, []string{"use cents"}, ada.titles())
	for _, card := range append(ada.cards(), bo.cards()...) {
		require.Len(t, card.Quotes, 1)
		require.Equal(t, "bo says cents", card.Quotes[0].Text)
	}
}

func TestMuchAtOnceGoesInPagesAndOnlyOnce(t *testing.T) {
	const n = domain.MaxUploadItems + 20
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	var lines []string
	var cards []domain.Card
	for i := range n {
		lines, cards = append(lines, fmt.Sprint("line ", i)), append(cards, decision(fmt.Sprint("rule ", i)))
	}
	ada.load(cards...)
	ada.say(lines...)
	w.loseAnswers.Store(true)
	require.Error(t, ada.Sync(t.Context(), domain.Job{}))
	w.loseAnswers.Store(false)
	ada.sync()
	ada.say(append(lines, "one more")...)
	syncAll(ada, bo)
	require.Len(t, bo.cards(), n)
	c, err := w.conversation("ada")
	require.NoError(t, err)
	require.Equal(t, []int{n + 1, n + 1}, []int{c.Events, c.Turns})
	local, err := ada.Ledger.Conversation(t.Context(), "s_same")
	require.NoError(t, err)
	require.Equal(t, local.Records, local.Observed)

	require.NoError(t, w.ledger.RemoveMember(t.Context(), domain.MemberID("ada")))
	content, err := w.ledger.BatchContent(t.Context(), domain.Batch{ConversationID: c.ID, FirstRecord: 1, LastRecord: c.Records})
	require.NoError(t, err)
	require.Empty(t, content.Events, "what was ada's alone goes with her")
}

func TestBeingBarredFromAProjectReachesTheCopy(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	ada.add(decision("ada's"))
	bo.add(decision("bo's"))
	syncAll(ada, bo)
	require.NoError(t, w.ledger.LeaveProject(t.Context(), domain.Scope{PersonID: domain.MemberID("bo"), ProjectID: bo.scope.ProjectID}, true))
	bo.add(decision("bo's later one"))
	syncAll(bo, ada)
	require.Equal(t, []string{"bo's", "bo's later one"}, bo.titles())
	require.Equal(t, []string{"ada's", "bo's"}, ada.titles())
	require.ErrorIs(t, bo.Client.Join(t.Context(), shop), domain.ErrNotInProject)
}

func TestAReplacedTokenHoldsTheExchangeAndDropsNothing(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.laptop("ada", shop), w.laptop("bo", shop)
	ada.add(decision("ada's"))
	syncAll(ada, bo)
	w.token("Bo")
	var held *domain.HoldError
	require.ErrorAs(t, bo.Sync(t.Context(), domain.Job{}), &held)
	require.Equal(t, domain.TeamTokenRefused, held.Reason)
	require.Equal(t, []string{"ada's"}, bo.titles())
}
