package llm

import (
	"errors"
	"sync"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

const (
	// probeEvery is how rarely a provider is tried while it needs the user.
	probeEvery = 15 * time.Minute
	// failuresInARow is how many show that the provider is down rather than a request at fault.
	// Each job backs off by itself, but a backlog of thousands would still call all the time.
	failuresInARow = 50
)

// breaker stops calls to a provider that has said, or shown, that they are of no use for now.
type breaker struct {
	mu       sync.Mutex
	cause    *domain.HoldError
	until    time.Time
	failures int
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
	if !ok {
		b.reset()
		return
	}
	if held.Reason.NeedsUser() {
		held.After = probeEvery
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if held.Reason.Waits() {
		b.cause, b.until = held, now.Add(held.After)
	} else if b.failures++; b.failures%failuresInARow == 0 {
		b.cause, b.until = held, now.Add(held.Reason.Delay(b.failures/failuresInARow))
	} else if b.cause != nil && b.cause.Reason.Waits() { // what it waited for has been mended
		b.cause = nil
	}
}

func (b *breaker) reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cause, b.failures = nil, 0
}
