package llm

import (
	"errors"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// probeEvery is how rarely a provider is tried while it needs the user.
const probeEvery = 15 * time.Minute

// breaker stops calls to a provider that has said they are of no use for now.
type breaker struct {
	mu    sync.Mutex
	cause *domain.HoldError
	until time.Time
}

func (b *breaker) check(now time.Time) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.held(now)
}

// admit is check for a call about to be made. While the user is needed, one caller gets to probe.
func (b *breaker) admit(now time.Time) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := b.held(now)
	if err == nil && b.cause != nil && b.cause.Reason.NeedsUser() {
		b.until = now.Add(probeEvery)
	}
	return err
}

func (b *breaker) held(now time.Time) error {
	if b.cause == nil || !now.Before(b.until) {
		return nil
	}
	return &domain.HoldError{Reason: b.cause.Reason, After: b.until.Sub(now), Cause: b.cause.Cause}
}

// note takes in how a call ended.
func (b *breaker) note(err error, now time.Time) {
	held, ok := errors.AsType[*domain.HoldError](err)
	if !ok || !held.Reason.Waits() {
		b.reset()
		return
	}
	if held.Reason.NeedsUser() {
		held.After = probeEvery
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cause, b.until = held, now.Add(held.After)
}

func (b *breaker) reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cause = nil
}
