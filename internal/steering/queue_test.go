package steering_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestWhatTheUserAskedForOutlastsAnOutage(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		c := r.conversation("/shop")
		c.History = true
		turns := r.play(c, repeat(4, clean("add a page"))...)
		down := scripted.Fail(http.StatusInternalServerError, "down")

		r.model.Next(down)
		_, err := r.Analyze(r.ctx, domain.Self, turns[0].ID)
		require.ErrorAs(t, err, new(*steering.QueuedError))
		r.work(1)
		reports, err := r.ledger.Reports(r.ctx, turns[0].ID)
		require.NoError(t, err)
		require.Equal(t, domain.TriggerManual, reports[turns[0].ID].Trigger)

		r.model.Next(reportOf("unclear_goal"), down, down)
		state, err := r.Learn(r.ctx, domain.Self, func(steering.Learning) {})
		require.ErrorAs(t, err, new(*steering.QueuedError))
		require.Equal(t, steering.Learning{Turns: 4, Known: 1, Analysed: 1}, state)
		r.work(1)
		require.Empty(t, r.directives())
		r.setClock(r.ledger.Now().Add(time.Minute))
		r.work(1)
		require.Equal(t, runTests, r.directives()[0].Text)
		require.Len(t, r.model.Requests(analysing), 4+3, "each turn once, and the three that failed")
		require.Len(t, r.model.Requests(distilling), 1)

		used, err := r.ledger.MostUsedToday(r.ctx)
		require.NoError(t, err)
		require.Zero(t, used)
	})
}
