package team

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// askAgainAfter is how often a user who waits for the pool asks how far it is.
const askAgainAfter = 200 * time.Millisecond

// Analyse has the pool analyse those of the turns that it has, and returns once it is done or must wait.
// The laptop then has the reports, and after a bootstrap the directives. progress sees each answer.
func (e *Exchange) Analyse(ctx context.Context, trigger domain.Trigger, turnIDs []string, progress func(Analysed)) (Analysed, error) {
	turns, err := e.Ledger.SharedTurns(ctx, turnIDs)
	if err != nil || len(turns) == 0 {
		return Analysed{}, err
	}
	if err := e.Flush(ctx); err != nil {
		return Analysed{}, err
	}
	for ask := (Analysing{Trigger: trigger, Turns: turns, NowOrNever: e.Config.LLM.Configured()}); ; ask.Begun = true {
		answer, err := call[Analysed](ctx, e.Client, RouteAnalyse, "", ask)
		if err != nil {
			return Analysed{}, err
		}
		if progress(answer); !answer.Running {
			_, _, err := e.checkIn(ctx, false)
			return answer, errors.Join(err, e.Ledger.SyncDue(ctx))
		}
		time.Sleep(askAgainAfter)
	}
}

// Improve has the pool rewrite a scrubbed draft. Outside a shared project it fails with domain.ErrNotInProject.
func (e *Exchange) Improve(ctx context.Context, scope domain.Scope, draft string) (domain.Rewrite, error) {
	shared, err := e.Ledger.IsShared(ctx, scope.ProjectID)
	if err != nil {
		return domain.Rewrite{}, err
	}
	if !shared {
		return domain.Rewrite{}, domain.ErrNotInProject
	}
	if err := e.Flush(ctx); err != nil {
		return domain.Rewrite{}, err
	}
	for ask := (Improving{ID: domain.NewID("rw", rand.Text()), Draft: draft}); ; time.Sleep(askAgainAfter) {
		switch answer, err := call[Improved](ctx, e.Client, RouteImprove, scope.ProjectID, ask); {
		case err != nil:
			return domain.Rewrite{}, err
		case answer.Reason != "":
			return domain.Rewrite{}, fmt.Errorf("the team's pool cannot rewrite it now (%s); tell whoever runs the server", answer.Reason)
		case !answer.Running:
			answer.Rewrite.ID = ask.ID
			return answer.Rewrite, e.Ledger.CopyRewrite(ctx, scope, answer.Rewrite)
		}
	}
}
