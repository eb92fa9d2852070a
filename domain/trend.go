package domain

import "time"

// Trend shows whether a person's turns go better than they used to.
type Trend struct {
	// Turns counts the finished turns, and Needed how many it takes to compare First with Latest.
	Turns, Needed int
	First, Latest Tally
	// MarksDiffer says that the corrections of First and Latest must not be compared.
	MarksDiffer bool
	// Restarted says that First follows DetectorChanged, so that they can be.
	Restarted bool
	Weeks     []Period
	// DetectorChanged is when the last turn started that an earlier detector marked, if there is one.
	DetectorChanged time.Time
}

// Ready reports whether there are enough turns to compare.
func (t Trend) Ready() bool { return t.Turns >= t.Needed }

// Caveat says, if it is so, why the correction rates cannot all be compared.
func (t Trend) Caveat() string {
	if t.DetectorChanged.IsZero() {
		return ""
	}
	caveat := "Tacit's detector of corrections changed after " + t.DetectorChanged.Format(time.DateOnly) +
		", so correction rates from before and after that day do not compare."
	if t.Restarted {
		caveat += " The first turns are those that came next."
	}
	return caveat
}

// Period is the turns of one span of time.
type Period struct {
	Start time.Time
	Tally
}

// TurnRecord is what a trend is made from.
type TurnRecord struct {
	// First and Latest hold one window of turns each.
	First, Latest []Score
	// SinceChange holds the first two windows after DetectorChanged, oldest first.
	SinceChange     []Score
	DetectorChanged time.Time
	// Hours are oldest first.
	Hours []Period
}

// NewTrend compares the first and latest window of turns, and sums weeks that start on Monday in zone.
func NewTrend(record TurnRecord, window int, zone *time.Location) Trend {
	t := Trend{Needed: 2 * window, Weeks: weeks(record.Hours, zone), DetectorChanged: record.DetectorChanged.In(zone)}
	for _, week := range t.Weeks {
		t.Turns += week.Turns
	}
	if !t.Ready() {
		return t
	}
	latest := NewStretch(record.Latest)
	c := Compare(NewStretch(record.First), latest)
	if t.Restarted = c.MarksDiffer && len(record.SinceChange) >= t.Needed; t.Restarted {
		c = Compare(NewStretch(record.SinceChange[:window]), latest)
	}
	t.First, t.Latest, t.MarksDiffer = c.Before, c.After, c.MarksDiffer
	return t
}

func weeks(hours []Period, zone *time.Location) (weeks []Period) {
	var end time.Time
	for _, hour := range hours {
		if !hour.Start.Before(end) {
			local := hour.Start.In(zone)
			monday := time.Date(local.Year(), local.Month(), local.Day()-(int(local.Weekday())+6)%7, 0, 0, 0, 0, zone)
			weeks, end = append(weeks, Period{Start: monday}), monday.AddDate(0, 0, 7)
		}
		week := &weeks[len(weeks)-1]
		week.Tally = week.Plus(hour.Tally)
	}
	return weeks
}
