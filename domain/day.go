package domain

import "time"

// LocalDay returns the bounds of the calendar day that holds t in zone.
func LocalDay(t time.Time, zone *time.Location) (start, end time.Time) {
	year, month, day := t.In(zone).Date()
	return dayStart(year, month, day, zone), dayStart(year, month, day+1, zone)
}

func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if start.Hour() == 23 { // the clocks skipped this midnight
		return start.Add(time.Hour)
	}
	return start
}

// Datable reports whether t's year has four digits in every zone, which both databases and JSON need.
func Datable(t time.Time) bool { return t.Year() > 1000 && t.Year() < 9999 }
