package memory

import (
	"fmt"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"github.com/tacit-memory/tacit/domain"
)

// maxDateChars is past any spelling of a date.
const maxDateChars = 80

// The spellings that the library does not know, or reads month first only.
var (
	dateOrnament = domain.LazyRegexp(`^(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*\.?,? |(\d)(?:ST|ND|RD|TH)\b(?: OF\b)?|(SEP)T\b`)
	dottedDate   = domain.LazyRegexp(`^(\d{1,4})\. ?(\d\d?)\. ?(\d{1,4})\b`)
	dashedDate   = domain.LazyRegexp(`^(\d\d?)-(\d\d?)-(\d{4})\b`)
)

// ParseDate reads a date or time in any common spelling, and refuses one that could mean two days.
func ParseDate(text string, in *time.Location) (time.Time, error) {
	// The library below overlooks a Z that follows a fraction of a second, as in an export.
	if at, err := time.Parse(time.RFC3339Nano, text); err == nil && domain.Datable(at) {
		return at, nil
	}
	text = domain.Clip(domain.OneLine(text), maxDateChars)
	plain := dateOrnament().ReplaceAllString(strings.ToUpper(text), "$1$2")
	plain = dashedDate().ReplaceAllString(dottedDate().ReplaceAllString(plain, "$1/$2/$3"), "$1/$2/$3")
	dayFirst, errDay := dateparse.ParseIn(plain, in, dateparse.PreferMonthFirst(false))
	monthFirst, errMonth := dateparse.ParseIn(plain, in)
	if errDay != nil {
		dayFirst, errDay = monthFirst, errMonth
	}
	switch {
	case errDay != nil || !domain.Datable(dayFirst):
		return time.Time{}, fmt.Errorf("%q is not a date; write it as 2026-11-03", text)
	case errMonth == nil && !dayFirst.Equal(monthFirst):
		return time.Time{}, fmt.Errorf("%q could be %s or %s; write it in that form", text, dayFirst.Format(time.DateOnly), monthFirst.Format(time.DateOnly))
	}
	if !strings.Contains(text, ":") {
		return domain.Midnight(dayFirst), nil
	}
	return dayFirst, nil
}

// ParseAsOf reads the moment to look back to. A day, month or year stands for its end, so that it includes what was learned in it.
func ParseAsOf(text string) (time.Time, error) {
	switch text = strings.ToLower(strings.TrimSpace(text)); text {
	case "":
		return time.Time{}, nil
	case "today":
		text = day(time.Now())
	case "yesterday":
		text = day(time.Now().AddDate(0, 0, -1))
	}
	if end, ok := periodEnd(text); ok {
		return end.Add(-time.Nanosecond), nil
	}
	at, err := ParseDate(text, time.Local)
	if err == nil && !strings.Contains(text, ":") {
		_, end := domain.LocalDay(at, time.Local)
		at = end.Add(-time.Nanosecond)
	}
	return at, err
}

// periodEnd returns the moment after the year or month that text names, if it names no day.
func periodEnd(text string) (time.Time, bool) {
	text = dateOrnament().ReplaceAllString(strings.ToUpper(text), "$1$2")
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" -/.,年月", r) }), " ")
	if year, err := time.ParseInLocation("2006", text, time.Local); err == nil {
		return year.AddDate(1, 0, 0), domain.Datable(year)
	}
	for _, layout := range []string{"2006 1", "200601", "2006 Jan", "2006 January", "1 2006", "Jan 2006", "January 2006"} {
		if month, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return month.AddDate(0, 1, 0), domain.Datable(month)
		}
	}
	return time.Time{}, false
}

// parseFields is domain.ParseFields for a person, who may spell a date in any way.
func parseFields(values map[string]string) (domain.Fields, error) {
	fields, err := domain.ParseFields(values)
	if err != nil || fields.ValidFrom == "" {
		return fields, err
	}
	from, err := ParseDate(fields.ValidFrom, time.UTC)
	if err != nil {
		return fields, domain.Reject(domain.BadFieldValue, "valid_from: %v", err)
	}
	fields.ValidFrom = from.Format(time.DateOnly)
	return fields, nil
}
