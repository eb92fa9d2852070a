package app

import (
	"context"
	"errors"
	"time"

	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/scheduler"
)

const (
	sweepEvery = 2 * time.Second
	watchEvery = 10 * time.Second
	// keepRecords is how long the record of each whisper, batch and proposal stays. Their counts stay for good.
	keepRecords = 90 * 24 * time.Hour
)

// Chores lists what the scheduler does.
func (a *App) Chores(broker *queue.Broker) []scheduler.Chore {
	bell := a.Bell(broker)
	return []scheduler.Chore{
		{Name: "sweep", Every: sweepEvery, Do: func(ctx context.Context) error {
			return errors.Join(a.Capture.DrainSpool(ctx), a.Capture.WatchClosely(ctx), bell.Ring(ctx, ""))
		}},
		{Name: "watch", Every: watchEvery, Do: a.Capture.WatchLoosely},
		{Name: "prune", Every: 10 * time.Minute, Do: a.prune},
		{Name: "folders", Every: time.Minute, Do: a.Steering.CheckFolders},
	}
}

func (a *App) prune(ctx context.Context) error {
	now := a.Ledger.Now()
	a.Capture.Spool.Prune(now)
	return errors.Join(
		a.Ledger.PruneEvents(ctx, now.Add(-a.Config.Memory.KeepEvents.Duration)),
		a.Ledger.PruneDigests(ctx, a.Config.Memory.KeepDigests),
		a.Ledger.RollUp(ctx),
		a.Ledger.PruneRecords(ctx, now.Add(-keepRecords)),
		a.Ledger.Shrink(ctx),
	)
}

// Wake gives held and waiting work another try, because what it waited for may have changed.
func (a *App) Wake(ctx context.Context) error {
	a.Model.Reset()
	return a.Ledger.Wake(ctx, a.Config.LLM.Configured())
}
