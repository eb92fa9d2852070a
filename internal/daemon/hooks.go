package daemon

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"runtime/debug"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/hook"
)

const (
	// hookLifetime is as long as any hook waits, unless it was told to.
	hookLifetime = home.LongestTimeout
	recordLimit  = time.Minute
	// hookExit is how long a hook takes to end. The system tends to run the daemon on the core of the
	// hook that woke it, so recording sooner would hold up that hook.
	hookExit = 2 * time.Millisecond
)

func (d *daemon) serveHook(conn net.Conn) {
	defer func() {
		if value := recover(); value != nil {
			d.app.Log.Error("a hook's answer panicked", "type", fmt.Sprintf("%T", value), "stack", string(debug.Stack()))
		}
	}()
	d.touch()
	_ = conn.SetDeadline(time.Now().Add(hookLifetime))
	in := bufio.NewReaderSize(conn, 8<<10)
	request, err := hook.ReadRequest(in)
	if err != nil {
		return // the hook gave up, or it was no hook
	}
	if err := d.answer(conn, in, request); err != nil && d.ctx.Err() == nil {
		d.app.Log.Warn("a hook failed", "hook", domain.Clip(string(request.Kind), 20), "error", err)
	}
	if d.outdatedBy(request.Program) {
		d.leave(ending{why: "a newer program", successor: request.Program})
	}
}

func (d *daemon) answer(conn net.Conn, in *bufio.Reader, request hook.Request) error {
	came, out := time.Now(), json.NewEncoder(conn)
	if string(request.Payload) == hook.Probe {
		return out.Encode(hook.Response{Print: string(d.app.Home)})
	}
	answer, err := d.briefer.Answer(d.ctx, request, func(wait time.Duration) {
		_ = conn.SetDeadline(time.Now().Add(wait + hookLifetime))
		_ = out.Encode(hook.Response{Wait: wait}) // a hook that has gone shows below
	})
	if err != nil {
		return err
	}
	if err = out.Encode(answer.Response()); err == nil {
		_, err = in.ReadByte()
	}
	printed := err == nil
	d.app.Timings.Hook(string(request.Kind), came, printed)
	time.Sleep(hookExit)

	// What was printed must be recorded even if the daemon is leaving.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(d.ctx), recordLimit)
	defer cancel()
	// At a prompt the transcript has nothing urgent yet, so reading it is left to the sweep.
	if err := d.briefer.Done(ctx, answer, printed); err != nil || request.Kind != hook.Stop {
		return err
	}
	return d.ring(d.ctx)
}
