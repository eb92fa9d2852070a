package metrics

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tacit-memory/tacit/domain"
)

// scrapePatience is under Prometheus's default timeout, so that a hung ledger shows as such.
const scrapePatience = 5 * time.Second

// collector gives the ledger's figures to Prometheus. Every process on a ledger gives the same ones,
// so a query takes their max and not their sum. Its counters are today's row of Stats: they return
// to zero at local midnight, which rate() allows for, and so a scrape never reads more than a day.
type collector struct{ Monitor }

// Describe sends nothing, which leaves the descriptions to Collect.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapePatience)
	defer cancel()
	s, up := samples(out), 1
	if errors.Join(c.health(ctx, s), c.today(ctx, s), c.jobs(ctx, s), c.directives(ctx, s)) != nil {
		up = 0
	}
	s.gauge("ledger_up", "Whether this scrape could read the ledger.")(float64(up))
}

func (c collector) health(ctx context.Context, s samples) error {
	h, err := c.Health(ctx)
	if err != nil {
		return err
	}
	value := s.gauge("health_value", "The value of each check of `tacit health`.", "check")
	status := s.gauge("health_status", "0 when a check is ok, 1 when it warns, 2 when it alerts.", "check")
	threshold := s.gauge("health_threshold", "The value at which a check reaches a level.", "check", "level")
	for _, check := range h.Checks {
		value(check.Value, check.Name)
		status(float64(check.Status), check.Name)
		threshold(check.Warn, check.Name, domain.LevelWarn.String())
		threshold(check.Alert, check.Name, domain.LevelAlert.String())
	}
	s.gauge("last_capture_timestamp_seconds", "When the newest captured turn began; 0 means never.")(float64(max(h.LastCapture.Unix(), 0)))
	return nil
}

func (c collector) today(ctx context.Context, s samples) error {
	stats, err := c.Stats(ctx, 1)
	if err != nil {
		return err
	}
	a := stats.Total.Activity
	batches := s.counter("batches_total", "Tries at batches today, by how they ended and why.", "outcome", "reason")
	for _, state := range []domain.BatchState{domain.BatchSettled, domain.BatchEmpty, domain.BatchRefused, domain.BatchSplit, domain.BatchUploaded} {
		batches(float64(a.Attempts[state]), string(state), "")
	}
	for _, reason := range domain.Reasons() {
		batches(float64(a.Reasons[reason]), string(domain.Attempt{}.Hold(reason).State), string(reason))
	}
	each(s.counter("proposals_total", "Proposals today, by outcome.", "outcome"), domain.Outcomes(), a.Proposals)
	each(s.counter("proposal_rejections_total", "Proposals rejected today, by code.", "code"), domain.Codes(), a.Rejections)
	each(s.counter("whispers_total", "Cards handed to agents today, by lane.", "lane"), domain.Lanes(), a.Whispers)
	s.counter("turns_total", "Captured turns that began today.")(float64(a.Turns))

	calls := s.counter("model_calls_total", "Model calls finished today.", "purpose", "outcome")
	tokens := s.counter("model_tokens_total", "Tokens of the model calls finished today.", "purpose")
	seconds := s.counter("model_seconds_total", "Time spent in the model calls finished today.", "purpose")
	cost := s.counter("model_cost_dollars_total", "Cost of the model calls finished today, where a price is set.", "purpose")
	for _, purpose := range domain.Purposes() {
		spend, label := a.ByPurpose[purpose], string(purpose)
		calls(float64(spend.Calls-spend.Failed), label, "ok")
		calls(float64(spend.Failed), label, "failed")
		tokens(float64(spend.Tokens), label)
		seconds(spend.Seconds, label)
		cost(spend.Cost, label)
	}

	left := s.gauge("budget_left", "What is left of a daily cap, for the person who has least.", "budget")
	limit := s.gauge("budget_cap", "Each person's daily cap.", "budget")
	for name, allowance := range map[string]Allowance{"tokens": stats.Budget.Tokens, "analyses": stats.Budget.Analyses} {
		left(float64(allowance.Left), name)
		limit(float64(allowance.Cap), name)
	}
	return nil
}

func (c collector) jobs(ctx context.Context, s samples) error {
	depths, err := c.Ledger.Depths(ctx)
	if err != nil {
		return err
	}
	depth := s.gauge("queue_depth", "Unsettled jobs in the ledger. Redis holds only the first few of them.", "queue", "state")
	age := s.gauge("queue_age_seconds", "How long the oldest due job has lacked a worker.", "queue")
	reasons := domain.Counts[domain.Reason]{}
	for _, queue := range domain.Queues() {
		states, oldest := domain.Counts[domain.JobState]{}, time.Duration(0)
		for _, d := range depths {
			if d.Queue != queue {
				continue
			}
			states[d.State] += d.Jobs
			reasons[d.Reason] += d.Jobs
			if d.State == domain.JobIsDue {
				oldest = max(oldest, c.Now().Sub(d.DueAt))
			}
		}
		each(depth, domain.JobStates(), states, string(queue))
		age(oldest.Seconds(), string(queue))
	}
	unsettled := s.gauge("unsettled_jobs", "Jobs that are held or waiting, by reason, and whether only the user can end it.", "reason", "needs_user")
	for _, reason := range domain.Reasons() {
		unsettled(float64(reasons[reason]), string(reason), strconv.FormatBool(reason.NeedsUser()))
	}
	return nil
}

func (c collector) directives(ctx context.Context, s samples) error {
	counts, err := c.Ledger.DirectiveCounts(ctx)
	if err != nil {
		return err
	}
	states, verdicts := domain.Counts[domain.DirectiveState]{}, domain.Counts[domain.ProofVerdict]{}
	for _, count := range counts {
		states[count.State] += count.Directives
		verdicts[count.Verdict] += count.Directives
	}
	each(s.gauge("directives", "Directives by state.", "state"), domain.DirectiveStates(), states)
	each(s.gauge("directive_proofs", "Directives whose proof has ended, by verdict.", "verdict"),
		[]domain.ProofVerdict{domain.Helps, domain.Harms, domain.Unclear}, verdicts)
	return nil
}
