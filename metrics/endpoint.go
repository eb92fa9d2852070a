package metrics

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

const (
	pingPatience = 2 * time.Second
	// scrapesAtOnce keeps scrapes from taking all of the ledger's connections.
	scrapesAtOnce = 3
)

// Role is a part that a process plays. The daemon plays both.
type Role string

// The roles that alerts look for.
const (
	Worker    Role = "worker"
	Scheduler Role = "scheduler"
)

// Endpoint is what a process shows to Prometheus and to its supervisor.
type Endpoint struct {
	Monitor Monitor
	Timings *Timings
	Version string
	Roles   []Role
	// PingLedger and PingQueue decide whether the process is ready.
	PingLedger, PingQueue func(context.Context) error
}

// Handler serves /metrics, /healthz (the process is alive) and /readyz (it can do its work).
func (e Endpoint) Handler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collector{e.Monitor}, e.Timings.hooks, e.Timings.missed, e.Timings.tasks,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "tacit_queue_up", Help: "Whether this scrape could reach the broker."}, func() float64 {
			if answers(context.Background(), e.PingQueue) {
				return 1
			}
			return 0
		}),
	)
	for _, role := range e.Roles {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "tacit_role_info", Help: "1 for each role that this process plays.",
			ConstLabels: prometheus.Labels{"role": string(role), "version": e.Version},
		}, func() float64 { return 1 }))
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: scrapesAtOnce}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", e.ready)
	return mux
}

// ready names what is down but not why, since the cause may show an address or a user.
func (e Endpoint) ready(w http.ResponseWriter, r *http.Request) {
	switch {
	case !answers(r.Context(), e.PingLedger):
		http.Error(w, "the ledger does not answer", http.StatusServiceUnavailable)
	case !answers(r.Context(), e.PingQueue):
		http.Error(w, "the queue does not answer", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

func answers(ctx context.Context, ping func(context.Context) error) bool {
	ctx, cancel := context.WithTimeout(ctx, pingPatience)
	defer cancel()
	return ping(ctx) == nil
}
