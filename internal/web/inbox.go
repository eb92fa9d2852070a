package web

import (
	"context"
	"slices"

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
	Intents []intentRow
	After   string
}

type intentRow struct {
	domain.Intent
	ProjectID string
}

func (s *Site) intents() screen {
	return screen{
		template: "intents", section: "memory", title: "Not kept", load: shows(s.loadIntents),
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

// loadIntents puts the deferred intents first: they wait for an answer, and the tab counts them.
func (s *Site) loadIntents(ctx context.Context, r request) (v intentsView, err error) {
	if v.memoryView, err = s.memoryView(ctx); err != nil {
		return v, err
	}
	all, err := s.Ledger.IntentsWithoutCard(ctx)
	if err != nil {
		return v, err
	}
	inState := map[domain.IntentState][]domain.Intent{}
	for _, intent := range all {
		inState[intent.State] = append(inState[intent.State], intent)
	}
	all = slices.Concat(inState[domain.IntentDeferred], inState[domain.IntentDeclined])
	// Once the last page has been answered, the first shows again.
	if next := 1 + slices.IndexFunc(all, func(i domain.Intent) bool { return i.ID == r.Query.Get("after") }); next < len(all) {
		all = all[next:]
	}
	all, v.After = firstPage(all, func(i domain.Intent) string { return i.ID })
	for _, intent := range all {
		conversation, err := s.Ledger.Conversation(ctx, intent.ConversationID)
		if err != nil {
			return v, err
		}
		v.Intents = append(v.Intents, intentRow{intent, conversation.ProjectID})
	}
	return v, nil
}
