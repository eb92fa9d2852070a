package steering

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
)

// MaxDraftChars is the limit on a draft. A rewrite of only its start would lose the rest.
const MaxDraftChars = domain.MaxTypedChars

// Improve rewrites a draft prompt for the scope's project in one call, and says why.
// On a laptop without a model, a team's pool does so in a shared project.
func (s *Service) Improve(ctx context.Context, scope domain.Scope, draft string) (domain.Rewrite, error) {
	if utf8.RuneCountInString(draft) > MaxDraftChars {
		return domain.Rewrite{}, domain.Refuse("the draft is over the limit of %d characters", MaxDraftChars)
	}
	if draft = strings.TrimSpace(s.redactor.Text(draft)); draft == "" {
		return domain.Rewrite{}, domain.Refuse("the draft is empty")
	}
	if !s.cfg.LLM.Configured() {
		if rewrite, err := s.team.Improve(ctx, scope, draft); !errors.Is(err, domain.ErrNotInProject) {
			return rewrite, err
		}
	}
	rewrite, err := s.rewrite(ctx, scope, domain.NewID("rw", rand.Text()), draft)
	if err != nil {
		return domain.Rewrite{}, err
	}
	return rewrite, s.ledger.SaveRewrite(ctx, scope, rewrite)
}

// ImproveQueued handles domain.JobImprove. A member is waiting, and a later answer would be of no use, so a failure ends the job too.
func (s *Service) ImproveQueued(ctx context.Context, job domain.Job) error {
	asked, err := s.ledger.AskedRewrite(ctx, job.Subject)
	if errors.Is(err, domain.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	rewrite, err := s.rewrite(ctx, asked.Scope, asked.ID, asked.Draft)
	switch held, isHeld := errors.AsType[*domain.HoldError](err); {
	case err == nil:
		asked.Rewrite = rewrite
	case isHeld:
		asked.Failure = held.Reason
	case hopeless(err):
		asked.Failure = domain.TurnFailed
	default:
		return err
	}
	return s.ledger.AnswerRewrite(ctx, asked)
}

func (s *Service) rewrite(ctx context.Context, scope domain.Scope, id, draft string) (domain.Rewrite, error) {
	patterns, patternsErr := s.Patterns(ctx, scope.PersonID)
	turns, turnsErr := s.ledger.LatestTurns(ctx, scope, s.cfg.Steering.LatestTurns)
	style, styleErr := s.StyleRules(ctx, scope.PersonID)
	reasons, reasonsErr := s.ledger.DownReasons(ctx, scope.PersonID, s.cfg.Steering.LatestReasons)
	if err := cmp.Or(patternsErr, turnsErr, styleErr, reasonsErr); err != nil {
		return domain.Rewrite{}, err
	}
	patterns = slices.DeleteFunc(patterns, func(p domain.Pattern) bool { return !p.Trusted })
	answer, _, err := askFitting[improvement](ctx, s.model, improveQuestion(scope.PersonID), func(b *brief) {
		for _, turn := range slices.Backward(turns) {
			b.exchange("latest_turn", turn, s.cfg.Steering.ContextChars)
		}
		b.patterns(patterns)
		b.list("style_rules", style)
		b.list("reasons_for_rejecting", reasons)
		// The draft comes back rewritten, so its markup must reach the model as it is.
		b.WriteString("The rest of this message is the draft:\n\n" + draft)
	})
	if err != nil {
		return domain.Rewrite{}, err
	}
	rewrite := s.rewriteOf(draft, patterns, answer)
	rewrite.ID, rewrite.At = id, s.ledger.Now()
	return rewrite, nil
}

// rewriteOf scrubs and bounds a model's answer to a draft.
func (s *Service) rewriteOf(draft string, offered []domain.Pattern, answer improvement) domain.Rewrite {
	rewrite := domain.Rewrite{
		Draft: draft, Patterns: []string{},
		Explanation: domain.Clip(domain.OneLine(s.redactor.Text(answer.Explanation)), domain.MaxDigestChars),
	}
	improved := domain.Cut(strings.TrimSpace(s.redactor.Text(answer.Improved)), 2*MaxDraftChars)
	rewrite.Complete = answer.Complete || improved == "" ||
		domain.OneLine(improved) == domain.OneLine(draft) || domain.Normalise(improved) == "already complete"
	if !rewrite.Complete {
		rewrite.Improved, rewrite.Patterns = improved, answer.used(offered)
	}
	return rewrite
}

// Apply records that the user took a rewrite. The next turn in the scope's project verifies it.
func (s *Service) Apply(ctx context.Context, scope domain.Scope, rewriteID string) (domain.Rewrite, error) {
	return s.ledger.ApplyRewrite(ctx, scope, rewriteID)
}

// Vote records the user's opinion of a rewrite. A vote down needs a reason, and may make a distillation due.
func (s *Service) Vote(ctx context.Context, personID, rewriteID string, vote domain.Vote, reason string) (domain.Rewrite, error) {
	reason = domain.Clip(domain.OneLine(s.redactor.Text(reason)), domain.MaxReasonChars)
	switch {
	case vote == domain.VoteUp:
		reason = ""
	case vote != domain.VoteDown:
		return domain.Rewrite{}, domain.Refuse("a vote is %q or %q", domain.VoteUp, domain.VoteDown)
	case reason == "":
		return domain.Rewrite{}, domain.Refuse("a vote down needs a reason: say in one line what was wrong with the rewrite")
	}
	return s.ledger.VoteRewrite(ctx, personID, rewriteID, vote, reason, s.cfg.Steering.StyleEvery)
}
