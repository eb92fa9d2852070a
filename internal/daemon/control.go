package daemon

import (
	"errors"
	"net"
	"net/rpc"
	"os"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/internal/scheduler"
)

// Control is what commands can ask of the daemon. Client is its other end.
type Control struct{ d *daemon }

// None stands for no argument or no result.
type None struct{}

func (d *daemon) controlServer() func(net.Conn) {
	server := rpc.NewServer()
	if err := server.Register(Control{d}); err != nil {
		panic(err) // Control has a method of the wrong form
	}
	return func(conn net.Conn) { server.ServeConn(conn) }
}

// Caller is what a command brings that the daemon may lack.
type Caller struct {
	Program  home.Program
	HasModel bool
}

// Hello begins each visit. It reports whether the daemon stays, or makes way for one that suits the caller.
func (c Control) Hello(caller Caller, stays *bool) error {
	c.d.touch()
	c.d.leaveIfReplaced()
	switch {
	case c.d.outdatedBy(caller.Program):
		c.d.leave(ending{why: "a newer program"})
	case caller.HasModel && !c.d.app.Config.LLM.Configured() && c.d.options.Detached:
		c.d.leave(ending{why: "a command has a model"})
	default:
		c.d.reloadIfChanged()
	}
	*stays = c.d.ctx.Err() == nil
	return nil
}

// Info describes a running daemon.
type Info struct {
	PID     int       `json:"pid,omitzero"`
	Version string    `json:"version,omitzero"`
	Started time.Time `json:"started,omitzero"`
	// Model is empty when the daemon has none.
	Model string `json:"model"`
}

// Info describes the daemon, and does not count as using it.
func (c Control) Info(_ None, info *Info) error {
	*info = Info{PID: os.Getpid(), Version: build.Version(), Started: c.d.started, Model: c.d.app.ModelName()}
	return nil
}

// Stop ends the daemon.
func (c Control) Stop(None, *None) error {
	c.d.leave(ending{why: "stopped"})
	return nil
}

// Search asks the daemon's index. An empty query only brings that index up to date.
func (c Control) Search(q recall.Query, hits *[]recall.Hit) (err error) {
	*hits, err = c.d.app.Library.Search(c.d.ctx, q)
	return err
}

// Wake gives held and waiting work another try, and takes in what the hooks have missed.
func (c Control) Wake(None, *None) error {
	return errors.Join(c.d.app.Wake(c.d.ctx), c.Watch(None{}, nil))
}

// Watch makes reading due for every live transcript that has changed.
func (c Control) Watch(None, *None) error {
	return errors.Join(c.d.app.Capture.DrainSpool(c.d.ctx), c.d.app.Capture.Watch(c.d.ctx))
}

// Ring starts the work that is due.
func (c Control) Ring(None, *None) error { return c.d.ring(c.d.ctx) }

// Hurry starts all work that is neither held nor waiting.
func (c Control) Hurry(None, *None) error {
	c.d.touch()
	return errors.Join(c.d.app.Ledger.Hurry(c.d.ctx, domain.Self), c.d.ring(c.d.ctx))
}

// Sweep does the scheduler's chores now.
func (c Control) Sweep(None, *None) error {
	return scheduler.Once(c.d.ctx, c.d.app.Chores(c.d.broker))
}
