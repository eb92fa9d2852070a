package recall

import (
	"slices"
	"strings"
	"time"
)

// period is a stretch of time that a query names.
type period struct {
	from, to time.Time
	// loosely is where the period ends in a looser sense: "last week" may mean the past seven days.
	loosely time.Time
	// words are those that name the period, if a card may hold them too, as it may a date.
	words string
	open  bool // at one end
}

// holds returns 1 for a time in the period, less for one in its looser sense, and otherwise 0.
func (p *period) holds(t time.Time) float32 {
	switch {
	case t.Before(p.from):
		return 0
	case t.Before(p.to):
		return 1
	case t.Before(p.loosely):
		return 0.7
	}
	return 0
}

type unit string

const (
	day   unit = "day"
	week  unit = "week"
	month unit = "month"
	year  unit = "year"
)

func (u unit) add(t time.Time, n int) time.Time {
	switch u {
	case week:
		return t.AddDate(0, 0, 7*n)
	case month:
		return t.AddDate(0, n, 0)
	case year:
		return t.AddDate(n, 0, 0)
	default:
		return t.AddDate(0, 0, n)
	}
}

// before returns the calendar day, week, month or year that lies n before the one that holds t.
func (u unit) before(t time.Time, n int) period {
	y, m, d := t.Date()
	switch u {
	case week:
		d -= (int(t.Weekday()) + 6) % 7
	case month:
		d = 1
	case year:
		m, d = time.January, 1
	}
	from := u.add(time.Date(y, m, d, 0, 0, 0, 0, t.Location()), -n)
	return period{from: from, to: u.add(from, 1)}
}

// maxDatedQuery is the length past which a query is a pasted text, whose dates ask for nothing.
const maxDatedQuery = 300

// findPeriod returns the period that text names, if any, and the rest of the text.
func findPeriod(text string, now time.Time) (string, *period) {
	if now.IsZero() || len(text) > maxDatedQuery {
		return text, nil
	}
	rest, one := cutPeriod(strings.Join(strings.Fields(text), " "), now)
	if one == nil {
		return text, nil
	}
	if rest, other := cutPeriod(rest, now); other != nil {
		return rest, one.with(*other)
	}
	return rest, one
}

// with joins two periods: "after May" and "before July" to what both hold, and "May" and "July" to all from one to the other.
func (p period) with(other period) *period {
	froms, tos := []time.Time{p.from, other.from}, []time.Time{p.to, other.to}
	slices.SortFunc(froms, time.Time.Compare)
	slices.SortFunc(tos, time.Time.Compare)
	joined := period{from: froms[0], to: tos[1], words: p.words + " " + other.words}
	if (p.open || other.open) && froms[1].Before(tos[0]) {
		joined.from, joined.to = froms[1], tos[0]
	}
	return &joined
}

func (p period) bounded(word string) period {
	never := p.to.AddDate(1000, 0, 0)
	switch word {
	case "since":
		return period{from: p.from, to: never, open: true}
	case "after":
		return period{from: p.to, to: never, open: true}
	case "before":
		return period{to: p.from, open: true}
	case "until":
		return period{to: p.to, open: true}
	}
	return p
}
