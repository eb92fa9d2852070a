// Package chaos plays the same conversations twice on the real programs, once in peace and once
// under faults, and requires the two ledgers to say the same.
package chaos

import (
	"database/sql"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	// slowestReply is the most that the model takes, unless a fault slows it.
	slowestReply = 200 * time.Millisecond
	// recoveryPatience allows for work whose retries have backed off.
	recoveryPatience = 3 * time.Minute
)

// Plan is one run under faults.
type Plan struct {
	// Seed fixes the order of the faults and their moments, though not the scheduling of processes.
	Seed uint64
	// Pool adds a real Redis, two workers and a scheduler to the daemon.
	Pool bool
	// Team shares the project with a team instead: its ledger on PostgreSQL, its server, and such a pool.
	Team bool
	// Kills is how often one of Tacit's processes gets kill -9.
	Kills int
	// Faults each happen once, among the kills.
	Faults []Fault
	// Prepare, if set, runs before any program does, for the clean run and then for the other.
	// Setting TACIT_DATABASE_URL in the laptop's Env moves the ledger to PostgreSQL.
	Prepare func(*harness.Laptop)
}

// Fault does harm after a turn. It may return what ends the harm, which is called some turns later.
type Fault func(*System) (mend func())

// System is the running programs.
type System struct {
	T      *testing.T
	Laptop *harness.Laptop
	Model  *scripted.Model
	Rand   *rand.Rand
	// Redis, Workers and Scheduler are those of a pool.
	Redis     *harness.Redis
	Workers   []*harness.Process
	Scheduler *harness.Process
	// Postgres and Server are those of a team.
	Postgres *harness.Postgres
	Server   *harness.Process

	db      *sql.DB
	slowest atomic.Int64
	// busyKills counts the kills that came while a job was running.
	busyKills int
}

// Run runs plan, and fails t unless the programs recover by themselves: nobody runs `tacit wait`.
func Run(t *testing.T, plan Plan) {
	faults := append(slices.Repeat([]Fault{killOne}, plan.Kills), plan.Faults...)
	turns := turnsFor(len(faults))

	clean := start(t, Plan{Team: plan.Team, Prepare: plan.Prepare})
	clean.play(make([]Fault, turns))
	clean.Laptop.Run("wait")
	want, err := clean.snapshot()
	require.NoError(t, err)
	clean.Laptop.Run("stop")
	require.Len(t, want["turns"], turns)
	require.Len(t, want["cards"], turns/turnsEach*cardsEach+1)
	require.NotEmpty(t, want["reports"])
	require.Empty(t, want["jobs"])

	s := start(t, plan)
	s.slowest.Store(int64(slowestReply))
	faults = append(faults, make([]Fault, turns-len(faults))...)
	s.Rand.Shuffle(turns, func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	s.play(faults)
	took := s.recover(want)
	t.Logf("seed %d: %d turns, %d cards; %d kills (%d with a job running) and %d other faults; %d model calls against %d; settled %s after the last turn",
		plan.Seed, turns, len(want["cards"]), plan.Kills, s.busyKills, len(plan.Faults),
		len(s.Model.Requests()), len(clean.Model.Requests()), took.Round(100*time.Millisecond))
}

func start(t *testing.T, plan Plan) *System {
	s := &System{T: t, Model: scripted.New(t), Rand: rand.New(rand.NewPCG(plan.Seed, 0))}
	script(s.Model, func() time.Duration { return time.Duration(s.slowest.Load()) })
	env := append(s.Model.Env(), "TACIT_OBSERVER_QUIET=0s", "TACIT_STEERING_DAILY_ANALYSES=100000", "TACIT_BUDGET_DAILY_TOKENS=1000000000")
	if plan.Pool {
		s.Redis = harness.NewRedis(t)
		env = append(env, s.Redis.Env()...)
	}
	s.Laptop = harness.New(t, env...)
	if plan.Prepare != nil {
		plan.Prepare(s.Laptop)
	}
	if plan.Pool {
		s.Workers = []*harness.Process{s.Laptop.Background("tacit-worker"), s.Laptop.Background("tacit-worker")}
		s.Scheduler = s.Laptop.Background("tacit-scheduler")
	}
	host := s.Laptop
	if plan.Team {
		host = s.startTeam(env)
	}
	s.needDaemon()
	var err error
	s.db, err = openDatabase(host)
	require.NoError(t, err)
	s.db.SetMaxIdleConns(0) // an open connection would spare SQLite its recovery after a kill
	t.Cleanup(func() { s.db.Close() })
	return s
}

// needDaemon starts the daemon if need be, by a command that wakes no work.
func (s *System) needDaemon() { s.Laptop.Run("search", "anything") }

// play plays a turn for each of faults, and that fault after it unless it is nil.
func (s *System) play(faults []Fault) {
	const lasting = 2 * sideBySide
	work, mends := workload{s.Laptop, map[int]*harness.Conversation{}}, make([]func(), len(faults)+lasting)
	for step := range mends {
		if mends[step] != nil {
			mends[step]()
		}
		if step >= len(faults) {
			continue
		}
		work.play(step)
		if faults[step] != nil {
			s.awaitMoment()
			mends[step+lasting] = faults[step](s)
		}
	}
}

// awaitMoment returns either during the reading of the turn just played, or around the end of a model call.
func (s *System) awaitMoment() {
	if s.Rand.IntN(3) == 0 {
		time.Sleep(s.upTo(30 * time.Millisecond))
		return
	}
	s.awaitCall(time.Second)
	time.Sleep(s.upTo(slowestReply))
}

func (s *System) awaitCall(patience time.Duration) {
	calls := len(s.Model.Requests())
	for start := time.Now(); len(s.Model.Requests()) == calls && time.Since(start) < patience; {
		time.Sleep(5 * time.Millisecond)
	}
}

func (s *System) upTo(most time.Duration) time.Duration {
	return time.Duration(s.Rand.Int64N(int64(most)))
}

func (s *System) recover(want snapshot) time.Duration {
	s.needDaemon()
	for start := time.Now(); ; time.Sleep(250 * time.Millisecond) {
		got, err := s.snapshot()
		if err == nil && reflect.DeepEqual(want, got) {
			return time.Since(start)
		}
		if time.Since(start) > recoveryPatience {
			require.NoError(s.T, err)
			for name := range want {
				assert.Empty(s.T, without(want[name], got[name]), "%s that were lost", name)
				assert.Empty(s.T, without(got[name], want[name]), "%s that a clean run lacks", name)
			}
			s.T.FailNow()
		}
	}
}

// without returns rows less others, counting doubles.
func without(rows, others []string) []string {
	rows = slices.Clone(rows)
	for _, other := range others {
		if i := slices.Index(rows, other); i >= 0 {
			rows = slices.Delete(rows, i, i+1)
		}
	}
	return rows
}
