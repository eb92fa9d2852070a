package server

import (
	"context"
	"errors"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/team"
)

// Only workers have a model, so what a member asks of it becomes a job, and the laptop asks again until that has run.

func (s *Server) analyse(ctx context.Context, c caller, ask team.Analysing) (answer team.Analysed, err error) {
	var turnIDs []string
	for id, projectID := range ask.Turns {
		turnIDs = append(turnIDs, domain.Scope{PersonID: c.ID, ProjectID: projectID}.Qualify(id))
	}
	if n := len(turnIDs); ask.Trigger.Automatic() || n == 0 || n > domain.MaxUploadItems || n > 1 && ask.Trigger == domain.TriggerManual {
		return answer, badRequest("ask for a manual analysis of one turn, or a bootstrap of up to %d", domain.MaxUploadItems)
	}
	if !ask.Begun {
		if err := s.Ledger.AskAnalyses(ctx, c.ID, ask.Trigger, turnIDs); err != nil {
			return answer, err
		}
		s.ring(ctx, c)
	}
	if answer.Progress, err = s.progress(ctx, ask.Trigger.Job(c.ID, turnIDs[0]).JobKey); err != nil {
		return answer, err
	}
	if answer.Analyses, err = s.Ledger.AnalysesOf(ctx, ask.Trigger, turnIDs); err == nil && answer.Reason != "" && ask.NowOrNever {
		err = s.Ledger.WithdrawAnalyses(ctx, c.ID, ask.Trigger, turnIDs)
	}
	for i, a := range answer.Analyses {
		_, answer.Analyses[i].TurnID = domain.Unqualify(a.TurnID)
	}
	return answer, err
}

func (s *Server) improve(ctx context.Context, c caller, ask team.Improving) (answer team.Improved, err error) {
	if ask.ID == "" || ask.Draft == "" || domain.Cut(ask.Draft, maxDraftChars) != ask.Draft {
		return answer, badRequest("a draft has an id, and up to %d characters", maxDraftChars)
	}
	id := c.scope.Qualify(ask.ID)
	if err := s.Ledger.AskRewrite(ctx, c.scope, id, ask.Draft); err != nil {
		return answer, err
	}
	s.ring(ctx, c)
	if answer, err = s.improved(ctx, id); answer.Reason != "" { // the member is told no, and has no use for a later answer
		err = s.Ledger.WithdrawRewrite(context.WithoutCancel(ctx), id)
	}
	return answer, err
}

func (s *Server) improved(ctx context.Context, id string) (team.Improved, error) {
	progress, err := s.progress(ctx, domain.JobKey{Kind: domain.JobImprove, Subject: id})
	if err != nil || progress != (domain.Progress{}) {
		return team.Improved{Progress: progress}, err
	}
	asked, err := s.Ledger.AskedRewrite(ctx, id)
	return team.Improved{Progress: domain.Progress{Reason: asked.Failure}, Rewrite: asked.Rewrite}, err
}

// maxDraftChars leaves room for the marks that took the place of secrets.
const maxDraftChars = 2 * domain.MaxTypedChars

// takeFeedback records what a member did with the pool's rewrites.
func (s *Server) takeFeedback(ctx context.Context, c caller, feedback []domain.Feedback) error {
	for _, f := range feedback {
		id := c.scope.Qualify(f.RewriteID)
		var err error
		if f.Applied {
			_, err = s.Ledger.ApplyRewrite(ctx, c.scope, id)
		}
		if f.Vote != "" && err == nil {
			_, err = s.Ledger.VoteRewrite(ctx, c.ID, id, f.Vote, domain.Clip(f.Reason, domain.MaxReasonChars), s.Config.Steering.StyleEvery)
		}
		if _, refused := errors.AsType[*domain.RefusalError](err); err != nil && !refused && !errors.Is(err, domain.ErrNotFound) {
			return err
		}
	}
	return nil
}

// progress says how a job stands, and that it waits if no worker runs.
func (s *Server) progress(ctx context.Context, key domain.JobKey) (domain.Progress, error) {
	p, err := s.Ledger.Progress(ctx, key)
	if p.Running && !s.manned() {
		p = domain.Progress{Reason: team.NoWorker}
	}
	return p, err
}
