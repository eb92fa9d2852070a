package chaos

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/tasks"
	"github.com/tacit-memory/tacit/test/harness"
)

// killOne kills the daemon, which a hook must start again, or a service, which starts again at once.
func killOne(s *System) func() {
	var running int
	if s.db.QueryRow("SELECT COUNT(*) FROM jobs WHERE leased_until > '"+time.Now().UTC().Format(time.DateTime)+"'").Scan(&running) == nil && running > 0 {
		s.busyKills++
	}
	if s.Redis == nil || s.Rand.IntN(4) == 0 {
		s.killDaemon()
		return nil
	}
	services := append([]*harness.Process{s.Scheduler}, s.Workers...)
	if s.Server != nil {
		services = append(services, s.Server)
	}
	victim := services[s.Rand.IntN(len(services))]
	victim.Kill()
	victim.Start()
	return nil
}

// killDaemon kills the one that answers or else, since that is a moment like any other, one that is starting.
func (s *System) killDaemon() {
	info, err := daemon.Describe(s.T.Context(), home.Dir(s.Laptop.Home))
	if err == nil {
		process, err := os.FindProcess(info.PID)
		require.NoError(s.T, err)
		require.NoError(s.T, process.Kill())
		return
	}
	starting := s.Laptop.Background("tacit", "serve")
	time.Sleep(s.upTo(100 * time.Millisecond))
	starting.Kill()
}

// broker returns a client of the queue, embedded or not.
func (s *System) broker() *redis.Client {
	if s.Redis != nil {
		return s.Redis.Client
	}
	s.needDaemon()
	client := redis.NewClient(&redis.Options{Protocol: 2, Dialer: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return home.Dir(s.Laptop.Home).Dial(ctx, home.QueueSocket)
	}})
	s.T.Cleanup(func() { client.Close() })
	return client
}

// FlushQueue drops every task.
func FlushQueue(s *System) func() {
	require.NoError(s.T, s.broker().FlushAll(s.T.Context()).Err())
	return nil
}

// RestartRedis kills a pool's Redis, and starts an empty one a moment later.
func RestartRedis(s *System) func() {
	s.Redis.Kill()
	time.Sleep(s.upTo(time.Second))
	s.Redis.Start()
	return nil
}

// DeliverTwice enqueues two more tasks for every job, running or not.
func DeliverTwice(s *System) func() {
	client := asynq.NewClientFromRedisClient(s.broker())
	rows, err := s.db.Query("SELECT kind, subject, queue FROM jobs")
	require.NoError(s.T, err)
	defer rows.Close()
	for rows.Next() {
		var job domain.Job
		require.NoError(s.T, rows.Scan(&job.Kind, &job.Subject, &job.Queue))
		for range 2 {
			job.Ticket = time.Now().UnixNano()
			require.NoError(s.T, tasks.Enqueue(s.T.Context(), client, job))
		}
	}
	require.NoError(s.T, rows.Err())
	return nil
}

// Overrun makes the model slow and keeps ending every lease under its handler, which runs on beside its successor.
func Overrun(s *System) func() {
	s.slowest.Store(int64(5 * slowestReply))
	defer s.slowest.Store(int64(slowestReply))
	for range 3 {
		_, err := s.db.Exec("UPDATE jobs SET leased_until = '2000-01-01 00:00:00+00:00'")
		require.NoError(s.T, err)
		DeliverTwice(s)
		s.awaitCall(slowestReply)
	}
	return nil
}

// FreezeWorker stops a pool's worker as a suspended machine would, and lets it go on once its leases have run out.
func FreezeWorker(s *System) func() {
	const pastLease = 8 * time.Second
	worker := s.Workers[s.Rand.IntN(len(s.Workers))]
	thaw := worker.Freeze()
	// By the clock and not by turns, because it may hold the lock that the next command needs.
	timer := time.AfterFunc(pastLease, thaw)
	s.T.Cleanup(func() { timer.Stop() })
	return nil
}

const smallDiskMark = "small-disk"

// SmallDisk puts a laptop's TACIT_HOME on a file system of its own. It skips the test where that is not allowed.
func SmallDisk(t *testing.T, l *harness.Laptop) {
	require.NoError(t, os.MkdirAll(l.Home, 0o700))
	if out, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", l.Home).CombinedOutput(); err != nil {
		t.Skipf("a full disk needs the right to mount a tmpfs: %v: %s", err, out)
	}
	t.Cleanup(func() {
		l.Try("stop")
		require.NoError(t, exec.Command("umount", "--lazy", l.Home).Run())
	})
	require.NoError(t, os.WriteFile(filepath.Join(l.Home, smallDiskMark), nil, 0o600))
}

// FillDisk leaves no room in a TACIT_HOME that is on a SmallDisk.
func FillDisk(s *System) func() {
	require.FileExists(s.T, filepath.Join(s.Laptop.Home, smallDiskMark), "only a small disk may be filled")
	// SQLite would go on writing over the old part of its log.
	db, err := openDatabase(s.Laptop)
	require.NoError(s.T, err)
	defer db.Close()
	_, _ = db.Exec("PRAGMA wal_checkpoint(TRUNCATE)")
	ballast, err := os.CreateTemp(s.Laptop.Home, "ballast")
	require.NoError(s.T, err)
	defer ballast.Close()
	for block := make([]byte, 4096); err == nil; {
		_, err = ballast.Write(block)
	}
	require.ErrorIs(s.T, err, syscall.ENOSPC)
	return func() { require.NoError(s.T, os.Remove(ballast.Name())) }
}
