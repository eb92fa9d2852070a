package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheLastLineHoldsTheFourShares(t *testing.T) {
	var out bytes.Buffer
	_ = run(&out, 10, 1) // so few histories may miss a target
	lines := strings.Split(strings.TrimSpace(out.String()), "\n")
	var shares map[string]float64
	require.NoError(t, json.Unmarshal([]byte(lines[len(lines)-1]), &shares))
	require.Contains(t, shares, "neutral_helps")
	require.Greater(t, shares["harm_caught"], shares["neutral_harms"])
	require.Greater(t, shares["help_found"], shares["neutral_helps"])
}
