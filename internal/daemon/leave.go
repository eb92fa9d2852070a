package daemon

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/internal/home"
)

// renewAfter is how long the daemon must go unused before it starts afresh to shed what its broker has gathered.
const renewAfter = 10 * time.Minute

// ending says why a run ends and what follows it.
type ending struct {
	why string
	// reload runs this process again, and successor starts another program.
	reload    bool
	successor home.Program
}

// touch notes that someone has used the daemon.
func (d *daemon) touch() { d.lastUsed.Store(time.Now().UnixNano()) }

func (d *daemon) unusedFor() time.Duration { return time.Since(time.Unix(0, d.lastUsed.Load())) }

func (d *daemon) considerLeaving(ctx context.Context) error {
	d.leaveIfReplaced()
	d.reloadIfChanged()
	var end ending
	switch unused := d.unusedFor(); {
	case d.options.Detached && unused >= d.app.Config.Daemon.IdleExit.Duration:
		end = ending{why: "idle"}
	case d.broker.Worn() && unused >= renewAfter:
		end = ending{why: "its broker is worn", reload: true}
	default:
		return nil
	}
	backlog, err := d.app.Ledger.Backlog(ctx)
	if err != nil {
		return err
	}
	for _, jobs := range backlog {
		if jobs.Reason == "" { // held and waiting work is tried again by the next daemon
			return nil
		}
	}
	d.leave(end)
	return nil
}

// leaveIfReplaced ends a daemon whose writes nobody else would see. It does not reload,
// which could make a new ledger in the middle of a restore.
func (d *daemon) leaveIfReplaced() {
	if d.options.lock.Replaced() || d.ledgerFile.Replaced() {
		d.leave(ending{why: "its home or ledger was removed or replaced"})
	}
}

// reloadIfChanged starts the run afresh when config.toml or the embedding model has changed. While the file has a mistake,
// the daemon carries on as it was; every command and each new conversation names that mistake.
func (d *daemon) reloadIfChanged() {
	if settingsStamp(d.options.Home) == d.configStamp {
		d.briefer.Mistake.Store(nil)
	} else if _, err := d.options.settings(); err != nil {
		d.briefer.Mistake.Store(&err)
	} else {
		d.leave(ending{why: "its settings changed", reload: true})
	}
}

// outdatedBy reports whether the daemon should give way to the program that a caller would start.
func (d *daemon) outdatedBy(program home.Program) bool {
	own := d.options.Program
	return program.Built.After(own.Built) || program.Path == own.Path && !program.Built.Equal(own.Built)
}
