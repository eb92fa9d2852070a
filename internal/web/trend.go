package web

import (
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/tacit-memory/tacit/domain"
)

// measure is one of the trend's three figures. First and Latest are empty until there are enough turns to compare.
type measure struct {
	Name, First, Latest string
	// Change is "better", "worse" or "same".
	Change string
	Plot   *plot
}

func measured(name string, trend domain.Trend, of func(domain.Tally) float64, format func(float64) string) measure {
	const weeks = 52
	var readings []reading
	for _, week := range trend.Weeks[max(0, len(trend.Weeks)-weeks):] {
		readings = append(readings, reading{x: float64(week.Start.Unix()), y: of(week.Tally), when: week.Start.Format(dayLayout)})
	}
	m := measure{Name: name, Plot: newPlot(name+", week by week", readings, format)}
	if !trend.Ready() {
		return m
	}
	m.First, m.Latest, m.Change = format(of(trend.First)), format(of(trend.Latest)), "worse"
	if m.First == m.Latest {
		m.Change = "same"
	} else if of(trend.Latest) < of(trend.First) {
		m.Change = "better"
	}
	return m
}

// compact writes a large number as in "12.5k".
func compact(n float64) string {
	return strings.ReplaceAll(humanize.SIWithDigits(math.Round(n), 1, ""), " ", "")
}
