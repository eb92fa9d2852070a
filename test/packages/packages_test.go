//go:build linux

// Package packages runs Tacit as users get it, outside the checkout.
package packages

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

const version = "v9.8.7"

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(harness.Need(t, program), args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s %v: %s", program, args, output)
	return string(output)
}

func TestTheRelease(t *testing.T) {
	dist, name := t.TempDir(), "tacit_"+version+"_linux_"+runtime.GOARCH
	// Trimming paths would compile every dependency anew.
	run(t, harness.Root(), "make", "dist", "VERSION="+version, "PLATFORMS=linux/"+runtime.GOARCH, "DISTFLAGS=-trimpath=false -out="+dist)
	require.Equal(t, 2, strings.Count(run(t, dist, "sha256sum", "--check", "checksums.txt"), ": OK"))

	t.Run("archive", func(t *testing.T) {
		folder := spacedFolder(t)
		run(t, folder, "tar", "xzf", filepath.Join(dist, name+".tar.gz"))
		for _, program := range []string{"tacit", "tacit-hook", "tacit-worker", "tacit-scheduler"} {
			require.Contains(t, run(t, folder, filepath.Join(folder, name, program), "--version"), version, program)
		}
		mainJob(t, filepath.Join(folder, name))
	})
	t.Run("only tacit", func(t *testing.T) {
		folder := spacedFolder(t)
		run(t, folder, "tar", "xzf", filepath.Join(dist, name+".tar.gz"), "--strip-components=1", name+"/tacit")
		mainJob(t, folder)
	})
	t.Run("deb", func(t *testing.T) {
		folder, deb := spacedFolder(t), filepath.Join(dist, "tacit_9.8.7_"+runtime.GOARCH+".deb")
		require.Equal(t, "9.8.7\n", run(t, folder, "dpkg-deb", "--field", deb, "Version"))
		run(t, folder, "dpkg-deb", "--extract", deb, ".")
		mainJob(t, filepath.Join(folder, "usr/bin"))
	})
}

func TestCloneAndMakeInstall(t *testing.T) {
	if _, err := os.Stat(filepath.Join(harness.Root(), ".git")); err != nil {
		t.Skip("needs a git checkout")
	}
	folder := spacedFolder(t)
	run(t, folder, "git", "clone", "--quiet", "--depth=1", "file://"+harness.Root(), "source")
	run(t, filepath.Join(folder, "source"), "make", "install", "PREFIX="+folder)
	require.NoError(t, os.RemoveAll(filepath.Join(folder, "source")))
	mainJob(t, filepath.Join(folder, "bin"))
}

func spacedFolder(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "my tools")
	require.NoError(t, os.Mkdir(folder, 0o700))
	return folder
}

// mainJob says a thing in one conversation and gets it back in the next, through the hooks that init
// registers. Only bin is on the PATH, and the home folder is too long for a socket's path.
func mainJob(t *testing.T, bin string) {
	const words = "Remember that staging deploys go through the blue pipeline"
	l := harness.New(t)
	l.HOME = filepath.Join(l.HOME, strings.Repeat("a long home ", 10)+"folder")
	l.Env = []string{"HOME=" + l.HOME, "PATH=" + bin}
	require.NoError(t, os.Mkdir(l.HOME, 0o700))
	shell := func(command string, input []byte) string {
		cmd := exec.Command("/bin/sh", "-c", command)
		cmd.Dir, cmd.Env, cmd.Stdin = l.Dir, l.Env, strings.NewReader(string(input))
		result := l.Finish(cmd)
		require.Zero(t, result.Status, "%s: %s%s", command, result.Stdout, result.Stderr)
		return result.Stdout
	}
	defer shell("tacit stop", nil)
	shell("tacit init", nil)
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	text, err := os.ReadFile(filepath.Join(l.HOME, ".claude/settings.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &settings))
	hook := func(c *harness.Conversation, event string, more ...string) string {
		return shell(settings.Hooks[event][0].Hooks[0].Command, c.Payload(event, more...))
	}

	// A hook stays silent rather than be late, which on a loaded machine happens.
	var whisper string
	first := l.Conversation()
	first.User(words)
	first.Assistant("Noted.")
	for try := 0; try < 5 && whisper == ""; try++ {
		hook(first, "Stop")
		shell("tacit wait", nil)
		whisper = hook(l.Conversation(), "UserPromptSubmit", "prompt", "how do staging deploys work with the pipeline?")
	}
	require.Contains(t, whisper, words)
}
