package hook_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/hook"
)

// The clock is synctest's, so the time that passes is the deadline itself and no measurement.
func TestRun_GivesUpOnAnOpenInputWithinItsDeadline(t *testing.T) {
	hook.Run(nil, nil, nil, nil) // sets up signal handling, which cannot be done inside a bubble
	dir := home.Dir(t.TempDir())
	for _, timeout := range []time.Duration{50 * time.Millisecond, 2 * time.Second, 200 * time.Millisecond} {
		require.NoError(t, dir.LeaveTimeouts(home.Timeouts{Usual: timeout, Start: time.Second}))
		for _, kind := range []hook.Kind{hook.SessionStart, hook.Prompt, hook.Stop, hook.ToolFailure} {
			synctest.Test(t, func(t *testing.T) {
				stdin, open := io.Pipe()
				defer open.Close()
				began := time.Now()
				hook.Run([]string{string(kind)}, home.Env{"TACIT_HOME=" + string(dir)}, stdin, io.Discard)
				require.Less(t, time.Since(began), timeout)
				require.Greater(t, time.Since(began), timeout/2)
			})
		}
	}
}

func TestRun_NamesTheLimitOnItsInput(t *testing.T) {
	hook.Run(nil, nil, nil, nil)
	for size, named := range map[int]bool{hook.MaxInput: false, hook.MaxInput + 1: true} {
		for _, kind := range []string{"session-start", "prompt", "stop", "tool-failure"} {
			synctest.Test(t, func(t *testing.T) {
				var stdout bytes.Buffer
				hook.Run([]string{kind}, home.Env{"HOME=" + t.TempDir()}, strings.NewReader(fmt.Sprintf(`{"p":"%s"}`, strings.Repeat("x", size-8))), &stdout)
				require.Equal(t, named, strings.Contains(stdout.String(), "16 MiB"), kind)
			})
		}
	}
}

func FuzzReadRequest(f *testing.F) {
	f.Add([]byte("{\"Kind\":\"prompt\",\"Size\":2}\n{}"))
	f.Add([]byte("{\"Size\":16777217}\n"))
	f.Fuzz(func(t *testing.T, input []byte) {
		if request, err := hook.ReadRequest(bufio.NewReader(bytes.NewReader(input))); err == nil {
			require.Len(t, request.Payload, request.Size)
			require.LessOrEqual(t, request.Size, hook.MaxInput)
		}
	})
}
