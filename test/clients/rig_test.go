//go:build linux

package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// client is a real coding agent.
type client struct {
	// file is its program within node_modules.
	program, file string
	// headless are the arguments that make it answer one prompt, which follows them.
	headless []string
	// shell is a reply that makes it run a command.
	shell func(command string) scripted.Reply
}

var (
	claude = client{"claude", "@anthropic-ai/claude-code/bin/claude.exe", []string{"--allowedTools=Bash,mcp__tacit__search", "-p"}, func(command string) scripted.Reply {
		return scripted.Call("Bash", scripted.Args{"command": command})
	}}
	oldClaude = client{"claude", "claude-code-old/cli.js", claude.headless, claude.shell}
	codex     = client{"codex", "@openai/codex/bin/codex.js", []string{"exec", "--dangerously-bypass-hook-trust", "--sandbox=danger-full-access"}, func(command string) scripted.Reply {
		return scripted.Call("exec", `text((await tools.exec_command({cmd: "`+command+`"})).output);`)
	}}
	gemini = client{"gemini", "@google/gemini-cli/bundle/gemini.js", []string{"--model=gemini-3.8-flash", "--yolo", "-p"}, func(command string) scripted.Reply {
		return scripted.Call("run_shell_command", scripted.Args{"command": command})
	}}
)

// rig is a laptop with real clients. agent is their model, and background is Tacit's own.
type rig struct {
	*harness.Laptop
	t                 *testing.T
	agent, background *scripted.Model
}

func newRig(t *testing.T, clients ...client) rig {
	if os.Getenv(isolatedVariable) == "" {
		t.Skip("needs unshare, and the right to make user namespaces")
	}
	node, git := harness.Need(t, "node"), harness.Need(t, "git")
	r := rig{t: t, agent: scripted.New(t), background: scripted.New(t)}
	r.Laptop = harness.New(t, slices.Concat(r.agent.ClaudeEnv(), r.agent.GeminiEnv(), []string{"GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true", "SHELL=/bin/bash"})...)
	bin := filepath.Dir(r.Write("bin/.keep", ""))
	r.Env = append(r.Env, "PATH="+bin+":"+filepath.Dir(harness.Bin("tacit"))+":/usr/bin:/bin", "TMPDIR="+filepath.Dir(r.Write("tmp/.keep", "")))
	r.Env = append(r.Env, "CLAUDE_CODE_TMPDIR="+filepath.Join(r.HOME, "tmp"))
	links := map[string]string{"node": node, "git": git}
	for _, c := range clients {
		links[c.program] = filepath.Join(harness.Root(), ".cache/clients/node_modules", c.file)
		if _, err := os.Stat(links[c.program]); err != nil {
			t.Skipf("%s is not installed; run `make clients`", c.program)
		}
	}
	for name, target := range links {
		require.NoError(t, os.Symlink(target, filepath.Join(bin, name)))
	}
	if links["codex"] != "" {
		r.Write(".codex/config.toml", r.agent.CodexConfig())
	}
	if links["gemini"] != "" {
		r.Write(".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`)
	}
	r.agent.Always(scripted.Say("Done."))
	t.Parallel()
	return r.in(r.repository("work/shop", "git@example.com:acme/shop.git"))
}

func (r rig) in(dir string) rig {
	r.Laptop = r.In(dir)
	return r
}

// repository makes a real one, with a commit.
func (r rig) repository(path, remote string) string {
	r = r.in(filepath.Dir(r.Write(filepath.Join(path, "README.md"), "# shop\n")))
	r.exec("git", "init", "-q", "-b", "main")
	r.exec("git", "remote", "add", "origin", remote)
	r.exec("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-q", "--allow-empty", "-m", "Start")
	return r.Dir
}

// init runs `tacit init` and starts the daemon, since on a loaded machine a hook may not wait for it.
func (r rig) init() {
	r.Run("init", "--base-url", r.background.URL, "--model", scripted.Name)
	r.Run("wait")
}

// exec runs a program from the laptop's bin folder, which must succeed.
func (r rig) exec(program string, args ...string) string {
	r.t.Helper()
	cmd := exec.CommandContext(r.t.Context(), filepath.Join(r.HOME, "bin", program), args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, r.Env, time.Second
	result := r.Finish(cmd)
	require.Zero(r.t, result.Status, "%s %v: %s%s", program, args, result.Stdout, result.Stderr)
	return result.Stdout
}

// say has a client answer a prompt, lets Tacit's work settle, and returns the text of the last request to the agent's model.
func (r rig) say(c client, prompt string, flags ...string) string {
	r.t.Helper()
	before := len(r.agent.Requests())
	r.exec(c.program, slices.Concat(c.headless, []string{prompt}, flags)...)
	r.Run("wait")
	requests := r.agent.Requests()[before:]
	require.NotEmpty(r.t, requests)
	var text strings.Builder
	for _, message := range slices.MaxFunc(requests, func(a, b scripted.Request) int { return len(a.Body) - len(b.Body) }).Messages {
		text.WriteString(message.Content + "\n")
	}
	return text.String()
}

// hears requires that a prompt brings text to the model, and returns all that it brought.
// A hook stays silent rather than be late, which on a loaded machine happens, so it has three tries.
func (r rig) hears(c client, prompt, text string, flags ...string) (heard string) {
	r.t.Helper()
	for range 3 {
		if heard = r.say(c, prompt, flags...); strings.Contains(heard, text) {
			return heard
		}
	}
	require.Failf(r.t, "it never reached the model", "%s: %q is not in …%s", c.program, text, heard[max(0, len(heard)-1500):])
	return heard
}

// calls makes the agent's model answer a prompt with a tool call, and then end its turn.
func (r rig) calls(prompt string, call scripted.Reply) {
	r.agent.When(func(req scripted.Request) bool { return scripted.Contains(prompt)(req) && len(req.Said("tool")) == 0 }, call)
}
