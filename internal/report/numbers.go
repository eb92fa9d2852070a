package report

import (
	"fmt"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Whole writes a count with its thousands marked.
func Whole(n int) string { return humanize.Comma(int64(n)) }

// Count writes a number with its noun, as in "1 card" and "2,000 cards".
func Count(n int, noun string) string { return english.Plural(n, noun, "") }

// Decimal cuts a value to three places. Rounding could show it at a threshold that it has not reached.
func Decimal(value float64) string { return humanize.FtoaWithDigits(value, 3) }

// Ago says how long ago something last happened.
func Ago(at time.Time) string {
	if at.IsZero() {
		return "nothing yet"
	}
	return humanize.Time(at)
}

func seconds(s float64) string {
	took := time.Duration(s * float64(time.Second))
	switch {
	case took < time.Second:
		return took.Round(time.Millisecond).String()
	case took < time.Minute:
		return took.Round(100 * time.Millisecond).String()
	}
	return took.Round(time.Second).String()
}

// dollars shows no cost rather than a false zero where no price is set.
func dollars(cost float64) string {
	switch {
	case cost == 0:
		return "-"
	case cost < 0.01:
		return fmt.Sprintf("$%.4f", cost)
	}
	return fmt.Sprintf("$%.2f", cost)
}
