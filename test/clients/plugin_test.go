//go:build linux

package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// installPlugin installs from a copy of the repository's plugin files, at a path with a space.
func (r rig) installPlugin(c client) {
	source := filepath.Join(r.HOME, "the source")
	for _, folder := range []string{".claude-plugin", "plugin", "hooks", "commands"} {
		require.NoError(r.t, os.CopyFS(filepath.Join(source, folder), os.DirFS(filepath.Join(harness.Root(), folder))))
	}
	manifest, err := os.ReadFile(filepath.Join(harness.Root(), "gemini-extension.json"))
	require.NoError(r.t, err)
	r.Write("the source/gemini-extension.json", string(manifest))
	switch c.program {
	case "claude":
		r.exec("claude", "plugin", "marketplace", "add", source)
		r.exec("claude", "plugin", "install", "tacit@tacit-market")
	case "codex":
		r.exec("codex", "plugin", "marketplace", "add", source)
		r.exec("codex", "plugin", "add", "tacit@tacit-market")
	case "gemini":
		r.exec("gemini", "extensions", "install", "--consent", source)
	}
}

func TestThePluginWorksAloneAndBesideInit(t *testing.T) {
	t.Parallel()
	for name, tt := range map[string]struct {
		client   client
		remember string
	}{
		"claude": {claude, "/tacit:remember "}, "old claude": {oldClaude, "/tacit:remember "},
		"codex": {codex, "$tacit:remember "}, "gemini": {gemini, "/tacit:remember "},
	} {
		t.Run(name, func(t *testing.T) {
			c := tt.client
			r := newRig(t, c)
			r.installPlugin(c)
			r.Run("wait")
			require.Contains(t, r.say(c, tt.remember+decision), "Tacit takes those words from the transcript")
			require.Contains(t, r.Run("search", "invoice totals"), decision)
			require.Contains(t, r.Run("doctor"), "the plugin is on")

			const preference = "I prefer tabs in every makefile"
			r.Run("remember", preference)
			r.init()
			require.Equal(t, 1, strings.Count(r.hears(c, "Hello", preference), preference))
		})
	}
}

func TestThePluginBlocksNothingWithoutTheProgram(t *testing.T) {
	r := newRig(t, claude)
	r.Env = append(r.Env, "PATH="+filepath.Join(r.HOME, "bin")+":/usr/bin:/bin")
	r.installPlugin(claude)
	output := r.exec("claude", "-p", "Hello", "--verbose", "--output-format=stream-json")
	require.Contains(t, output, "run make install")
	require.Contains(t, output, `"result":"Done."`)
	require.NoDirExists(t, r.Home)
}
