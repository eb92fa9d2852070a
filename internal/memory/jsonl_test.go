package memory

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestAnExportedTimeIsTheSameMomentInEveryZone(t *testing.T) {
	want := time.Date(2026, 11, 3, 9, 30, 0, 123456000, time.UTC)
	got, err := ParseDate(want.Format(time.RFC3339Nano), time.FixedZone("", 3600))
	require.NoError(t, err)
	require.True(t, want.Equal(got), got)
}
