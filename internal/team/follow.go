package team

import (
	"context"
	"errors"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/tasks"
)

// How long the follower rests after a failure.
const (
	afterOutage  = 2 * time.Second
	afterRefusal = time.Minute
)

// Follower returns the chore that waits for the team's news and makes an exchange due when there is any.
// It costs one open request while a project is shared, and nothing otherwise.
func (e *Exchange) Follower(bell tasks.Bell) func(context.Context) error {
	cutOff := false
	return func(ctx context.Context) error {
		if e.Config.Team.URL == "" {
			<-ctx.Done() // joining changes the settings, which starts the daemon afresh
			return nil
		}
		shares, err := e.Ledger.Shares(ctx)
		if err != nil || len(shares) == 0 {
			return err
		}
		following := Following{Seen: domain.Heads{}, Wait: !cutOff}
		for _, share := range shares {
			following.Seen[share.ProjectID] = share.Seq
		}
		news, failure := e.Client.News(ctx, following)
		refused := errors.Is(failure, domain.ErrRemoved) || errors.Is(failure, domain.ErrUnknownToken)
		// What was queued during an outage goes as soon as the server is back.
		if news || refused || cutOff && failure == nil {
			err = errors.Join(e.Ledger.SyncDue(ctx), bell.Ring(ctx, domain.Self))
		}
		if cutOff = failure != nil; cutOff {
			rest := afterOutage
			if refused {
				rest = afterRefusal
			}
			select {
			case <-ctx.Done():
			case <-time.After(rest):
			}
		}
		return err
	}
}
