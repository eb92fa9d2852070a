// Package harness runs the real programs in a scratch home, with an empty environment.
// Tests, benchmarks and demos all drive Tacit through it.
package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/stretchr/testify/require"
)

// T is the part of testing.TB that the harness needs, so that a program can supply its own.
type T interface {
	require.TestingT
	Helper()
	Cleanup(func())
}

// Root is the top of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Build brings the programs in bin/ up to date.
func Build() error {
	if out, err := exec.Command("make", "-C", Root(), "build").CombinedOutput(); err != nil {
		return fmt.Errorf("make build: %w\n%s", err, out)
	}
	return nil
}

// Bin returns the path of a program that Build has made.
func Bin(program string) string { return filepath.Join(Root(), "bin", program) }

// Laptop is one user's machine.
type Laptop struct {
	T T
	// HOME is the user's home folder, and Home is TACIT_HOME.
	HOME, Home string
	// Dir is the folder that commands and conversations start in.
	Dir string
	Env []string
}

// New returns a laptop whose user stands in a project called shop. env adds to its environment.
// Its daemon is stopped and its files are removed when t ends.
func New(t T, env ...string) *Laptop {
	t.Helper()
	dir, err := os.MkdirTemp("", "tacit")
	require.NoError(t, err)
	dir, err = filepath.EvalSymlinks(dir)
	require.NoError(t, err)
	l := &Laptop{T: t, HOME: dir, Home: filepath.Join(dir, ".tacit")}
	l.Env = append([]string{"HOME=" + dir, "TACIT_HOME=" + l.Home, "PATH=" + filepath.Dir(Bin("tacit")) + ":/usr/bin:/bin"}, env...)
	l.Dir = l.Repository("shop", "git@example.com:acme/shop.git")
	t.Cleanup(func() {
		l.In(dir).Try("stop")
		os.RemoveAll(dir)
	})
	return l
}

// In returns the same laptop with its user in another folder.
func (l *Laptop) In(dir string) *Laptop {
	moved := *l
	moved.Dir = dir
	return &moved
}

// Repository makes the least that counts as a git repository, below HOME, and returns its path.
func (l *Laptop) Repository(path, remote string) string {
	l.Write(filepath.Join(path, ".git", "HEAD"), "ref: refs/heads/main\n")
	l.Write(filepath.Join(path, ".git", "config"), "[remote \"origin\"]\n\turl = "+remote+"\n")
	return filepath.Join(l.HOME, path)
}

// Write writes a file below HOME and returns its path.
func (l *Laptop) Write(name, text string) string {
	l.T.Helper()
	path := filepath.Join(l.HOME, name)
	require.NoError(l.T, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(l.T, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Configure replaces config.toml.
func (l *Laptop) Configure(toml string) { l.Write(filepath.Join(".tacit", "config.toml"), toml) }

// Command prepares one of Tacit's programs to run on the laptop.
func (l *Laptop) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(Bin(program), args...)
	cmd.Dir, cmd.Env = l.Dir, l.Env
	return cmd
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Finish runs cmd to its end.
func (l *Laptop) Finish(cmd *exec.Cmd) Result {
	l.T.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(l.T, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Try runs tacit, which may fail.
func (l *Laptop) Try(args ...string) Result { return l.Finish(l.Command("tacit", args...)) }

// Run runs tacit, which must succeed, and returns what it printed.
func (l *Laptop) Run(args ...string) string {
	l.T.Helper()
	result := l.Try(args...)
	require.Zero(l.T, result.Status, "tacit %s: %s", strings.Join(args, " "), result.Stderr)
	return result.Stdout
}

// JSON runs tacit with --json and decodes each line.
func JSON[Line any](l *Laptop, args ...string) []Line {
	l.T.Helper()
	var lines []Line
	for text := range strings.Lines(l.Run(append(args, "--json")...)) {
		var line Line
		require.NoError(l.T, json.Unmarshal([]byte(text), &line), text)
		lines = append(lines, line)
	}
	return lines
}

// FilesHolding returns the files under TACIT_HOME that have text in any of their bytes.
func (l *Laptop) FilesHolding(text string) []string {
	l.T.Helper()
	var found []string
	err := filepath.WalkDir(l.Home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(text)) {
				found = append(found, path)
			}
		}
		return err
	})
	require.NoError(l.T, err)
	return found
}
