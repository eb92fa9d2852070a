package report

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/metrics"
)

func TestPlot_BarsAreToScaleAndInside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		days, scale := make([]metrics.Figures, 1+random.IntN(400)), math.Pow(10, float64(random.IntN(12)-3))
		for i := range days {
			days[i].Day, days[i].Observer = "2026-01-02", metrics.ObserverTime{P50: scale * (0.01 + random.Float64()), P90: scale * (0.01 + random.Float64())}
		}
		c := plot("", days, series{value: func(f metrics.Figures) float64 { return f.Observer.P50 }}, series{value: func(f metrics.Figures) float64 { return f.Observer.P90 }})
		require.Len(t, c.Bars, 2*len(days))
		require.LessOrEqual(t, len(c.Ticks), 5)
		require.LessOrEqual(t, len(c.Dates), dateLabels+1)
		require.InEpsilon(t, days[0].Observer.P50/days[0].Observer.P90, c.Bars[0].Height/c.Bars[1].Height, 1e-6)
		for _, b := range c.Bars {
			if b.X < plotLeft || b.X+b.Width > plotLeft+plotWidth || b.Y < plotTop-1e-6 || b.Y+b.Height > plotTop+plotHeight+1e-6 {
				t.Fatalf("%+v leaves the plot", b)
			}
		}
	}
}
