package domain

import "time"

// Trend shows whether a person's turns go better than they used to.
type Trend struct {
	// Turns counts the finished turns, and Needed how many it takes to compare First with Latest.
	Turns, Needed int
	First, Latest Tally
	Weeks         []Period
	// DetectorChanged is set if turns up to then were marked by one detector, and later ones by another.
	DetectorChanged time.Time
}

// Ready reports whether there are enough turns to compare.
func (t Trend) Ready() bool { return t.Turns >= t.Needed }

// Caveat says, if it is so, why the correction rates cannot all be compared.
func (t Trend) Caveat() string {
	if t.DetectorChanged.IsZero() {
		return ""
	}
	return "Tacit's detector of corrections changed on " + t.DetectorChanged.Format(time.DateOnly) +
		", so correction rates from before and after that day do not compare."
}

// Period is the turns of one span of time.
type Period struct {
	Start time.Time
	Tally
}

// NewTrend compares the first and latest window of turns, and sums hours, oldest first, into weeks
// that start on Monday in zone. First is oldest first, and latest newest first.
func NewTrend(first, latest []Score, window int, hours []Period, detectorChanged time.Time, zone *time.Location) Trend {
	t := Trend{Needed: 2 * window}
	var end time.Time
	for _, hour := range hours {
		if !hour.Start.Before(end) {
			local := hour.Start.In(zone)
			monday := time.Date(local.Year(), local.Month(), local.Day()-(int(local.Weekday())+6)%7, 0, 0, 0, 0, zone)
			t.Weeks, end = append(t.Weeks, Period{Start: monday}), monday.AddDate(0, 0, 7)
		}
		week := &t.Weeks[len(t.Weeks)-1]
		week.Tally = week.Plus(hour.Tally)
		t.Turns += hour.Turns
	}
	if t.Ready() {
		t.First, t.Latest = Count(first), Count(latest)
	}
	if len(first) > 0 && len(latest) > 0 && !detectorChanged.IsZero() &&
		!first[0].At.After(detectorChanged) && latest[0].At.After(detectorChanged) {
		t.DetectorChanged = detectorChanged.In(zone)
	}
	return t
}
