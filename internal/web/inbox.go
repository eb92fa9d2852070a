package web

import (
	"context"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
)

type reviewView struct {
	memoryView
	Suggestions []memory.Suggestion
}

func (s *Site) review() screen {
	answer := func(state domain.ReviewState, notice string) action {
		return func(ctx context.Context, r request) (outcome, error) {
			_, err := s.Ledger.AnswerReview(ctx, r.field("id"), state)
			return outcome{notice: notice}, err
		}
	}
	return screen{
		template: "review", section: "memory", title: "Review",
		load: shows(func(ctx context.Context, _ request) (v reviewView, err error) {
			if v.memoryView, err = s.memoryView(ctx); err == nil {
				v.Suggestions, err = s.Memory.Suggestions(ctx, own(""), listRows)
			}
			return v, err
		}),
		actions: map[string]action{
			"accept":  answer(domain.ReviewAccepted, "Accepted."),
			"dismiss": answer(domain.ReviewDismissed, "Dismissed. It will not be suggested again."),
		},
	}
}

type intentsView struct {
	memoryView
	Intents []domain.Intent
}

func (s *Site) intents() screen {
	return screen{
		template: "intents", section: "memory", title: "Not kept",
		load: shows(func(ctx context.Context, _ request) (v intentsView, err error) {
			if v.memoryView, err = s.memoryView(ctx); err == nil {
				v.Intents, err = s.Ledger.IntentsWithoutCard(ctx)
			}
			return v, err
		}),
		actions: map[string]action{
			"keep": func(ctx context.Context, r request) (outcome, error) {
				filing, err := s.Memory.KeepIntent(ctx, r.field("id"))
				return filed(filing), err
			},
			"dismiss": func(ctx context.Context, r request) (outcome, error) {
				return outcome{notice: "Dismissed."}, s.Memory.DismissIntent(ctx, r.field("id"))
			},
		},
	}
}
