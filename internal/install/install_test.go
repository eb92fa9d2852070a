package install_test

import (
	"encoding/json"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/install"
)

var commands = install.Commands{Tacit: "/my tools/tacit", Hook: "/my tools/tacit-hook"}

type machine struct {
	*testing.T
	home    string
	dir     home.Dir
	targets []install.Target
}

func newMachine(t *testing.T, files map[string]string) machine {
	m := machine{T: t, home: t.TempDir(), dir: home.Dir(t.TempDir())}
	m.targets = install.Locate(clients.All(), home.Env{"HOME=" + m.home})
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

func (m machine) write(name, text string) {
	require.NoError(m, os.MkdirAll(filepath.Dir(filepath.Join(m.home, name)), 0o700))
	require.NoError(m, os.WriteFile(filepath.Join(m.home, name), []byte(text), 0o640))
}

func (m machine) files() map[string]string {
	files := map[string]string{}
	require.NoError(m, fs.WalkDir(os.DirFS(m.home), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(m.home, name))
		files[name] = string(content)
		return err
	}))
	return files
}

func (m machine) install(commands install.Commands) []string {
	changed, err := install.Install(m.targets, commands, m.dir)
	require.NoError(m, err)
	return changed
}

func (m machine) uninstall() {
	_, err := install.Uninstall(m.targets, m.dir)
	require.NoError(m, err)
}

// roundTrip installs, installs again, moves the binary and uninstalls.
func (m machine) roundTrip() {
	before := m.files()
	require.Len(m, m.install(commands), 5)
	require.Empty(m, m.install(commands), "the second run changed a file")
	m.install(install.Commands{Tacit: "/opt/tacit", Home: "/data/it's mine"})
	for _, target := range m.targets {
		state, err := target.Inspect()
		require.NoError(m, err)
		require.Equal(m, "/opt/tacit", state.Server)
		require.Len(m, state.Hooks, len(target.Known()))
		require.Contains(m, state.Hooks[0].Command, `TACIT_HOME='/data/it'"'"'s mine' /opt/tacit hook `)
	}
	m.uninstall()
	require.Equal(m, before, m.files())
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	theirs := `{"hooks": [{"type": "command", "command": "~/src/tacit/lint.sh stop <&> é"}]}`
	for name, text := range map[string]string{
		"empty file":       "",
		"empty object":     "{ }",
		"empty containers": "{\n  \"hooks\": {\n    \"Stop\": []\n  },\n  \"mcpServers\": {}\n}\n",
		"one line":         `{"b":1.0,"a":12345678901234567890,"hooks":{"SessionStart":[` + theirs + `]}}`,
		"tabs, CRLF, BOM":  "\ufeff{\r\n\t\"z\": \"\\u00e9\",\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [" + theirs + "]\r\n\t}\r\n}",
		"another server":   "{\n    \"mcpServers\": {\n        \"other\": {\"command\": \"x\"}\n    }\n}\n\n",
	} {
		t.Run(name, func(t *testing.T) {
			newMachine(t, map[string]string{
				".claude/settings.json": text, ".claude.json": text, ".codex/hooks.json": text, ".gemini/settings.json": text,
			}).roundTrip()
		})
	}
	for name, files := range map[string]map[string]string{
		"nothing":             nil,
		"comments":            {".gemini/settings.json": "// mine\n{\n  /* look */\n  \"theme\": \"dark\" // at night\n}\n"},
		"only a comment":      {".gemini/settings.json": "{\n  // nothing yet\n}\n"},
		"TOML":                {".codex/config.toml": "# mine\nmodel = \"x\"\n\n[mcp_servers.other]\ncommand = \"y\" # why\n"},
		"TOML without an end": {".codex/config.toml": "model = \"x\""},
		"TOML with CRLF":      {".codex/config.toml": "model = \"x\"\r\n\r\n"},
	} {
		t.Run(name, func(t *testing.T) { newMachine(t, files).roundTrip() })
	}
}

func TestAnyLayoutSurvives(t *testing.T) {
	const tokens = `{ "a" : [ 1 , 2 ] , "hooks" : { "AfterAgent" : [ { "hooks" : [ ] } ] } , "mcpServers" : { "x" : { } } }`
	gaps := []string{"", "", " ", "\n", "\n\t", " // c\n", "/* c */", "\r\n  "}
	for seed := range uint64(25) {
		random, text := rand.New(rand.NewPCG(seed, 0)), ""
		for token := range strings.FieldsSeq(tokens) {
			text += gaps[random.IntN(len(gaps))] + token
		}
		newMachine(t, map[string]string{".gemini/settings.json": text}).roundTrip()
	}
}

func TestLaterEditsSurviveUninstall(t *testing.T) {
	m := newMachine(t, nil)
	m.install(commands)
	files := m.files()
	m.write(".codex/config.toml", "model = \"x\"\n"+files[".codex/config.toml"]+"\n# trusted\n[projects.\"/a\"]\ntrust_level = \"trusted\"\n")
	m.write(".claude/settings.json", strings.Replace(files[".claude/settings.json"], `"timeout": 30`+"\n          }", `"timeout": 30}, {"command": "mine"}`, 1))
	m.uninstall()
	assert.Equal(t, "model = \"x\"\n\n# trusted\n[projects.\"/a\"]\ntrust_level = \"trusted\"\n", m.files()[".codex/config.toml"])
	assert.JSONEq(t, `{"hooks": {"UserPromptSubmit": [{"hooks": [{"command": "mine"}]}]}}`, m.files()[".claude/settings.json"])
}

func TestAFileInUTF16IsNamedAsSuch(t *testing.T) {
	m := newMachine(t, map[string]string{".claude/settings.json": "\xff\xfe{\x00}\x00"})
	_, err := install.Install(m.targets, commands, m.dir)
	require.ErrorContains(t, err, "settings.json is not UTF-8")
}

func TestOneBadFileChangesNothing(t *testing.T) {
	for _, bad := range [][2]string{
		{".claude/settings.json", `{"key": hunter2}`},
		{".claude/settings.json", `{"a": 1,}`},
		{".claude/settings.json", "{} // no comments here"},
		{".claude/settings.json", `[]`},
		{".claude/settings.json", `{"hooks": []}`},
		{".claude/settings.json", `{"hooks": {"Stop": "x"}}`},
		{".gemini/settings.json", `{"a": [1,]}`},
		{".codex/config.toml", `key = hunter2`},
		{".codex/config.toml", `mcp_servers = { other = { command = "x" } }`},
	} {
		m := newMachine(t, map[string]string{bad[0]: bad[1]})
		before := m.files()
		_, err := install.Install(m.targets, commands, m.dir)
		require.ErrorContains(t, err, bad[0], bad[1])
		assert.NotContains(t, err.Error(), "hunter2")
		assert.Equal(t, before, m.files())
	}
}

func TestLinksAndModesStay(t *testing.T) {
	m := newMachine(t, map[string]string{"dotfiles/claude.json": "{}\n", ".claude/x": ""})
	link := filepath.Join(m.home, ".claude/settings.json")
	require.NoError(t, os.Symlink("../dotfiles/claude.json", link))
	before, err := os.Stat(link)
	require.NoError(t, err)
	m.install(commands)
	assert.Contains(t, m.files()["dotfiles/claude.json"], `"command": "'/my tools/tacit-hook' prompt --client claude-code || true"`)
	after, err := os.Stat(link)
	require.NoError(t, err)
	assert.Equal(t, before.Mode(), after.Mode())
}

func TestOnlyKnownEventsAreRegistered(t *testing.T) {
	m := newMachine(t, nil)
	for _, step := range []struct {
		version   string
		interrupt bool
	}{{"2.1.358", true}, {"2.1.50", false}, {"2.10.0", true}, {"", false}} {
		m.targets[0].Version = step.version
		m.install(commands)
		var settings struct{ Hooks map[string]json.RawMessage }
		require.NoError(t, json.Unmarshal([]byte(m.files()[".claude/settings.json"]), &settings))
		assert.Equal(t, step.interrupt, settings.Hooks["Interrupt"] != nil, step.version)
		assert.Contains(t, settings.Hooks, "PostToolUseFailure")
	}
}
