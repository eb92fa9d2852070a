package domain

import "time"

// LocalDay returns the bounds of the calendar day that holds t in zone.
func LocalDay(t time.Time, zone *time.Location) (start, end time.Time) {
	year, month, day := t.In(zone).Date()
	return Midnight(time.Date(year, month, day, 0, 0, 0, 0, zone)), Midnight(time.Date(year, month, day+1, 0, 0, 0, 0, zone))
}

// Midnight mends a time that was asked for as a day's start. Where the clocks skipped that hour, Go gives 23:00 of the day before.
func Midnight(t time.Time) time.Time {
	if _, change := t.ZoneBounds(); t.Hour() == 23 && change.After(t) && change.Sub(t) == time.Hour {
		return change
	}
	return t
}

// Datable reports whether t's year has four digits in every zone, which both databases and JSON need.
func Datable(t time.Time) bool { return t.Year() > 1000 && t.Year() < 9999 }
