// Package install registers Tacit's hooks and MCP server with the coding agents, and takes them out again.
// It keeps all else in the user's settings byte for byte.
package install

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/home"
)

// Target is a client as it is on this machine.
type Target struct {
	agent.Client
	agent.Setup
	// Path is that of the client's program. It and Version are empty if unknown.
	Path, Version string
}

// Locate says where each client would keep its settings.
func Locate(clients []agent.Client, env home.Env) []Target {
	targets := make([]Target, len(clients))
	for i, client := range clients {
		targets[i] = Target{Client: client, Setup: client.Setup(env)}
		targets[i].Path, _ = exec.LookPath(targets[i].Program)
	}
	return targets
}

// Present reports whether the client is installed. One inside an editor has a folder but no program.
func (t Target) Present() bool {
	_, err := os.Stat(t.Folder)
	return t.Path != "" || err == nil
}

// AskVersions runs the targets' programs to learn their versions.
func AskVersions(ctx context.Context, targets []Target, env home.Env) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	version := regexp.MustCompile(`\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?`)
	var asking sync.WaitGroup
	for i, target := range targets {
		asking.Go(func() {
			cmd := exec.CommandContext(ctx, target.Path, "--version")
			cmd.Env, cmd.WaitDelay = env, time.Second
			output, _ := cmd.Output()
			targets[i].Version = version.FindString(string(output))
		})
	}
	asking.Wait()
}

// Known returns the events that the client's version has.
func (t Target) Known() []agent.Event {
	return slices.DeleteFunc(slices.Clone(t.Events), func(e agent.Event) bool {
		return e.Since != "" && !agent.AtLeast(cmp.Or(t.Version, t.Assumed), e.Since)
	})
}

// String gives the client's name for people, and its version.
func (t Target) String() string { return strings.TrimSpace(t.Title + " " + t.Version) }
