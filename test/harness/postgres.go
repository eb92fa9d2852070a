//go:build unix

package harness

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/stretchr/testify/require"
)

// nobody is the user that PostgreSQL runs as when the tests run as root, which it refuses to be.
const nobody = 65534

// Postgres is a real server with a password, for a test that must restart or measure it.
type Postgres struct {
	*Process
	URL string
}

// NewPostgres starts an empty server with PostgreSQL's default settings.
func NewPostgres(t T) *Postgres {
	t.Helper()
	initdb := "initdb"
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb = debian[len(debian)-1]
	}
	bin, addr, password := filepath.Dir(Need(t, initdb)), FreeAddr(t), rand.Text()
	host, port, _ := net.SplitHostPort(addr)
	dir, err := os.MkdirTemp("", "tacit-postgres")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, program), append(args, "-D", "data")...)
		cmd.Dir, cmd.Env = dir, []string{"LC_ALL=C"}
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return cmd
	}
	require.NoError(t, os.WriteFile(filepath.Join(dir, "password"), []byte(password), 0o644))
	if os.Getuid() == 0 {
		require.NoError(t, os.Chown(dir, nobody, nobody))
	}
	out, err := command("initdb", "--no-sync", "-E", "UTF8", "-U", "tacit", "-A", "scram-sha-256", "--pwfile", "password").CombinedOutput()
	require.NoError(t, err, string(out))
	p := &Postgres{
		Process: Background(t, command("postgres", "-h", host, "-p", port, "-k", "")),
		URL:     "postgres://tacit:" + password + "@" + addr + "/postgres?sslmode=disable",
	}
	t.Cleanup(p.Crash) // which, unlike Kill, takes the server's other processes with it
	p.awaitReady()
	return p
}

// Crash ends the server without a checkpoint, so that it has to recover when it starts.
func (p *Postgres) Crash() {
	p.Signal(syscall.SIGQUIT)
	p.Wait()
}

// Start runs the server again, and returns once it is ready.
func (p *Postgres) Start() {
	p.Process.Start()
	p.awaitReady()
}

func (p *Postgres) awaitReady() { p.AwaitLine("ready to accept connections") }
