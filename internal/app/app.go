// Package app puts Tacit's parts together. Every program is an App with a different front.
package app

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/briefing"
	"github.com/tacit-memory/tacit/internal/capture"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/correction"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/hook"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/internal/spool"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/metrics"
	"github.com/tacit-memory/tacit/repo"
)

// App is the ledger and the services over it. Opening one costs little: whatever is heavy loads on first use.
type App struct {
	Home    home.Dir
	Config  config.Config
	Log     *slog.Logger
	Timings *metrics.Timings

	Ledger    *repo.Ledger
	Redactor  *redact.Redactor
	Model     *llm.Client
	Library   *recall.Library
	embedding func() *embed.Model
	// gateBroker keeps the line of a pool's model calls, and is nil elsewhere.
	gateBroker *queue.Broker

	Capture  capture.Service
	Memory   memory.Service
	Steering *steering.Service
	Exchange *team.Exchange
}

// Open opens the ledger that cfg names, or else the one in dir.
func Open(ctx context.Context, dir home.Dir, cfg config.Config, log *slog.Logger) (*App, error) {
	ledger, err := openLedger(ctx, dir, cfg)
	if err != nil {
		return nil, err
	}
	a := &App{Home: dir, Config: cfg, Log: log, Ledger: ledger, Redactor: redact.New()}
	a.Timings = metrics.NewTimings(hook.SessionStart, hook.Prompt, hook.ToolFailure)
	meter, err := a.meter()
	if err != nil {
		return nil, errors.Join(err, ledger.Close())
	}
	a.Model = llm.New(cfg, meter)
	a.embedding = sync.OnceValue(a.loadEmbedding)
	a.Library = recall.NewLibrary(ledger, a.newIndex)
	a.Capture = capture.Service{Ledger: ledger, Reader: NewReader(a.Redactor, cfg), Spool: spool.Spool{Home: dir}, Unwritten: new(capture.Unwritten), Verbatim: !cfg.LLM.Configured(), NeverRead: cfg.Capture.Folders()}
	a.Memory = memory.Service{Ledger: ledger, Finder: a.Library, Scrub: a.Redactor.Text}
	a.Exchange = team.NewExchange(ledger, cfg, log)
	a.Steering = steering.New(ledger, a.Model, a.Redactor, a.Exchange, cfg, log)
	return a, nil
}

func openLedger(ctx context.Context, dir home.Dir, cfg config.Config) (*repo.Ledger, error) {
	if cfg.DatabaseURL != "" {
		return repo.OpenPostgres(ctx, cfg.DatabaseURL)
	}
	if err := dir.Create(); err != nil {
		return nil, err
	}
	return repo.OpenSQLite(ctx, dir.Ledger())
}

// NewReader returns the one way in which transcripts are read.
func NewReader(redactor *redact.Redactor, cfg config.Config) agent.Reader {
	return agent.Reader{
		Scrub: redactor.Text, ScrubJSON: redactor.JSON, ScrubEnds: redactor.Ends, Corrects: correction.Detect, Detector: correction.Version,
		EventChars: cfg.Capture.EventChars, Digest: domain.DigestSize(cfg.Digest),
	}
}

// Close releases what Open took.
func (a *App) Close() error {
	if a.gateBroker != nil {
		return errors.Join(a.gateBroker.Close(), a.Ledger.Close())
	}
	return a.Ledger.Close()
}

// ModelName names the configured model, if there is one.
func (a *App) ModelName() string {
	switch llm := a.Config.LLM; {
	case !llm.Configured():
		return ""
	case llm.Backend == config.BackendClaude:
		return strings.TrimSpace("claude " + llm.Model)
	default:
		return llm.Model
	}
}

// Briefer returns what answers this machine's hooks.
func (a *App) Briefer() *briefing.Briefer {
	return &briefing.Briefer{Ledger: a.Ledger, Memory: a.Memory, Library: a.Library, Capture: a.Capture, Steering: a.Steering, Config: a.Config}
}
