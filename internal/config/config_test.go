package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/config"
)

func fileWith(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestLoad_EnvironmentOverFileOverDefaults(t *testing.T) {
	t.Setenv("TACIT_BUDGET_DAILY_TOKENS", "1")
	const clean = "[llm]\nbase_url = \"http://file\"\nmodel = \"small\"\n[daemon]\nidle_exit = \"5m\"\n"
	for name, text := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\ufeff\r\n" + strings.ReplaceAll(clean, "\n", "\r\n\r\n"),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00",
		"capitals":     strings.NewReplacer("[llm]", "[LLM]", "model", "Model", "5m", "5 M").Replace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			got, err := config.Load(fileWith(t, text), []string{"TACIT_LLM_BASE_URL=http://env", "TACIT_LLM_MODEL=", "TACIT_LLM_API_KEY=a2V5=", "TACIT_REDIS_URL=redis://r"})
			require.NoError(t, err)
			want := config.Default()
			want.LLM.BaseURL, want.LLM.Model, want.LLM.APIKey, want.RedisURL = "http://env", "small", "a2V5=", "redis://r"
			want.Daemon.IdleExit.Duration = 5 * time.Minute
			require.Equal(t, want, got)
		})
	}
	got, err := config.Load(fileWith(t, ""), nil)
	require.NoError(t, err)
	require.Equal(t, config.Default(), got, "only the given environment counts")
}

func TestLoad_NamesTheMistake(t *testing.T) {
	for text, want := range map[string]string{
		"[llm]\nengine = 'x'":             `line 2: there is no setting "llm.engine"`,
		"\n[llm]\napi_key = 'sk-123":      "line 3",
		"[llm]\ninput_price = nan":        "llm.input_price must be at least 0",
		"[daemon]\nidle_exit = 'soon'":    `"soon" is not a time span`,
		"[budget]\ndaily_tokens = '5'":    "line 2: this setting takes a whole number",
		"[llm]\napi_key = sk-123":         "line 2: the value cannot be read; text goes in straight quotes",
		"[llm]\nmodel = “m”":              "straight quotes",
		"[daemon]\nidle_exit = 30\n[llm]": `line 2: "30" is not a time span`,
		"[worker]\nconcurrency = 0":       "worker.concurrency must be from 1 to",
	} {
		_, err := config.Load(fileWith(t, text), nil)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "sk-123")
	}
	for variable, want := range map[string]string{
		"TACIT_STEERING_ENABLED=off":     "TACIT_STEERING_ENABLED takes true or false",
		"TACIT_LLM_HEADERS=X-Key=sk-123": "TACIT_LLM_HEADERS takes names with values",
	} {
		_, err := config.Load(fileWith(t, ""), []string{variable})
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "sk-123")
	}
}

func TestLoad_TakesHugeNumbersUnlessTheyWouldOverflow(t *testing.T) {
	got, err := config.Load(fileWith(t, ""), []string{"TACIT_POOL_DAILY_TOKENS=5000000000"})
	require.NoError(t, err)
	require.Equal(t, 5_000_000_000, got.Pool.DailyTokens)
	for _, key := range []string{"steering.distilled_directives", "steering.directive_chars", "steering.trend_turns", "worker.concurrency"} {
		_, err := config.Load(fileWith(t, key+" = 9223372036854775807"), nil)
		require.ErrorContains(t, err, key+" must be from 1 to")
	}
}

func TestSave_KeepsTheRestOfTheFile(t *testing.T) {
	path := fileWith(t, "# mine\n[llm]\nmodel = \"old\"\n\n# why\n[worker]\nconcurrency = 2 # slow laptop")
	require.NoError(t, config.Save(path, func(c *config.Config) {
		c.LLM.Model, c.LLM.BaseURL, c.RedisURL, c.Budget.DailyTokens = "new", "http://x", "redis://r", 5
	}))
	got, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "redis_url = 'redis://r'\n# mine\n[llm]\nmodel = 'new'\nbase_url = 'http://x'\n\n# why\n"+
		"[worker]\nconcurrency = 2 # slow laptop\n\n[budget]\ndaily_tokens = 5\n", string(got))
}

func TestLoad_TakesDaysCapitalsAndTheHomeFolder(t *testing.T) {
	key := fileWith(t, "\xff\xfek\x001\x00\r\x00\n\x00")
	t.Setenv("HOME", filepath.Dir(key))
	got, err := config.Load(fileWith(t, "[llm]\nbackend = 'OpenAI'\napi_key_file = '~/config.toml'\n[memory]\nkeep_events = '1.5d'"), nil)
	require.NoError(t, err)
	require.Equal(t, config.BackendOpenAI, got.LLM.Backend)
	require.Equal(t, 36*time.Hour, got.Memory.KeepEvents.Duration)
	read, err := got.LLM.Key()
	require.NoError(t, err)
	require.Equal(t, "k1", read)
}

func TestSave_KeepsALinkAndLineEndsAndCanDropHeaders(t *testing.T) {
	for _, headers := range []string{"headers = { X-Key = 'k' }\r\n", "[llm.headers]\r\n\"X-Key\" = 'k'\r\n"} {
		target, link := fileWith(t, "[llm]\r\nmodel = 'old'\r\n"+headers), filepath.Join(t.TempDir(), "link.toml")
		require.NoError(t, os.Symlink(target, link))
		require.NoError(t, config.Save(link, func(c *config.Config) { c.LLM.Model, c.LLM.Headers = "new", nil }))
		got, err := os.ReadFile(target)
		require.NoError(t, err)
		require.Contains(t, string(got), "[llm]\r\nmodel = 'new'\r\n")
		require.NotContains(t, string(got), "X-Key")
	}
}

func TestLLM_MovedFrom(t *testing.T) {
	for to, want := range map[string]bool{
		"https://API.example.com/v2": false, "http://api.example.com/v1": true,
		"https://api.example.com:8443/v1": true, "https://example.com/v1": true, "": true,
	} {
		require.Equal(t, want, config.LLM{BaseURL: to}.MovedFrom(config.LLM{BaseURL: "https://api.example.com/v1"}), to)
	}
}

func TestSave_RefusesABaseURLWithoutAHost(t *testing.T) {
	for _, base := range []string{"localhost:11434/v1", "http://"} {
		require.ErrorContains(t, config.Save(fileWith(t, ""), func(c *config.Config) { c.LLM.BaseURL = base }), "must start with http")
	}
}
