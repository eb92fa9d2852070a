package web

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// reading is one point of a line. low and high, if they differ, bound a band around it.
type reading struct {
	x, y, low, high float64
	when            string
}

// plot is a line chart. Positions are in percent of its area, so it fits any width while its text keeps its size.
type plot struct {
	Label string
	// Line and Band are the points of SVG shapes.
	Line, Band string
	Dots       []mark
	Rules      []mark
	From, To   string
}

type mark struct {
	X, Y float64
	Text string
	Zero bool
}

// newPlot draws readings, which are in order of x, on an axis that holds zero.
func newPlot(label string, readings []reading, format func(float64) string) *plot {
	const mostDots = 60
	first, last := readings[0], readings[len(readings)-1]
	var least, most float64
	for _, r := range readings {
		least, most = min(least, r.y, r.low), max(most, r.y, r.high)
	}
	step := roundStep(most - least)
	bottom, top := math.Floor(least/step), math.Ceil(most/step)
	top = max(top, bottom+1)
	place := func(x, y float64) (m mark) {
		m.X, m.Y = 50, math.Round(1000*(top-y/step)/(top-bottom))/10
		if last.x > first.x {
			m.X = math.Round(1000*(x-first.x)/(last.x-first.x)) / 10
		}
		return m
	}

	p := &plot{Label: label, From: first.when, To: last.when}
	for n := bottom; n <= top; n++ {
		rule := place(first.x, n*step)
		if rule.Text, rule.Zero = format(n*step), n == 0; rule.Zero {
			rule.Text = "0"
		}
		p.Rules = append(p.Rules, rule)
	}
	var line, upper, lower []mark
	for _, r := range readings {
		dot := place(r.x, r.y)
		dot.Text = r.when + ": " + format(r.y)
		line = append(line, dot)
		if r.low < r.high {
			upper, lower = append(upper, place(r.x, r.high)), append(lower, place(r.x, r.low))
		}
	}
	slices.Reverse(lower)
	p.Line, p.Band, p.Dots = points(line), points(append(upper, lower...)), line
	if len(line) > mostDots || p.Band != "" {
		p.Dots = line[len(line)-1:]
	}
	return p
}

// roundStep returns the least of 1, 2 or 5 times a power of ten that covers span in about four steps.
func roundStep(span float64) float64 {
	rough := max(span/4, 0.01)
	power := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 5} {
		if times*power >= rough {
			return times * power
		}
	}
	return 10 * power
}

func points(marks []mark) string {
	var text strings.Builder
	for _, m := range marks {
		fmt.Fprintf(&text, "%g,%g ", m.X, m.Y)
	}
	return text.String()
}
