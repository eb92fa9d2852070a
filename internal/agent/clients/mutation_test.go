package clients_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
)

const mutatedRecords = 24

// FuzzRecords changes the values and order of recorded records but keeps them JSON, which random bytes seldom are.
// A transcript that is read as it grows must give what it gives when it is read whole.
func FuzzRecords(f *testing.F) {
	type sample struct {
		client agent.Client
		lines  []string
	}
	var samples []sample
	for _, path := range transcripts(f) {
		client, err := clients.Recognise(path)
		require.NoError(f, err)
		lines := slices.DeleteFunc(strings.Split(load(f, path), "\n"), func(line string) bool { return len(line) > 4000 || !json.Valid([]byte(line)) })
		if strings.HasSuffix(path, ".jsonl") && len(lines) > 0 {
			f.Add(uint8(len(samples)), uint8(0), []byte{3, 0, 1, 2, 5, 1, 7, 9, 9, 2, 4, 4}, "<system-reminder>")
			samples = append(samples, sample{client, lines})
		}
	}
	path := write(f, "")
	f.Fuzz(func(t *testing.T, which, from uint8, script []byte, text string) {
		s := samples[int(which)%len(samples)]
		lines := slices.Clone(s.lines[int(from)%len(s.lines):])
		lines = lines[:min(len(lines), mutatedRecords)]
		for step := range slices.Chunk(script[:min(len(script)/4*4, 64)], 4) {
			i, j := int(step[0])%len(lines), int(step[2])%len(lines)
			if step[1]%4 == 0 {
				lines[i] = lines[j]
			} else {
				lines[i] = withValue(t, lines[i], int(step[2]), []any{nil, text, "", -1, 1e30, true, []any{}, []any{nil, text}, map[string]any{}}[step[3]%9])
			}
		}
		var grown, whole reading
		for _, n := range []int{len(lines) / 3, len(lines) * 2 / 3, len(lines)} {
			require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines[:n], "\n")), 0o600))
			grown.readOn(t, s.client, path)
		}
		whole.readOn(t, s.client, path)
		require.Equal(t, whole.Events, grown.Events)
		require.Equal(t, whole.Digests, grown.Digests)
		require.Equal(t, len(lines), grown.Records)
		for _, d := range whole.Digests {
			require.GreaterOrEqual(t, min(d.InputTokens, d.OutputTokens), 0)
		}
	})
}

// withValue replaces the nth value within a record, counting round.
func withValue(t *testing.T, record string, n int, value any) string {
	var root any
	require.NoError(t, json.Unmarshal([]byte(record), &root))
	var setters []func()
	var walk func(any)
	walk = func(node any) {
		switch node := node.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(node)) {
				setters = append(setters, func() { node[key] = value })
				walk(node[key])
			}
		case []any:
			for i := range node {
				setters = append(setters, func() { node[i] = value })
				walk(node[i])
			}
		}
	}
	if walk(root); len(setters) > 0 {
		setters[n%len(setters)]()
	}
	changed, err := json.Marshal(root)
	require.NoError(t, err)
	return string(changed)
}
