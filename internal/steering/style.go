package steering

import (
	"context"
	"errors"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/repo"
)

const styleInstructions = `A tool rewrites a developer's draft prompts for a coding agent. The developer voted these rewrites down and said why.

Write 1 to 3 style rules for future rewrites. Each is one short imperative sentence about how this developer likes a prompt written, such as "Keep the draft's length; add no headings." State only what the reasons show, and do not repeat a rule that stands.

` + dataNotice

// StyleRules returns how a person likes their prompts rewritten, oldest rule first.
func (s *Service) StyleRules(ctx context.Context, personID string) ([]string, error) {
	return s.ledger.StyleRules(ctx, personID)
}

// distillStyle makes one call for each full set of new reasons.
func (s *Service) distillStyle(ctx context.Context, personID string) error {
	for {
		rejected, err := s.ledger.Unstyled(ctx, personID, s.cfg.Steering.StyleEvery)
		if err != nil || len(rejected) < s.cfg.Steering.StyleEvery {
			return err
		}
		rules, err := s.askStyle(ctx, personID, rejected)
		if hopeless(err) {
			s.log.WarnContext(ctx, "distillation gave no style rules", "why", err)
		} else if err != nil {
			return err
		}
		var ids []string
		for _, r := range rejected {
			ids = append(ids, r.ID)
		}
		err = s.ledger.ChangeStyleRules(ctx, personID, ids, func(standing []string) []string {
			return domain.AddStyleRules(standing, rules, s.cfg.Steering.StyleRules)
		})
		if err != nil && !errors.Is(err, repo.ErrDistilled) {
			return err
		}
	}
}

func (s *Service) askStyle(ctx context.Context, personID string, rejected []domain.Rewrite) ([]string, error) {
	standing, err := s.StyleRules(ctx, personID)
	if err != nil {
		return nil, err
	}
	question := llm.Question{
		Caller: llm.Caller{PersonID: personID, Purpose: domain.ForStyle}, System: styleInstructions,
		Answer: llm.Tool{
			Name: "add_style_rules", Description: "Record the new style rules.",
			Parameters: llm.Object(llm.Required("rules", llm.Array("", llm.String("One imperative sentence.")))),
		},
	}
	answer, _, err := askFitting[struct{ Rules []draft }](ctx, s.model, question, func(b *brief) {
		for _, r := range rejected {
			b.group("rejected", func() {
				b.record("draft", r.Draft, s.cfg.Steering.ContextChars)
				b.record("rewrite", r.Improved, s.cfg.Steering.ContextChars)
				b.record("reason", r.Reason, domain.MaxReasonChars)
			})
		}
		b.list("style_rules", standing)
	})
	return s.styleRulesOf(answer.Rules), err
}

func (s *Service) styleRulesOf(drafts []draft) (rules []string) {
	for _, rule := range s.tidy(drafts) {
		rules = append(rules, domain.Shorten(rule.Text, s.rules.MaxWords, s.rules.MaxChars))
	}
	return rules
}
