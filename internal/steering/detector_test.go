package steering_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/test/scripted"
)

func TestMarksOfTwoDetectorsAreNotCompared(t *testing.T) {
	each(t, func(t *testing.T, r *rig) {
		talk := func(detector, turns, corrections int) domain.Trend {
			c, turn := r.conversation("/shop"), clean("add a page")
			turn.Detector = detector
			r.open(c, steering.Opening{})
			r.play(c, append(repeat(corrections, corrected(turn, "no")), repeat(turns-corrections, turn)...)...)
			trend, err := r.Trend(r.ctx, domain.Self)
			require.NoError(t, err)
			return trend
		}
		r.distills(scripted.Args{"text": runTests}, scripted.Args{"text": smallDiff})
		talk(0, 20, 0)
		r.teach("/shop")
		require.Empty(t, talk(0, 4, 0).Caveat())
		require.Equal(t, "trial 4/10", r.directives()[0].Status)

		trend := talk(1, 20, 6)
		require.Equal(t, domain.DirectiveActive, r.directives()[0].State, "a keener detector retires nothing")
		receipt, err := r.Receipt(r.ctx, domain.Self, r.directives()[0].ID)
		require.NoError(t, err)
		require.Contains(t, receipt.String(), "only messy turns decide")
		require.True(t, trend.MarksDiffer)
		require.Contains(t, trend.Caveat(), "changed after 2026-06-03")

		require.True(t, talk(1, 19, 7).MarksDiffer, "39 turns since the change")
		require.Equal(t, "retired: corrections rose 30% → 70%", r.directives()[1].Status, "a baseline of new marks counts again")
		trend = talk(1, 1, 0)
		require.False(t, trend.MarksDiffer)
		require.Equal(t, []int{6, 7}, []int{trend.First.Corrected, trend.Latest.Corrected}, "the trend starts again at the change")
	})
}
