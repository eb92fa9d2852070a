package steering

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/team"
)

// Learning is how far Learn has got.
type Learning struct {
	// Turns is how many there are to learn from. Each ends as analysed, known (it had a report) or failed.
	Turns    int `json:"turns"`
	Analysed int `json:"analysed"`
	Known    int `json:"known"`
	Failed   int `json:"failed"`
	// Distilled says that the directives have been written from the reports.
	Distilled bool `json:"distilled"`
}

// Done counts the turns that need no more work.
func (l Learning) Done() int { return l.Analysed + l.Known + l.Failed }

// with counts one more analysis, if it has ended.
func (l Learning) with(state domain.AnalysisState) Learning {
	switch state {
	case domain.AnalysisDone:
		l.Analysed++
	case domain.AnalysisFailed:
		l.Failed++
	}
	return l
}

// Learn analyses a person's latest turns and then distills once, outside the day's budget. A team's
// pool does so for the turns that it has. It calls progress, never twice at once, at the start and
// after each turn. What the model cannot do now is left to a worker, and the error is a *QueuedError.
func (s *Service) Learn(ctx context.Context, personID string, progress func(Learning)) (Learning, error) {
	turnIDs, err := s.learnable(ctx, personID)
	if err != nil {
		return Learning{}, err
	}
	known, err := s.ledger.Reports(ctx, turnIDs...)
	if err != nil {
		return Learning{}, err
	}
	isKnown := func(id string) bool { return known[id].TurnID != "" }
	start := Learning{Turns: len(turnIDs), Known: len(known)}
	progress(start)

	tally := func(pooled []domain.Analysis) Learning {
		state := start
		for _, a := range pooled {
			if !isKnown(a.TurnID) {
				state = state.with(a.State)
			}
		}
		return state
	}
	pooled, poolErr := s.askPool(ctx, domain.TriggerBootstrap, turnIDs, func(answer team.Analysed) { progress(tally(answer.Analyses)) })
	state := tally(pooled)
	own := slices.DeleteFunc(turnIDs, func(id string) bool {
		return slices.ContainsFunc(pooled, func(a domain.Analysis) bool { return a.TurnID == id })
	})
	if poolErr != nil || len(own) == 0 {
		state.Distilled = poolErr == nil && state.Analysed+state.Known > 0
		return state, poolErr
	}

	err = s.bootstrap(ctx, personID, slices.DeleteFunc(slices.Clone(own), isKnown), func(ended domain.AnalysisState) {
		state = state.with(ended)
		progress(state)
	})
	if err == nil && state.Analysed+state.Known > 0 {
		err = s.distillAsked(ctx, personID)
		state.Distilled = err == nil
	}
	return state, s.queue(ctx, err, personID, domain.TriggerBootstrap, own)
}

// LearnQueued handles domain.JobLearn: it ends a Learn that had to wait, or that a team's member asked for.
func (s *Service) LearnQueued(ctx context.Context, job domain.Job) error {
	turnIDs, err := s.ledger.Unlearned(ctx, job.Subject)
	if err == nil {
		err = s.bootstrap(ctx, job.Subject, turnIDs, func(domain.AnalysisState) {})
	}
	if err == nil {
		err = s.distillAsked(ctx, job.Subject)
	}
	if hopeless(err) {
		s.log.WarnContext(ctx, "distillation gave no directives", "why", err)
		return nil
	}
	return err
}

// bootstrap analyses turns, and tells ended of each, never twice at once.
func (s *Service) bootstrap(ctx context.Context, personID string, turnIDs []string, ended func(domain.AnalysisState)) error {
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.cfg.Steering.LearnConcurrency)
	for _, id := range turnIDs {
		group.Go(func() error {
			state, err := s.settle(ctx, domain.Analysis{TurnID: id, Trigger: domain.TriggerBootstrap, PersonID: personID, At: s.ledger.Now()})
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				ended(state)
			}
			return err
		})
	}
	return group.Wait()
}

func (s *Service) distillAsked(ctx context.Context, personID string) error {
	fresh, err := s.ledger.Undistilled(ctx, personID)
	if err != nil {
		return err
	}
	return s.distill(ctx, personID, fresh, nil, domain.UserAsked)
}

// learnable returns the ids of the latest turns that a human asked something in, oldest first.
func (s *Service) learnable(ctx context.Context, personID string) ([]string, error) {
	const lookBack = 10 // times as many turns, to find enough
	want := s.cfg.Steering.LearnTurns
	turns, err := s.ledger.LatestTurns(ctx, domain.Scope{PersonID: personID}, lookBack*want)
	var ids []string
	for _, turn := range turns {
		if len(ids) < want && !turn.Headless && turn.Prompt != "" && !domain.Continuation(turn.Prompt, s.cfg.Steering.ContinuationWords) {
			ids = append(ids, turn.ID)
		}
	}
	slices.Reverse(ids)
	return ids, err
}
