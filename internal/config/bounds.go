package config

import (
	"fmt"
	"math"
	"time"
)

// maxMultiplied bounds a setting that the code multiplies, so that the product cannot overflow.
const maxMultiplied = math.MaxInt32

func atLeast[T int | float64 | time.Duration](key string, value, least T) error {
	if value >= least && !math.IsInf(float64(value), 1) {
		return nil
	}
	return fmt.Errorf("%s must be at least %v, not %v", key, least, value)
}

func between[T int | float64 | time.Duration](key string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, not %v", key, least, most, value)
}
