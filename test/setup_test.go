package test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/doctor"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// withoutClients returns a laptop on whose PATH no coding agent is, whatever this machine has.
func withoutClients(t *testing.T) *harness.Laptop {
	l := harness.New(t)
	l.Env = append(l.Env, "PATH="+filepath.Join(l.HOME, "bin"))
	return l
}

func savedModel(l *harness.Laptop) config.LLM {
	cfg, err := config.Load(filepath.Join(l.Home, "config.toml"), nil)
	require.NoError(l.T, err)
	return cfg.LLM
}

func TestInit_SavesTheModelAndNeverMovesAKeyToAnotherHost(t *testing.T) {
	t.Parallel()
	l := withoutClients(t)
	shell := l.In(l.Dir)
	shell.Env = append(shell.Env[:len(l.Env):len(l.Env)], "TACIT_LLM_BASE_URL=http://127.0.0.1:1/v1", "TACIT_LLM_MODEL=a", "TACIT_LLM_API_KEY=first-key")
	require.NotContains(t, shell.Run("init"), "first-key")
	l.Run("init", "--model", "b", "--base-url", "http://127.0.0.1:1/v2")
	require.Equal(t, []string{"b", "first-key"}, []string{savedModel(l).Model, savedModel(l).APIKey})

	l.Run("init", "--base-url", "http://127.0.0.1:2/v1")
	require.Empty(t, l.FilesHolding("first-key"))
	require.Contains(t, l.Try("init", "--base-url", "localhost:8080").Stderr, "must start with http")
	require.Contains(t, l.Try("init", "--api-key-file", "missing").Stderr, "Work will wait until you mend this: read llm.api_key_file")
	require.Contains(t, l.Try("init", "--backend", "claude").Stderr, `mend this: exec: "claude"`)
}

func TestInit_OffersTheClaudeProgram(t *testing.T) {
	t.Parallel()
	l := withoutClients(t)
	program := l.Write("bin/claude", "#!/bin/sh\necho '2.1.50 (Claude Code)'\n")
	require.NoError(t, os.Chmod(program, 0o700))
	require.Contains(t, l.Run("init"), "Claude Code 2.1.50: hooks and MCP server registered")
	require.False(t, savedModel(l).Configured(), "nobody said yes")
	require.Contains(t, l.Run("init", "--yes"), "already set up")
	require.Equal(t, []string{config.BackendClaude, program}, []string{savedModel(l).Backend, savedModel(l).Command})
}

func TestInit_RefusesSettingsThatItCannotParse(t *testing.T) {
	t.Parallel()
	l := withoutClients(t)
	path := l.Write(".claude/settings.json", "{\n  \"model\": ")
	result := l.Try("init")
	require.Equal(t, 1, result.Status)
	require.Contains(t, result.Stderr, path+": it is not valid JSON at line 2")
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	l := withoutClients(t)
	// examine returns the findings that are not ok, as "check status".
	examine := func() (faults []string) {
		result := l.Try("doctor", "--json")
		for line := range strings.Lines(result.Stdout) {
			var f doctor.Finding
			require.NoError(t, json.Unmarshal([]byte(line), &f))
			if f.Status != doctor.OK {
				require.NotEmpty(t, f.Detail)
				faults = append(faults, f.Check+" "+string(f.Status))
			}
		}
		require.Equal(t, strings.Contains(strings.Join(faults, ""), "fail"), result.Status == 1, result.Stderr)
		return faults
	}
	require.Equal(t, []string{"hooks fail", "model warn"}, examine())

	l.Run("init", "--base-url", model.URL, "--model", scripted.Name)
	require.Empty(t, examine())
	require.Len(t, model.Requests(), 1)
	require.Zero(t, harness.JSON[struct{ Conversations int }](l, "status")[0].Conversations, "the probe was recorded")

	model.Next(scripted.Fail(401, "bad key"))
	require.Equal(t, []string{"model fail"}, examine())

	damaged := embed.File(filepath.Join(l.Home, "model"))
	require.NoError(t, os.MkdirAll(filepath.Dir(damaged), 0o700))
	require.NoError(t, os.WriteFile(damaged, []byte("half a model"), 0o600))
	require.Equal(t, []string{"embedding warn"}, examine())
	require.Contains(t, l.Try("init").Stderr, "downloads a small embedding model")
	require.NoError(t, os.Remove(damaged))

	transcript := l.Write(".claude/projects/shop/new.jsonl", strings.Repeat(`{"type":"utterance","sessionId":"s","words":"hello"}`+"\n", 20))
	require.Equal(t, []string{"transcripts fail"}, examine())
	require.NoError(t, os.Remove(transcript))

	settings, err := os.ReadFile(filepath.Join(l.HOME, ".claude/settings.json"))
	require.NoError(t, err)
	l.Write(".claude/settings.json", strings.ReplaceAll(string(settings), "/tacit-hook", "/moved/tacit-hook"))
	require.Equal(t, []string{"hooks fail"}, examine())
	l.Run("init")
	require.Empty(t, examine())

	l.Run("uninstall")
	require.NoFileExists(t, filepath.Join(l.HOME, ".claude/settings.json"))
	l.Configure("[llm\n")
	require.Equal(t, []string{"home fail"}, examine())
}

func TestDigest_PrintsRedactedTurnsAndStoresNothing(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	folder := filepath.Join(harness.Root(), "internal/agent/clients/testdata/transcripts")
	secret, rejected := filepath.Join(folder, "claude-code/19-fake-secret.jsonl"), filepath.Join(folder, "gemini/02-interrupt-reject.jsonl")
	turns := harness.JSON[map[string]any](l, "digest", secret, rejected)
	require.Len(t, turns, 4)
	require.Contains(t, turns[0]["prompt"], "Deploy fails with token [redacted:")
	require.Subset(t, turns[2], map[string]any{
		"file": rejected, "ended": "rejected", "messy": true, "corrected": true,
		"tool_names": []any{"run_shell_command"}, "mid_turn_messages": []any{},
	})

	result := l.Try("digest", l.Write("notes.md", "# notes\n"), secret)
	require.Equal(t, 1, result.Status)
	require.Contains(t, result.Stderr, "notes.md: not a transcript")
	require.Contains(t, result.Stdout, "3 steps, 2 tool calls")
	require.NoDirExists(t, l.Home)

	homeless := l.Command("tacit", "digest", secret)
	homeless.Env = []string{}
	require.Contains(t, l.Finish(homeless).Stdout, "3 steps, 2 tool calls")
}

func TestCommands_AWrongArgumentIsNamed(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	for command, want := range map[string]string{
		"review acept r_1":          `has no command "acept"; it has accept, dismiss`,
		"search pnpm --limit ten":   `--limit takes a whole number, not "ten"`,
		"search --force-with-lease": "words that start with - go after --",
		"status --verbose":          "unknown flag: --verbose; see `tacit status --help`",
		"show":                      "usage: tacit show ID",
	} {
		result := l.Try(strings.Fields(command)...)
		require.Equal(t, 1, result.Status, command)
		require.Contains(t, result.Stderr, want)
	}
}
