package steering

import (
	"context"
	"errors"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tacit-memory/tacit/domain"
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

// Learn analyses a person's latest turns and then distills once, outside the day's budget.
// It calls progress, never twice at once, at the start and after each turn. If it is
// cut short, the next call pays only for the turns that are left.
func (s *Service) Learn(ctx context.Context, personID string, progress func(Learning)) (Learning, error) {
	turnIDs, err := s.learnable(ctx, personID)
	if err != nil {
		return Learning{}, err
	}
	known, err := s.ledger.Reports(ctx, turnIDs...)
	if err != nil {
		return Learning{}, err
	}
	state := Learning{Turns: len(turnIDs), Known: len(known)}
	progress(state)

	var mu sync.Mutex
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(s.cfg.Steering.LearnConcurrency)
	for _, id := range turnIDs {
		if _, reported := known[id]; reported {
			continue
		}
		group.Go(func() error {
			a := domain.Analysis{TurnID: id, Trigger: domain.TriggerBootstrap, PersonID: personID, At: s.ledger.Now()}
			_, err := s.analyze(groupCtx, a, domain.UserAsked)
			mu.Lock()
			defer mu.Unlock()
			switch {
			case err == nil:
				state.Analysed++
			case hopeless(err), errors.Is(err, ErrErased):
				state.Failed++
			default:
				return err
			}
			progress(state)
			return nil
		})
	}
	if err := group.Wait(); err != nil || state.Analysed+state.Known == 0 {
		return state, err
	}
	fresh, err := s.ledger.Undistilled(ctx, personID)
	if err == nil {
		err = s.distill(ctx, personID, fresh, domain.UserAsked)
	}
	state.Distilled = err == nil
	return state, err
}

// learnable returns the ids of the latest turns that a human asked something in, oldest first.
func (s *Service) learnable(ctx context.Context, personID string) ([]string, error) {
	const lookBack = 10 // times as many turns, to find enough
	want := s.cfg.Steering.LearnTurns
	turns, err := s.ledger.LatestTurns(ctx, domain.Scope{PersonID: personID}, lookBack*want)
	var ids []string
	for _, turn := range turns {
		if len(ids) < want && !turn.Headless && turn.Prompt != "" && !domain.Continuation(turn.Prompt) {
			ids = append(ids, turn.ID)
		}
	}
	slices.Reverse(ids)
	return ids, err
}
