package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

func TestTrend_WeeksStartOnTheLocalMonday(t *testing.T) {
	zone := time.FixedZone("east", 9*3600)
	sunday := time.Date(2026, 11, 1, 23, 0, 0, 0, zone).UTC()
	hours := []domain.Period{{Start: sunday, Tally: domain.Tally{Turns: 20}}, {Start: sunday.Add(time.Hour), Tally: domain.Tally{Turns: 19}}}
	require.False(t, domain.NewTrend(domain.TurnRecord{Hours: hours}, 20, zone).Ready())

	hours = append(hours, domain.Period{Start: sunday.Add(48 * time.Hour), Tally: domain.Tally{Turns: 1}})
	trend := domain.NewTrend(domain.TurnRecord{First: scores(20, 6, 0), Latest: scores(20, 2, 0), Hours: hours}, 20, zone)
	require.InDelta(t, 0.3, trend.First.CorrectionRate(), 1e-9)
	require.Equal(t, []domain.Period{
		{Start: time.Date(2026, 10, 26, 0, 0, 0, 0, zone), Tally: domain.Tally{Turns: 20}},
		{Start: time.Date(2026, 11, 2, 0, 0, 0, 0, zone), Tally: domain.Tally{Turns: 20}},
	}, trend.Weeks)
}

func TestTrend_CountsBothEndsTheSameWay(t *testing.T) {
	record := domain.TurnRecord{
		First: scores(20, 2, 0), Latest: observed(scores(20, 2, 0), 8), Hours: []domain.Period{{Tally: domain.Tally{Turns: 40}}},
	}
	require.Equal(t, 2, domain.NewTrend(record, 20, time.UTC).Latest.Corrected, "the observer read only the latest")
	record.First = observed(record.First, 5)
	require.Equal(t, 8, domain.NewTrend(record, 20, time.UTC).Latest.Corrected)
}
