package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/metrics"
)

// The plot, in the units of the viewBox in report.html.
const (
	plotLeft, plotWidth = 44.0, 428.0
	plotTop, plotHeight = 10.0, 140.0
	widestBar           = 36.0
	dateLabels          = 5
)

// chart is a stack of bars for each day.
type chart struct {
	Title string
	// Series are those that have a bar.
	Series       []series
	Bars         []bar
	Ticks, Dates []mark
}

// series is one layer of the stacks. Colour is a class in report.html.
type series struct {
	Label, Colour string
	value         func(metrics.Figures) float64
}

type bar struct {
	X, Y, Width, Height float64
	Colour, Tip         string
}

type mark struct {
	At    float64
	Label string
}

func charts(days []metrics.Figures) []chart {
	return []chart{
		plot("Tokens by purpose", days, layers(domain.Purposes(), func(f metrics.Figures, p domain.Purpose) int { return f.ByPurpose[p].Tokens })...),
		plot("Turns captured", days, series{"turns", "c0", func(f metrics.Figures) float64 { return float64(f.Turns) }}),
		plot("Batches by outcome", days, layers(
			[]domain.BatchState{domain.BatchSettled, domain.BatchEmpty, domain.BatchSplit, domain.BatchWaiting, domain.BatchHeld, domain.BatchRefused, domain.BatchUploaded},
			func(f metrics.Figures, s domain.BatchState) int { return f.Attempts[s] })...),
		plot("Proposals by outcome", days, layers(domain.Outcomes(), func(f metrics.Figures, o domain.Outcome) int { return f.Proposals[o] })...),
		plot("Whispers by lane", days, layers(domain.Lanes(), func(f metrics.Figures, l domain.Lane) int { return f.Whispers[l] })...),
		plot("Observer time, in seconds", days, series{"90th percentile", "c0", func(f metrics.Figures) float64 { return f.Observer.P90 }}),
	}
}

func layers[Label ~string](labels []Label, count func(metrics.Figures, Label) int) []series {
	all := make([]series, len(labels))
	for i, label := range labels {
		all[i] = series{string(label), fmt.Sprint("c", i), func(f metrics.Figures) float64 { return float64(count(f, label)) }}
	}
	return all
}

func plot(title string, days []metrics.Figures, all ...series) chart {
	c := chart{Title: title, Series: slices.DeleteFunc(all, func(s series) bool {
		return !slices.ContainsFunc(days, func(day metrics.Figures) bool { return s.value(day) > 0 })
	})}
	highest := 0.0
	for _, day := range days {
		sum := 0.0
		for _, s := range c.Series {
			sum += s.value(day)
		}
		highest = max(highest, sum)
	}
	if highest == 0 {
		return c
	}
	step := tickStep(highest)
	ticks := math.Ceil(highest / step)
	y := func(value float64) float64 { return plotTop + plotHeight*(1-value/(ticks*step)) }
	for i := 0.0; i <= ticks; i++ {
		c.Ticks = append(c.Ticks, mark{y(i * step), brief(i * step)})
	}

	slot := plotWidth / float64(len(days))
	width := min(slot*0.76, widestBar)
	for i, day := range days {
		middle, below := plotLeft+slot*(float64(i)+0.5), 0.0
		for _, s := range c.Series {
			if value := s.value(day); value > 0 {
				tip := fmt.Sprintf("%s, %s: %s", day.Day, s.Label, humanize.CommafWithDigits(value, 3))
				c.Bars = append(c.Bars, bar{middle - width/2, y(below + value), width, y(below) - y(below+value), s.Colour, tip})
				below += value
			}
		}
		if (len(days)-1-i)%(len(days)/(dateLabels+1)+1) == 0 { // counted back, so that today has one
			c.Dates = append(c.Dates, mark{middle, day.Day[len("2006-"):]})
		}
	}
	return c
}

// tickStep returns 1, 2 or 5 times a power of ten, such that at most four steps reach highest.
// From 1 up it is whole, since a count has no halves.
func tickStep(highest float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(highest/4)))
	step := 10 * power
	for _, factor := range []float64{5, 2, 1} {
		if 4*factor*power >= highest {
			step = factor * power
		}
	}
	if highest >= 1 {
		return max(step, 1)
	}
	return step
}

func brief(value float64) string {
	if value < 1000 {
		return humanize.Ftoa(value)
	}
	scaled, prefix := humanize.ComputeSI(value)
	return humanize.Ftoa(scaled) + prefix
}
