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
		"capitals":     strings.NewReplacer("[llm]", "[LLM]", "model", "Model").Replace(clean),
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
		"[llm]\nengine = 'x'":        `line 2: there is no setting "llm.engine"`,
		"\n[llm]\napi_key = 'sk-123": "line 3",
		"[worker]\nconcurrency = 0":  "worker.concurrency must be at least 1",
	} {
		_, err := config.Load(fileWith(t, text), nil)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "sk-123")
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
