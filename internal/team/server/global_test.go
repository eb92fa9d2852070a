package server_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
)

const preferTabs = "I prefer tabs over spaces."

// preferring gives the laptop a preference that quotes a longer message, and a suggestion to make it global.
func (l *laptop) preferring(origin domain.Origin) (domain.Card, domain.Review) {
	words := "The Contoso merger closes on Friday. " + preferTabs
	card := l.add(domain.Card{
		Bucket: domain.Preference, Title: "Prefers tabs over spaces", Fields: domain.Fields{Who: "user"}, Origin: origin,
		Quotes: []domain.Quote{{Role: domain.RoleUser, Text: words, EventID: "e_0", ConversationID: l.say(words).ID}},
	})
	review := domain.NewReview(l.scope, domain.MakeGlobal, []string{card.ID}, "")
	require.NoError(l.t, l.Ledger.Suggest(l.t.Context(), review))
	l.sync()
	return card, review
}

func TestACardMadeGlobalOnALaptopLeavesTheRestOfItsMessageBehind(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	_, review := ada.preferring(domain.ByObserver)
	_, err := ada.Ledger.AnswerReview(t.Context(), review.ID, domain.ReviewAccepted)
	require.NoError(t, err)
	syncAll(ada)

	card := ada.cards()[0]
	require.True(t, card.Global)
	require.Equal(t, preferTabs, card.Quotes[0].Text)
}

func TestMakingGlobalWhatTheTeamHasSinceReplacedHoldsNothingUp(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	card, review := ada.preferring(domain.ByObserver)
	inPool := memory.Service{Ledger: w.ledger, Scrub: ada.memory.Scrub}
	_, err := inPool.Correct(t.Context(), domain.Scope{PersonID: domain.MemberID("ada"), ProjectID: ada.scope.ProjectID}, card.ID, memory.Correction{Title: "Prefers spaces"})
	require.NoError(t, err)

	_, err = ada.Ledger.AnswerReview(t.Context(), review.ID, domain.ReviewAccepted)
	require.NoError(t, err)
	syncAll(ada)
	require.Equal(t, []string{"Prefers spaces"}, ada.titles())
}

func TestTheFeedBringsNoMessageBackToACardThatIsGlobalOnlyOnItsLaptop(t *testing.T) {
	w := newWorld(t)
	ada := w.laptop("ada", shop)
	card, review := ada.preferring(domain.ByUser)
	card.Global, card.Quotes = true, []domain.Quote{{Role: domain.RoleUser, Text: "tabs everywhere"}}
	require.Equal(t, preferTabs, ada.add(card).Quotes[0].Text)
	_, err := ada.Ledger.AnswerReview(t.Context(), review.ID, domain.ReviewDismissed) // which puts the card in the feed
	require.NoError(t, err)
	syncAll(ada)

	card = ada.cards()[0]
	require.True(t, card.Global)
	require.Equal(t, preferTabs, card.Quotes[0].Text)
}
