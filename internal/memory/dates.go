package memory

import (
	"fmt"
	"strings"
	"time"

	"github.com/araddon/dateparse"
)

// ParseDate reads a date or time in any common spelling, and refuses one that could mean two days.
func ParseDate(text string, in *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	if strings.Count(text, ".") == 2 { // the library reads dots month first only
		text = strings.ReplaceAll(text, ".", "/")
	}
	dayFirst, errDay := dateparse.ParseIn(text, in, dateparse.PreferMonthFirst(false))
	monthFirst, errMonth := dateparse.ParseIn(text, in)
	switch {
	case errDay != nil && errMonth != nil, max(dayFirst.Year(), monthFirst.Year()) < 1000:
		return time.Time{}, fmt.Errorf("%q is not a date; write it as 2026-11-03", text)
	case errDay != nil:
		return monthFirst, nil
	case errMonth == nil && !dayFirst.Equal(monthFirst):
		return time.Time{}, fmt.Errorf("%q could be %s or %s; write it in that form", text, dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
	}
	return dayFirst, nil
}

// ParseAsOf reads the moment to look back to. A day stands for its end, so that it includes what was learned on it.
func ParseAsOf(text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := ParseDate(text, time.Local)
	if err == nil && !strings.Contains(text, ":") {
		at = at.AddDate(0, 0, 1).Add(-time.Nanosecond)
	}
	return at, err
}
