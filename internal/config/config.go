// Package config resolves Tacit's settings: defaults, then config.toml, then the environment.
package config

import (
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Config is every setting. A key's variable is TACIT_, its section and its name, in capitals.
type Config struct {
	// DatabaseURL and RedisURL replace the SQLite ledger and the embedded broker.
	DatabaseURL string `toml:"database_url"`
	RedisURL    string `toml:"redis_url"`

	LLM      LLM      `toml:"llm"    envPrefix:"LLM_"`
	Budget   Budget   `toml:"budget" envPrefix:"BUDGET_"`
	Memory   Memory   `toml:"memory" envPrefix:"MEMORY_"`
	Capture  Capture  `toml:"capture" envPrefix:"CAPTURE_"`
	Hook     Hook     `toml:"hook" envPrefix:"HOOK_"`
	Digest   Digest   `toml:"digest" envPrefix:"DIGEST_"`
	Observer Observer `toml:"observer" envPrefix:"OBSERVER_"`
	Worker   Worker   `toml:"worker" envPrefix:"WORKER_"`
	Daemon   Daemon   `toml:"daemon" envPrefix:"DAEMON_"`
	Metrics  Metrics  `toml:"metrics" envPrefix:"METRICS_"`
	Health   Health   `toml:"health" envPrefix:"HEALTH_"`

	Team Team `toml:"team" envPrefix:"TEAM_"`
	Pool Pool `toml:"pool" envPrefix:"POOL_"`

	Steering   Steering   `toml:"steering" envPrefix:"STEERING_"`
	Trial      Trial      `toml:"trial" envPrefix:"TRIAL_"`
	Proof      Proof      `toml:"proof" envPrefix:"PROOF_"`
	Enrichment Enrichment `toml:"enrichment" envPrefix:"ENRICHMENT_"`
}

// Worker sets how work is run.
type Worker struct {
	// Concurrency is how many tasks run at once: in all for tacit-worker, in each queue for the daemon.
	Concurrency int `toml:"concurrency"`
	// Grace is how long tacit-worker lets running tasks finish when it is told to stop.
	Grace Duration `toml:"grace"`
}

// Daemon sets the life of `tacit serve`.
type Daemon struct {
	IdleExit Duration `toml:"idle_exit"`
}

// Default returns the settings that hold where the user gave none.
func Default() Config {
	return Config{
		LLM:      defaultLLM(),
		Budget:   defaultBudget(),
		Memory:   defaultMemory(),
		Capture:  defaultCapture(),
		Hook:     defaultHook(),
		Digest:   Digest(domain.DefaultDigestSize()),
		Observer: defaultObserver(),
		Health:   defaultHealth(),
		Worker:   Worker{Concurrency: 4, Grace: Duration{8 * time.Second}},
		Daemon:   Daemon{IdleExit: Duration{30 * time.Minute}},

		Pool:       defaultPool(),
		Steering:   defaultSteering(),
		Trial:      defaultTrial(),
		Proof:      defaultProof(),
		Enrichment: defaultEnrichment(),
	}
}

func (c Config) validate() error {
	return errors.Join(
		c.LLM.validate(),
		c.Budget.validate(),
		c.Health.validate(),
		c.Memory.validate(),
		c.Capture.validate(),
		c.Hook.validate(),
		c.Digest.validate(),
		c.Observer.validate(),
		c.validateSteering(),
		c.Pool.validate(),
		between("worker.concurrency", c.Worker.Concurrency, 1, maxMultiplied),
		atLeast("worker.grace", c.Worker.Grace.Duration, time.Millisecond),
		atLeast("daemon.idle_exit", c.Daemon.IdleExit.Duration, time.Second),
	)
}
