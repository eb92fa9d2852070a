package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tacit-memory/tacit/domain"
)

// Timings are the figures that belong to one process, so a query sums them.
type Timings struct {
	hooks, tasks *prometheus.HistogramVec
	missed       *prometheus.CounterVec
	// knownHooks keeps a caller's word from becoming a label.
	knownHooks map[string]prometheus.Observer
}

// NewTimings returns timings for the named hooks and for every queue.
func NewTimings[Hook ~string](hooks ...Hook) *Timings {
	t := &Timings{
		hooks: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tacit_hook_duration_seconds", Help: "Time from a hook reaching the daemon until its answer was printed.",
			Buckets: []float64{.0005, .001, .002, .005, .01, .025, .05, .1, .2, 1, 5},
		}, []string{"hook"}),
		tasks: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tacit_task_duration_seconds", Help: "Time that this process spent on each job that it ran.",
			Buckets: []float64{.005, .025, .1, .5, 2, 10, 30, 120, 300, 900},
		}, []string{"queue"}),
		missed: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "tacit_hooks_missed_total", Help: "Hooks that had given up by the time their answer was ready.",
		}, []string{"hook"}),
		knownHooks: map[string]prometheus.Observer{},
	}
	for _, hook := range hooks {
		t.knownHooks[string(hook)] = t.hooks.WithLabelValues(string(hook))
		t.missed.WithLabelValues(string(hook))
	}
	for _, queue := range domain.Queues() {
		t.tasks.WithLabelValues(string(queue))
	}
	return t
}

// Hook records that a hook which came at a time has been answered, and whether it was still there to print that.
func (t *Timings) Hook(name string, came time.Time, printed bool) {
	if observer, known := t.knownHooks[name]; known {
		observer.Observe(time.Since(came).Seconds())
		if !printed {
			t.missed.WithLabelValues(name).Inc()
		}
	}
}

// Task records that a job which began at a time has ended.
func (t *Timings) Task(queue domain.Queue, began time.Time) {
	t.tasks.WithLabelValues(string(queue)).Observe(time.Since(began).Seconds())
}
