package harness

import (
	"context"
	"crypto/rand"
	"net"
	"os"
	"os/exec"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Redis is a real server with a password. It keeps nothing on disk, so Kill and Start empty it.
type Redis struct {
	*Process
	URL    string
	Client *redis.Client
}

// NewRedis starts a server, with more of redis-server's arguments if given.
func NewRedis(t T, args ...string) *Redis {
	t.Helper()
	program, addr, password := Need(t, "redis-server"), FreeAddr(t), rand.Text()
	host, port, _ := net.SplitHostPort(addr)
	dir, err := os.MkdirTemp("", "tacit-redis")
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	cmd := exec.Command(program, append([]string{"--bind", host, "--port", port, "--requirepass", password, "--save", "", "--dir", dir}, args...)...)
	cmd.Env = []string{}
	r := &Redis{
		Process: Background(t, cmd), URL: "redis://:" + password + "@" + addr + "/0",
		Client: redis.NewClient(&redis.Options{Addr: addr, Password: password}),
	}
	t.Cleanup(func() { r.Client.Close() })
	r.awaitReady()
	return r
}

// Env points Tacit's programs at the server.
func (r *Redis) Env() []string { return []string{"TACIT_REDIS_URL=" + r.URL} }

// Start runs the server again after Kill or Stop, and returns once it is ready.
func (r *Redis) Start() {
	r.Process.Start()
	r.awaitReady()
}

func (r *Redis) awaitReady() { r.AwaitLine("Ready to accept connections") }

// Flush drops every key.
func (r *Redis) Flush() { require.NoError(r.t, r.Client.FlushAll(context.Background()).Err()) }
