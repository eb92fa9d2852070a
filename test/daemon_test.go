package test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

func TestDaemon_RacingHooksStartOneAndOpenNoPort(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	var racing sync.WaitGroup
	for i := range 12 {
		c := l.Conversation()
		c.User("remember that shard " + strconv.Itoa(i) + " is special")
		racing.Go(c.Stop)
	}
	racing.Wait()
	eventually(t, "the hooks alone have led to the cards", func() bool {
		return harness.JSON[struct{ Cards int }](l, "status")[0].Cards == 12
	})
	log, err := os.ReadFile(filepath.Join(l.Home, "daemon.log"))
	require.NoError(t, err)
	require.Equal(t, 1, strings.Count(string(log), "daemon started"))
	require.Contains(t, l.Try("serve").Stderr, "already running")

	sockets, err := filepath.Glob("/proc/" + strconv.Itoa(daemonPID(l)) + "/fd/*")
	require.NoError(t, err)
	tcp4, _ := os.ReadFile("/proc/net/tcp")
	tcp6, _ := os.ReadFile("/proc/net/tcp6")
	for _, socket := range sockets {
		target, _ := os.Readlink(socket)
		if inode, ok := strings.CutPrefix(target, "socket:["); ok {
			require.NotContains(t, string(tcp4)+string(tcp6), " "+strings.TrimSuffix(inode, "]")+" ")
		}
	}
	info, err := os.Stat(l.Home)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o700), info.Mode().Perm())
}

func TestDaemon_LeavesWhenIdle(t *testing.T) {
	t.Parallel()
	l := harness.New(t, "TACIT_DAEMON_IDLE_EXIT=1s")
	l.Run("wait")
	eventually(t, "the daemon has left", func() bool { return len(l.FilesHolding(`"why":"idle"`)) == 1 })
}

func TestDaemon_LeavesAHomeThatWasReplaced(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	old := l.Background("tacit", "serve")
	old.AwaitLine("daemon started")
	thaw := old.Freeze()
	require.NoError(t, os.Rename(l.Home, l.Home+".old"))
	l.Run("wait")
	successor := daemonPID(l)

	thaw()
	require.Zero(t, old.Wait())
	require.Equal(t, successor, daemonPID(l), "its sockets are left alone")
}

func TestDaemon_TakesUpALedgerThatWasReplaced(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the walrus cache is in Redis")
	backup := filepath.Join(l.HOME, "backup.db")
	l.Run("backup", backup)
	l.Run("remember", "the ocelot queue is in Kafka")
	require.Contains(t, l.Run("search", "ocelot"), "Kafka")

	ledger := filepath.Join(l.Home, "ledger.db")
	require.NoError(t, errors.Join(os.Remove(ledger+"-wal"), os.Remove(ledger+"-shm"), os.Rename(backup, ledger)))
	l.Run("remember", "the ibis index is in Solr")
	require.Contains(t, l.Run("search", "ibis"), "Solr")
	l.Conversation().Turn("remember that the lemur log is in Loki", "Noted.")
	l.Run("wait")
	require.Contains(t, l.Run("export"), "Loki")
}

func TestDaemon_GivesWayToTheProgramInstalledLast(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("wait")
	old := daemonPID(l)
	require.NoError(t, exec.Command("cp", harness.Bin("tacit"), harness.Bin("tacit-hook"), l.HOME).Run())
	require.NoError(t, os.Chtimes(filepath.Join(l.HOME, "tacit"), time.Time{}, time.Unix(1, 0)), "as from an archive")
	hook := exec.Command(filepath.Join(l.HOME, "tacit-hook"), "prompt")
	eventually(t, "the newer program runs", func() bool {
		hook = exec.Command(hook.Path, "prompt")
		hook.Env, hook.Stdin = l.Env, strings.NewReader(`{"session_id":"s"}`)
		require.NoError(t, hook.Run())
		return len(l.FilesHolding("a newer program")) == 1
	})
	l.Run("wait")
	newer := daemonPID(l)
	require.NotEqual(t, old, newer)
	l.Run("wait")
	require.Equal(t, newer, daemonPID(l), "an older program does not take over again")
}

func TestDaemon_WorksInADeepHomeWithSpaces(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Env = append(l.Env, "TACIT_HOME="+filepath.Join(l.HOME, strings.Repeat("a long name? 100% ", 10), "tacit"))
	l.Conversation().Turn("remember that the canary region is eu-north", "Noted.")
	l.Run("wait")
	l.Run("search", "canary")
	require.Contains(t, l.Conversation().Prompt("which canary region?"), "eu-north")
}

func TestDaemon_TakesItsModelFromTheFileNotFromTheHooksShell(t *testing.T) {
	t.Parallel()
	chosen, stray := scripted.New(t), scripted.New(t)
	l := harness.New(t, stray.Env()...)
	l.Configure("[llm]\nbase_url = '" + chosen.URL + "'\nmodel = 'chosen'\n")
	l.Conversation().Turn("remember that the canary region is eu-north", "Noted.")
	eventually(t, "the chosen model is asked", func() bool { return len(chosen.Requests()) > 0 })
	require.Empty(t, stray.Requests())
}

func TestDaemon_WaitingWorkStartsOnceAModelIsConfigured(t *testing.T) {
	t.Parallel()
	l, model := harness.New(t), scripted.New(t)
	model.Propose(scripted.Card{Bucket: "decision", Args: scripted.Args{"title": "Amounts are cents", "rationale": "rounding"}, Citing: "integer cents"})
	l.Conversation().Turn("we decided to store amounts as integer cents", "Understood.")
	require.Contains(t, l.Run("wait"), "no model is configured")
	l.Configure("[llm]\nbase_url = '" + model.URL + "'\nmodel = 'small'\n")
	require.Contains(t, l.Run("wait"), "All work has settled")
	require.Contains(t, l.Run("search", "cents"), "we decided to store amounts as integer cents")
}

func TestDaemon_TellsTheUserWhyItCannotStart(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Configure("[llm]\nengine = 'x'\n")
	var reply harness.Reply
	eventually(t, "a conversation starts with a notice", func() bool {
		reply = l.Conversation().Hook("session-start", "SessionStart", "source", "startup")
		return reply.Notice != ""
	})
	require.Contains(t, reply.Notice, `line 2: there is no setting "llm.engine"`)
	require.Empty(t, reply.Output.Context)
}

func TestDaemon_TellsTheUserOfSettingsThatItCannotTakeUp(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("wait")
	l.Configure("[capture]\nnever_read = '~/clients'\n")
	notice := func() string {
		return l.Conversation().Hook("session-start", "SessionStart", "source", "startup").Notice
	}
	eventually(t, "a conversation starts with the mistake", func() bool { return strings.Contains(notice(), "line 2: this setting takes a list") })
	require.NoError(t, os.Remove(filepath.Join(l.Home, "config.toml")))
	l.Run("wait")
	require.Empty(t, notice())
}

func TestDaemon_WhispersWhileRedisIsDown(t *testing.T) {
	t.Parallel()
	redis := harness.NewRedis(t)
	redis.Kill()
	l := harness.New(t, redis.Env()...)
	l.Run("remember", "the canary region is eu-north")
	c := l.Conversation()
	require.Contains(t, c.Turn("which canary region?", "That one."), "eu-north")
	c.Turn("remember that the mascot is a quokka", "Noted.")
	pid := daemonPID(l)
	eventually(t, "a word to the user", func() bool {
		return strings.Contains(l.Conversation().Hook("session-start", "SessionStart", "source", "startup").Notice, "Redis")
	})
	require.Contains(t, l.Try("wait").Stderr, "connect to Redis")

	redis.Start()
	eventually(t, "the work that waited", func() bool { return strings.Contains(l.Run("search", "mascot"), "quokka") })
	require.Equal(t, pid, daemonPID(l))
}
