package test

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hibiken/asynq"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/tasks"
	"github.com/tacit-memory/tacit/test/chaos"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

func awaitModelCalls(t *testing.T, model *scripted.Model, calls int) {
	t.Helper()
	harness.Await(t, "a model call", func() bool { return len(model.Requests()) >= calls })
}

func figuresToday(l *harness.Laptop) metrics.Figures {
	return harness.JSON[metrics.Figures](l, "stats", "--days", "1")[0]
}

// leaveABatch reads a conversation with no model and no Redis, which leaves its batch to the services.
func leaveABatch(t *testing.T, env ...string) *harness.Laptop {
	l := harness.New(t)
	sayCents(l)
	l.Run("wait")
	l.Run("stop")
	l.Env = append(l.Env, env...)
	return l
}

func TestServices_NeedNoHomeAndReachRedisOverTLS(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	l, addr := harness.New(t), harness.FreeAddr(t)
	certFile := l.Write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})))
	keyFile := l.Write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	_, port, _ := net.SplitHostPort(addr)
	redis := harness.NewRedis(t, "--tls-port", port, "--tls-cert-file", certFile, "--tls-key-file", keyFile, "--tls-auth-clients", "no")
	password, database := redis.Client.Options().Password, "TACIT_DATABASE_URL="+repotest.PostgresURL(t)
	secure := "TACIT_REDIS_URL=rediss://:" + password + "@" + addr

	for complaint, env := range map[string][]string{
		"TACIT_REDIS_URL is not set": {database},
		"there is no ledger":         {secure},
		"certificate":                {database, secure},
		"WRONGPASS":                  {database, strings.Replace(secure, "@", "x@", 1), "SSL_CERT_FILE=" + certFile},
	} {
		cmd := l.Command("tacit-worker", "--metrics-addr=127.0.0.1:0")
		cmd.Env = env
		result := l.Finish(cmd)
		require.Equal(t, 1, result.Status)
		require.Contains(t, result.Stderr, complaint)
		require.NotContains(t, result.Stderr, password)
	}

	server := *l
	server.Env = []string{database, secure, "SSL_CERT_FILE=" + certFile}
	services := []*harness.Process{server.Background("tacit-worker"), server.Background("tacit-scheduler")}
	requireAll := func(path string, want int) {
		for _, service := range services {
			harness.Await(t, path, func() bool {
				status, _ := httpGet(t, "http://"+metricsAddr(t, service.Log)+path)
				return status == want
			})
		}
	}
	requireAll("/readyz", http.StatusOK)
	redis.Kill()
	requireAll("/readyz", http.StatusServiceUnavailable)
	requireAll("/healthz", http.StatusOK)
	redis.Start()
	requireAll("/readyz", http.StatusOK)
	for _, service := range services {
		require.Zero(t, service.Stop())
	}
}

func TestWorker_AtShutdownFinishesOrHandsBack(t *testing.T) {
	t.Parallel()
	model, redis := scripted.New(t), harness.NewRedis(t)
	l := leaveABatch(t, append(append(model.Env(), redis.Env()...), "TACIT_WORKER_GRACE=10ms")...)
	model.Next(scripted.Say("never").After(time.Hour), scripted.Say("Nothing to record.").After(2*time.Second))
	l.Background("tacit-scheduler")

	hasty := l.Background("tacit-worker")
	awaitModelCalls(t, model, 1)
	require.Zero(t, hasty.Stop())
	ledger, err := repo.OpenSQLite(t.Context(), filepath.Join(l.Home, "ledger.db"))
	require.NoError(t, err)
	defer ledger.Close()
	depths, err := ledger.Depths(t.Context())
	require.NoError(t, err)
	require.Len(t, depths, 1)
	require.Equal(t, domain.JobIsDue, depths[0].State)
	require.Empty(t, figuresToday(l).Attempts, "being stopped is no failed batch")

	l.Env = append(l.Env, "TACIT_WORKER_GRACE=1m")
	patient := l.Background("tacit-worker")
	awaitModelCalls(t, model, 2)
	require.Zero(t, patient.Stop())
	require.Equal(t, domain.Counts[domain.BatchState]{domain.BatchSettled: 1}, figuresToday(l).Attempts)
}

func TestDaemon_ResumesAKilledOnesWorkAtOnce(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	l := leaveABatch(t, model.Env()...)
	model.Next(scripted.Say("never").After(time.Hour))
	daemon := l.Background("tacit", "serve")
	awaitModelCalls(t, model, 1)
	daemon.Kill()
	// A lease that would outlast the test shows that nothing waits for it to end.
	ledger, err := repo.OpenSQLite(t.Context(), filepath.Join(l.Home, "ledger.db"))
	require.NoError(t, err)
	defer ledger.Close()
	ledger.Now = func() time.Time { return time.Now().Add(time.Hour) }
	jobs, err := ledger.Ring(t.Context(), domain.Self, 1)
	require.NoError(t, err)
	_, err = ledger.Extend(t.Context(), jobs[0], time.Hour)
	require.NoError(t, err)

	restarted := time.Now()
	daemon.Start()
	awaitModelCalls(t, model, 2)
	t.Logf("work resumed after %s", time.Since(restarted))
}

func TestBroker_ATaskThatNeverClaimedItsJobDoesNotBlockIt(t *testing.T) {
	t.Parallel()
	redis := harness.NewRedis(t)
	broker, err := queue.Connect(t.Context(), redis.URL)
	require.NoError(t, err)
	defer broker.Close()
	job, inspector := domain.NewJob(domain.JobObserve, "c", domain.Self, domain.QueueLive), asynq.NewInspectorFromRedisClient(redis.Client)
	requireOnePending := func() {
		t.Helper()
		for range 3 {
			require.NoError(t, broker.Enqueue(t.Context(), job))
		}
		pending, err := inspector.ListPendingTasks(string(job.Queue))
		require.NoError(t, err)
		require.Len(t, pending, 1)
	}
	requireOnePending()
	require.NoError(t, inspector.ArchiveTask(string(job.Queue), tasks.ID(job)))
	requireOnePending()

	// A worker that takes the task and gets no further is one that died just then.
	taken := make(chan struct{})
	server := asynq.NewServerFromRedisClient(redis.Client, asynq.Config{Concurrency: 1, Queues: map[string]int{string(job.Queue): 1}, ShutdownTimeout: 1, LogLevel: asynq.FatalLevel})
	require.NoError(t, server.Start(asynq.HandlerFunc(func(ctx context.Context, _ *asynq.Task) error {
		close(taken)
		<-ctx.Done()
		return nil
	})))
	defer server.Shutdown()
	<-taken
	server.Stop()
	requireOnePending()
	redis.Flush()
	requireOnePending()
}

func TestFullDisk_AConversationThatEndsMeanwhileIsStillRead(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	chaos.SmallDisk(t, l)
	l.Run("wait")
	makeRoom := chaos.FillDisk(&chaos.System{T: t, Laptop: l})
	l.Conversation().Turn("Remember that staging deploys go through the blue pipeline", "Noted.")
	harness.Await(t, "a word to the user", func() bool {
		return strings.Contains(l.Conversation().Hook("session-start", "SessionStart", "source", "startup").Notice, "check the disk")
	})
	require.NotContains(t, l.Try("export").Stdout, "blue pipeline", "the disk was not full")
	makeRoom()
	harness.Await(t, "the card", func() bool { return strings.Contains(l.Try("export").Stdout, "blue pipeline") })
}
