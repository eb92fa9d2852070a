package test

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/test/harness"
)

var hookKinds = []string{"session-start", "prompt", "stop", "tool-failure"}

// requireQuietExit fails a hook that has to be killed. How quickly hooks give up is a matter for internal/hook's tests.
func requireQuietExit(t *testing.T, l *harness.Laptop, cmd *exec.Cmd) {
	t.Helper()
	cmd.WaitDelay = time.Second
	watchdog := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
	defer watchdog.Stop()
	require.Equal(t, harness.Result{}, l.Finish(cmd), "%v", cmd.Args)
}

func daemonPID(l *harness.Laptop) int { return harness.JSON[struct{ PID int }](l, "status")[0].PID }

func TestHook_BadInputExitsZeroInSilence(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the daemon is up")
	inputs := []string{"", "{", "not json", "[]", "null", `{"session_id":7}`, "\x00\xff", `{"session_id":"s","cwd":{},"prompt":[]}`,
		`{"session_id":"s","transcript_path":"/dev/zero","cwd":"relative"}`, strings.Repeat("[", 100_000)}
	for _, kind := range hookKinds {
		for _, input := range inputs {
			cmd := l.Command("tacit-hook", kind)
			cmd.Stdin = strings.NewReader(input)
			requireQuietExit(t, l, cmd)
		}
		open, writer, err := os.Pipe()
		require.NoError(t, err)
		cmd := l.Command("tacit-hook", kind)
		cmd.Stdin = open
		requireQuietExit(t, l, cmd)
		writer.Close()
		open.Close()
	}
	for _, args := range [][]string{nil, {"unknown"}, {"prompt", "--bogus"}, {"--help"}, {"prompt", "--client", "nobody"}} {
		cmd := l.Command("tacit-hook", args...)
		cmd.Stdin = bytes.NewReader(l.Conversation().Payload("UserPromptSubmit", "prompt", "is the daemon up?"))
		requireQuietExit(t, l, cmd)
	}
	requireQuietExit(t, l, l.Command("tacit", "hook", "prompt", "--bogus"))
	require.Contains(t, l.Run("wait"), "All work has settled")
}

func TestHook_OversizedInputIsSkipped(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	for _, kind := range hookKinds {
		cmd := l.Command("tacit-hook", kind)
		cmd.Stdin = bytes.NewReader(l.Conversation().Payload("UserPromptSubmit", "prompt", strings.Repeat("x", 16<<20)))
		result := l.Finish(cmd)
		require.Zero(t, result.Status)
		require.NotContains(t, result.Stdout, "additionalContext")
	}
}

func TestHook_AHungDaemonLosesNothing(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "--global", "I prefer tabs over spaces")
	pid := daemonPID(l)
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))

	c := l.Conversation()
	c.User("remember that the canary region is eu-north")
	c.Assistant("Noted.")
	for _, kind := range hookKinds {
		cmd := l.Command("tacit-hook", kind)
		cmd.Stdin = bytes.NewReader(c.Payload("SessionStart", "source", "startup"))
		requireQuietExit(t, l, cmd)
	}

	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	l.Run("wait")
	require.Contains(t, l.Run("search", "canary region"), "eu-north")
	require.Contains(t, c.Prompt("hello"), "I prefer tabs over spaces", "what session-start could not print goes with the next prompt")
	require.Empty(t, c.Prompt("hello again"))
}

func TestHook_AWhisperThatWasNotPrintedGoesWithTheNextPrompt(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the canary region is eu-north")
	c := l.Conversation()
	promptUnprinted(t, l, c, "which canary region?")
	harness.Await(t, "the whisper goes with a later prompt", func() bool { return strings.Contains(c.Prompt("go on"), "eu-north") })
	require.Empty(t, c.Prompt("which canary region?"))
}

func TestHook_UnprintedWhispersDoNotPileUp(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Configure("[memory]\nwhisper_cards = 1\n")
	l.Run("remember", "the canary region is eu-north")
	l.Run("remember", "the billing database is aurora")
	c := l.Conversation()
	promptUnprinted(t, l, c, "which canary region?")
	promptUnprinted(t, l, c, "which billing database?")
	var printed string
	harness.Await(t, "the latest whisper", func() bool {
		printed += c.Prompt("go on")
		return strings.Contains(printed, "aurora")
	})
	require.NotContains(t, printed, "eu-north")
}

// promptUnprinted runs a prompt's hook with an output that takes nothing.
func promptUnprinted(t *testing.T, l *harness.Laptop, c *harness.Conversation, prompt string) {
	t.Helper()
	closed, stdout, err := os.Pipe()
	require.NoError(t, err)
	closed.Close()
	defer stdout.Close()
	cmd := l.Command("tacit-hook", "prompt")
	cmd.Stdin, cmd.Stdout = bytes.NewReader(c.Payload("UserPromptSubmit", "prompt", prompt)), stdout
	require.NoError(t, cmd.Run())
	l.Run("wait")
}

func TestHook_LinksNothingHeavy(t *testing.T) {
	t.Parallel()
	deps, err := exec.Command("go", "list", "-deps", "../cmd/hook").Output()
	require.NoError(t, err)
	require.Contains(t, string(deps), "hibiken/asynq")
	for _, heavy := range []string{"sqlite", "uptrace", "prometheus", "cobra", "miniredis", "openai", "toml", "internal/redact", "internal/agent"} {
		require.NotContains(t, string(deps), heavy)
	}
}

func TestHook_WaitsAsLongAsTheSettingsSay(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Configure("[hook]\ntimeout = '1s'\n")
	l.Run("wait")
	pid := daemonPID(l)
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	c, began := l.Conversation(), time.Now()
	c.Retries = 0
	c.Prompt("anyone there?")
	require.Greater(t, time.Since(began), 900*time.Millisecond)

	require.NoError(t, syscall.Kill(pid, syscall.SIGCONT))
	l.Configure("")
	l.Run("wait")
	require.Equal(t, home.DefaultTimeouts(), home.Dir(l.Home).Timeouts())
}
