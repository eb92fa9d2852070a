package server_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

// view is what every copy of a project's cards must agree on.
func view(cards []domain.Card) (lines []string) {
	for _, c := range cards {
		line := fmt.Sprint(c.ID, " ", c.Title, " v", c.Version, " <", c.Supersedes, " >", c.SupersededBy, " x", c.Reinforced)
		for _, q := range c.Quotes {
			line += " | " + q.Text
		}
		lines = append(lines, line)
	}
	return lines
}

func TestCopiesConverge(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			play := &play{t: t, rand: rand.New(rand.NewPCG(seed, 7)), forgotten: map[string]bool{}}
			laptops := []*laptop{w.laptop("ada", shop), w.laptop("bo", shop), w.laptop("cy", shop)}
			offline := make([]bool, len(laptops))
			for step := range 120 {
				i := play.rand.IntN(len(laptops))
				play.edit(laptops[i], step)
				switch offline[i] = offline[i] != (play.rand.IntN(6) == 0); {
				case offline[i]:
				case play.rand.IntN(5) == 0:
					w.loseAnswers.Store(true)
					require.Error(t, laptops[i].Sync(t.Context(), domain.Job{}))
					w.loseAnswers.Store(false)
				default:
					laptops[i].sync()
				}
			}
			syncAll(laptops...)

			truth := cardsOf(t, w.ledger, domain.TeamProjectID(shop))
			require.NotEmpty(t, play.forgotten)
			for _, card := range truth {
				require.False(t, play.forgotten[card.ID], "%s came back", card.ID)
			}
			for _, id := range play.lasting {
				require.Contains(t, domain.CardIDs(truth), id, "a card that nobody forgot was lost")
			}
			pending, err := w.ledger.PendingReviews(t.Context(), "")
			require.NoError(t, err)
			for _, l := range append(laptops, w.laptop("newcomer", shop)) {
				l.sync()
				require.Equal(t, view(truth), view(l.cards()))
				require.Len(t, l.reviews(), len(pending))
			}
		})
	}
}

// play makes random edits. Facts about "ledgers" are edited but never forgotten.
type play struct {
	t         *testing.T
	rand      *rand.Rand
	forgotten map[string]bool
	lasting   []string
}

func (p *play) edit(l *laptop, step int) {
	ctx, topic := p.t.Context(), []string{"ledgers", "caches"}[p.rand.IntN(2)]
	active := slices.DeleteFunc(l.cards(), func(c domain.Card) bool { return !c.Active() || !strings.HasPrefix(c.Title, topic) })
	card := decision(fmt.Sprintf("%s use design %d", topic, step))
	switch move := p.rand.IntN(10); {
	case len(active) < 2 || move < 2:
	case move < 4: // a lesson that others may learn too
		card.Title = fmt.Sprintf("%s follow rule %d", topic, p.rand.IntN(3))
	case move < 6:
		card.Supersedes = active[p.rand.IntN(len(active))].ID
	case move == 6:
		p.rand.Shuffle(len(active), func(i, j int) { active[i], active[j] = active[j], active[i] })
		relation := []domain.Relation{domain.SameAs, domain.Contradicts}[p.rand.IntN(2)]
		require.NoError(p.t, l.Ledger.Suggest(ctx, domain.NewReview(l.scope, relation, domain.CardIDs(active[:2]), "")))
		return
	case move == 7 || topic == "ledgers":
		for _, review := range l.reviews() { // one whose cards have been replaced is refused, as it is alone
			_, _ = l.Ledger.AnswerReview(ctx, review.ID, []domain.ReviewState{domain.ReviewAccepted, domain.ReviewDismissed}[p.rand.IntN(2)])
		}
		return
	default:
		versions, err := l.Ledger.History(ctx, active[p.rand.IntN(len(active))].ID)
		require.NoError(p.t, err)
		_, err = l.Ledger.ForgetCard(ctx, versions[0].ID)
		require.NoError(p.t, err)
		for _, version := range versions {
			p.forgotten[version.ID] = true
		}
		return
	}
	if id := l.add(card).ID; topic == "ledgers" {
		p.lasting = append(p.lasting, id)
	}
}

// Writers race to commit while a follower reads as fast as it can: one change that became visible
// after a later-numbered one would be missing at the end.
func TestFeedSkipsNothingWhenWritersRace(t *testing.T) {
	t.Parallel()
	const writers, each = 8, 25
	w := newWorld(t)
	reader := w.laptop("reader", shop)
	var writing sync.WaitGroup
	for i := range writers {
		client := w.laptop(fmt.Sprint("writer ", i), shop).Client
		writing.Go(func() {
			for n := range each {
				var up domain.Upload
				for k := range 1 + 9*(i%2) { // long transactions among short ones
					id := fmt.Sprintf("c_%d_%d_%d", i, n, k)
					up.Cards = append(up.Cards, domain.SharedCard{Card: withID(id, decision(id))})
				}
				_, err := client.Upload(t.Context(), reader.scope.ProjectID, up)
				assert.NoError(t, err)
			}
		})
	}
	done := make(chan struct{})
	go func() { writing.Wait(); close(done) }()
	seen, feed := map[string]bool{}, domain.Feed{}
	for finished := false; !finished || feed.More; {
		select {
		case <-done:
			finished = true
		default:
		}
		var err error
		feed, err = reader.Client.Feed(t.Context(), reader.scope.ProjectID, feed.Seq)
		require.NoError(t, err)
		for _, card := range feed.Cards {
			seen[card.ID] = true
		}
	}
	require.Len(t, seen, writers/2*each*11)
}
