package server

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/team"
)

const (
	maxKeyChars = 500
	// workerPatience is how long a worker may take to start before a member is told that there is none.
	workerPatience = 3 * time.Second
	ringPatience   = time.Second
)

type none = struct{}

func (s *Server) hello(ctx context.Context, c caller, _ none) (team.Hello, error) {
	backlog, err := s.Ledger.BacklogOf(ctx, c.ID)
	return team.Hello{Name: c.Name, Backlog: backlog, Slots: s.Slots()}, err
}

func (s *Server) join(ctx context.Context, c caller, joining team.Joining) (none, error) {
	key := joining.Key
	if key == "" || domain.Cut(key, maxKeyChars) != key || domain.TeamProjectID(key) != c.scope.ProjectID {
		return none{}, badRequest("the key is not that of the project")
	}
	return none{}, s.Ledger.JoinProject(ctx, c.ID, domain.TeamProject(key))
}

func (s *Server) leave(ctx context.Context, c caller, _ none) (none, error) {
	return none{}, s.Ledger.LeaveProject(ctx, c.scope, false)
}

func (s *Server) upload(ctx context.Context, c caller, up domain.Upload) (domain.UploadReceipt, error) {
	if err := up.Validate(); err != nil {
		return domain.UploadReceipt{}, badRequest("%v", err)
	}
	// A rewrite was applied before the turns that came with it.
	if err := s.takeFeedback(ctx, c, up.Feedback); err != nil {
		return domain.UploadReceipt{}, err
	}
	receipt, err := s.Ledger.Receive(ctx, c.scope, up)
	if len(up.Talk)+len(up.Feedback) > 0 {
		s.ring(ctx, c)
	}
	return receipt, err
}

func (s *Server) feed(ctx context.Context, c caller, request team.FeedRequest) (domain.Feed, error) {
	return s.Ledger.Feed(ctx, c.scope, request.After)
}

func (s *Server) checkIn(ctx context.Context, c caller, in domain.CheckIn) (domain.Inbox, error) {
	if len(in.Directives) > domain.MaxUploadItems {
		return domain.Inbox{}, badRequest("a list is over the limit of %d items", domain.MaxUploadItems)
	}
	if in.Timezone != c.Timezone && in.Timezone != "" {
		if _, unknown := time.LoadLocation(in.Timezone); unknown == nil {
			if err := s.Ledger.SetTimezone(ctx, c.ID, in.Timezone); err != nil {
				return domain.Inbox{}, err
			}
		}
	}
	if err := s.Ledger.TakeCheckIn(ctx, c.ID, in, s.Config.SteeringRules()); err != nil {
		return domain.Inbox{}, err
	}
	if in.Hurry || in.Wake {
		s.ring(ctx, c)
	}
	inbox, err := s.Ledger.MemberInbox(ctx, c.ID, in.ReportsSince)
	if in.Hurry && len(inbox.Backlog) > 0 && !s.manned() { // or the member would wait for ever
		inbox.Backlog = []domain.Backlog{{Reason: domain.TeamWaiting, DueAt: time.Now().Add(time.Hour)}}
	}
	return inbox, err
}

func (s *Server) manned() bool {
	for start := time.Now(); s.Slots() == 0; time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > workerPatience {
			return false
		}
	}
	return true
}

// ring starts the caller's work. It is in the ledger already, so without Redis it is only left to the sweep.
func (s *Server) ring(ctx context.Context, c caller) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ringPatience)
	defer cancel()
	if err := s.Ring(ctx, c.ID); err != nil {
		s.Log.Warn("new work is left to the sweep", "error", err)
	}
}
