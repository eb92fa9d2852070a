package harness

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// Team is a team's whole stack on loopback: Redis, the server, a scheduler and workers.
type Team struct {
	// Host is the machine that they run on, where the server's commands are typed.
	Host      *Laptop
	Redis     *Redis
	Server    *Process
	Scheduler *Process
	Workers   []*Process
	URL       string
}

// NewTeam starts a stack on an empty database. env adds to the environment of its programs.
func NewTeam(t T, databaseURL string, workers int, env ...string) *Team {
	t.Helper()
	redis, addr := NewRedis(t), FreeAddr(t)
	team := &Team{Redis: redis, URL: "http://" + addr, Host: New(t, slices.Concat(env, redis.Env(), []string{"TACIT_DATABASE_URL=" + databaseURL})...)}
	team.Server = team.Host.Background("tacit", "team", "serve", "--listen", addr)
	team.Scheduler = team.Host.Background("tacit-scheduler")
	team.AddWorkers(workers)
	team.Server.AwaitLine("serving the team")
	return team
}

// AddWorkers starts more workers, and returns once they run.
func (team *Team) AddWorkers(n int) {
	for range n {
		team.Workers = append(team.Workers, team.Host.Background("tacit-worker"))
	}
	for _, worker := range team.Workers {
		worker.AwaitLine("service started")
	}
}

// Token adds a member and returns their token.
func (team *Team) Token(name string) string {
	return strings.TrimSpace(team.Host.Run("team", "add-member", name))
}

// Member returns a new member's laptop, which has joined the team at url and shares nothing yet.
func (team *Team) Member(name, url string, env ...string) *Laptop {
	l := New(team.Host.T, env...)
	join := l.Command("tacit", "team", "join", url)
	join.Env = append(slices.Clone(l.Env), "TACIT_TEAM_TOKEN="+team.Token(name))
	result := l.Finish(join)
	require.Zero(l.T, result.Status, result.Stderr)
	return l
}

// Sharer returns the laptop of a new member who shares the project that they stand in.
func (team *Team) Sharer(name string, env ...string) *Laptop {
	l := team.Member(name, team.URL, env...)
	l.Run("team", "share", "--yes")
	return l
}
