package config

import (
	"fmt"
	"strings"
	"time"
)

const spans = `a time span such as "45s", "30m", "12h" or "7d"`

// Duration is a time span written as in "30m" or "7d".
type Duration struct{ time.Duration }

// ParseDuration reads what time.ParseDuration does, and a number of days, in any letter case.
func ParseDuration(text string) (time.Duration, error) {
	const mostDays = 100_000
	written, unit := strings.ToLower(strings.ReplaceAll(text, " ", "")), time.Duration(1)
	if days, ok := strings.CutSuffix(written, "d"); ok && strings.Trim(days, "0123456789.") == "" {
		written, unit = days+"h", 24
	}
	span, err := time.ParseDuration(written)
	if err != nil || unit > 1 && span > mostDays*time.Hour {
		return 0, fmt.Errorf("%q is not %s", text, spans)
	}
	return span * unit, nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	d.Duration, err = ParseDuration(string(text))
	return err
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }
