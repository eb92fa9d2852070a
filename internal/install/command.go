package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
)

// Commands says how the clients are to run Tacit.
type Commands struct {
	// Tacit and Hook are absolute paths. Hook is empty where no tacit-hook sits beside tacit.
	Tacit, Hook string
	// Home is TACIT_HOME, unless it is the default. Clients hand their children only part of the environment.
	Home string
}

// CommandsFor returns the commands for the tacit binary at path.
func CommandsFor(path string, dir home.Dir, env home.Env) Commands {
	// A package manager's link outlives the folder of one version.
	if linked, err := exec.LookPath("tacit"); err == nil && sameFile(linked, path) && (hookBeside(linked) != "" || hookBeside(path) == "") {
		path = linked
	}
	commands := Commands{Tacit: path, Hook: hookBeside(path)}
	if string(dir) != filepath.Join(env.UserHome(), ".tacit") {
		commands.Home = string(dir)
	}
	return commands
}

func hookBeside(tacit string) string {
	path, _ := exec.LookPath(filepath.Join(filepath.Dir(tacit), "tacit-hook"))
	return path
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// hook returns the shell command of a hook. Exit status 2 would block the user's prompt, so none gets out.
func (c Commands) hook(kind, client string) string {
	words := []string{filepath.ToSlash(c.Hook)}
	if c.Hook == "" {
		words = []string{filepath.ToSlash(c.Tacit), "hook"}
	}
	command := shellescape.QuoteCommand(append(words, kind, "--client", client)) + " || true"
	if c.Home != "" {
		return "TACIT_HOME=" + shellescape.Quote(c.Home) + " " + command
	}
	return command
}

var ownHook = domain.LazyRegexp(`(^|[\s/\\'"])tacit(-hook(\.exe)?['"]?|[\w.-]*['"]? hook) (session-start|prompt|stop|tool-failure)\b`)

func isOwnHook(command string) bool {
	return strings.Contains(command, "tacit") && ownHook().MatchString(command)
}

// server is an entry in a client's list of MCP servers.
type server struct {
	Command string            `json:"command"       toml:"command"`
	Args    []string          `json:"args"          toml:"args"`
	Env     map[string]string `json:"env,omitempty" toml:"env,inline,omitempty"`
}

const serverName = "tacit"

func (c Commands) server() server {
	s := server{Command: c.Tacit, Args: []string{"mcp"}}
	if c.Home != "" {
		s.Env = map[string]string{"TACIT_HOME": c.Home}
	}
	return s
}

// runs reports whether s starts what wanted would, whatever else the user has added to it.
func (s server) runs(wanted server) bool {
	return s.Command == wanted.Command && s.Env["TACIT_HOME"] == wanted.Env["TACIT_HOME"]
}
