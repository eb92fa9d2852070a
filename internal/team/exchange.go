package team

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/repo"
)

// Exchange keeps a laptop's ledger in step with its team's.
type Exchange struct {
	Ledger *repo.Ledger
	Client *Client
	Config config.Config
	Log    *slog.Logger
}

// NewExchange returns the exchange with the team that cfg names. Without a shared project it does nothing.
func NewExchange(ledger *repo.Ledger, cfg config.Config, log *slog.Logger) *Exchange {
	return &Exchange{Ledger: ledger, Client: NewClient(cfg.Team), Config: cfg, Log: log}
}

// Sync handles domain.JobSync: it sends a parcel for each shared project, and then takes in what the team has.
// The job stays for as long as the pool has work of the user's, so whatever waits for the laptop's jobs waits for those too.
func (e *Exchange) Sync(ctx context.Context, job domain.Job) error {
	shares, err := e.Ledger.Shares(ctx)
	if err != nil || len(shares) == 0 {
		return err
	}
	err = e.exchange(ctx, shares, job.Hurry)
	switch {
	case errors.Is(err, domain.ErrRemoved):
		for _, share := range shares {
			if err := e.drop(ctx, share); err != nil {
				return err
			}
		}
		return nil
	case errors.Is(err, repo.ErrUnsent):
		return &domain.SnoozeError{}
	}
	return err
}

func (e *Exchange) exchange(ctx context.Context, shares []domain.Share, hurry bool) error {
	more, err := e.sendEach(ctx, shares)
	if err != nil {
		return err
	}
	inbox, woken, err := e.checkIn(ctx, hurry)
	if err != nil {
		return err
	}
	anyErased := false
	for _, share := range shares {
		if head, member := inbox.Heads[share.ProjectID]; !member {
			err = errors.Join(err, e.drop(ctx, share))
		} else if head > share.Seq || woken {
			erased, failure := e.fetch(ctx, share)
			anyErased, err = anyErased || erased, errors.Join(err, failure)
		}
	}
	if anyErased { // no later exchange would know to do it
		err = errors.Join(err, e.Ledger.Shred(context.WithoutCancel(ctx)))
	}
	if more && err == nil {
		return &domain.SnoozeError{}
	}
	return cmp.Or(err, await(inbox.Backlog, hurry))
}

// checkIn exchanges what concerns the user alone, and reports whether they had asked to try everything again.
func (e *Exchange) checkIn(ctx context.Context, hurry bool) (inbox domain.Inbox, woken bool, err error) {
	in, err := e.Ledger.NextCheckIn(ctx)
	if err != nil {
		return inbox, false, err
	}
	in.Timezone, in.Hurry, in.Approve = timezone(), hurry, e.Config.Steering.ApproveDirectives
	if inbox, err = e.Client.CheckIn(ctx, in.CheckIn); err != nil {
		return inbox, false, held(err)
	}
	e.awaitApproval(inbox.Directives)
	return inbox, in.Wake, e.Ledger.CopyInbox(ctx, in, inbox)
}

// Flush sends all that is waiting, for a user who waits. Its error is the cause itself, not a reason to hold a job.
func (e *Exchange) Flush(ctx context.Context) error {
	shares, err := e.Ledger.Shares(ctx)
	for more := true; more && err == nil; {
		more, err = e.sendEach(ctx, shares)
	}
	if hold, ok := errors.AsType[*domain.HoldError](err); ok {
		return hold.Cause
	}
	return err
}

// sendEach uploads a parcel of each project, and reports whether more is waiting.
func (e *Exchange) sendEach(ctx context.Context, shares []domain.Share) (more bool, err error) {
	for _, share := range shares {
		left, err := e.send(ctx, share)
		if err != nil {
			return false, err
		}
		more = more || left
	}
	return more, nil
}

// send uploads one parcel, and reports whether more is waiting.
func (e *Exchange) send(ctx context.Context, share domain.Share) (more bool, err error) {
	parcel, err := e.Ledger.Pack(ctx, share.ProjectID)
	if err != nil || parcel.Empty() {
		return false, err
	}
	if len(parcel.TooLarge) > 0 {
		e.Log.Warn("these are over the limits of a request, and stay on this machine", "ids", parcel.TooLarge)
	}
	if !e.Config.Steering.Enabled { // the pool analyses live turns only
		for i := range parcel.Talk {
			parcel.Talk[i].LiveSince = e.Ledger.Now()
		}
	}
	receipt, err := e.Client.Upload(ctx, share.ProjectID, parcel.Upload)
	if errors.Is(err, domain.ErrNotInProject) {
		return false, nil // the check-in tells the same
	} else if err != nil {
		return false, held(err)
	}
	return e.Ledger.Delivered(ctx, parcel, receipt)
}

// fetch copies a project's changes and reports, even if it fails midway, whether they erased any words.
func (e *Exchange) fetch(ctx context.Context, share domain.Share) (anyErased bool, err error) {
	for feed := (domain.Feed{Seq: share.Seq, More: true}); feed.More; {
		if feed, err = e.Client.Feed(ctx, share.ProjectID, feed.Seq); err != nil {
			return anyErased, held(err)
		}
		if feed.Restored {
			e.Log.Warn("the team's ledger was restored from a backup, so your cards go to it again", "project", share.ProjectID)
			return anyErased, cmp.Or(e.Ledger.OfferAgain(ctx, share.ProjectID), repo.ErrUnsent)
		}
		erased, err := e.Ledger.CopyFeed(ctx, share.ProjectID, feed)
		if anyErased = anyErased || erased; err != nil {
			return anyErased, err
		}
	}
	return anyErased, nil
}

func (e *Exchange) drop(ctx context.Context, share domain.Share) error {
	e.Log.Info("no longer in a team's project, so teammates' cards are erased", "project", share.ProjectID)
	return e.Ledger.Unshare(ctx, share.ProjectID)
}

// awaitApproval holds back the pool's candidates from a user who wants to start each trial themselves.
func (e *Exchange) awaitApproval(directives []*domain.Directive) {
	for _, d := range directives {
		if e.Config.Steering.ApproveDirectives && d.State == domain.DirectiveCandidate && d.Receipt.ApprovedAt.IsZero() {
			d.State = domain.DirectiveQueued
		}
	}
}

// held says why a failed call makes the exchange wait.
func held(err error) error {
	if errors.Is(err, domain.ErrUnknownToken) || errors.Is(err, ErrNoTeam) {
		return &domain.HoldError{Reason: domain.TeamTokenRefused, Cause: err}
	}
	return &domain.HoldError{Reason: domain.TeamUnreachable, Cause: err}
}
