package web

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
)

type conversationView struct {
	domain.Conversation
	Projects projects
	Shown    []steering.Turn
	// Earlier and Later are turns on the pages before and after, or zero.
	Earlier, Later int
}

func (s *Site) conversation() screen {
	yes, no := true, false
	return screen{template: "conversation", section: "conversations", title: "Conversation", load: shows(s.loadConversation), actions: map[string]action{
		"analyze":     s.analyze,
		"corrected":   s.mark(&yes, "Marked as corrected."),
		"uncorrected": s.mark(&no, "Marked as not corrected."),
		"unmark":      s.mark(nil, "Your mark is taken back."),
		"forget":      s.forgetConversation,
	}}
}

func (s *Site) loadConversation(ctx context.Context, r request) (v conversationView, err error) {
	if v.Conversation, err = s.Ledger.Conversation(ctx, r.ID); err != nil {
		return v, err
	}
	if v.Projects, err = s.Ledger.Projects(ctx); err != nil {
		return v, err
	}
	// The page ends at the turn asked for, and otherwise at the latest, since old turns lose their text.
	asked, _ := strconv.Atoi(r.Query.Get("turn"))
	last := min(max(cmp.Or(asked, v.Turns), listRows), v.Turns)
	v.Earlier = max(last-listRows, 0)
	if last < v.Turns {
		v.Later = last + listRows
	}
	turns, err := s.Ledger.MarkedTurns(ctx, r.ID, v.Earlier+1, last)
	if err != nil {
		return v, err
	}
	v.Shown, err = s.Steering.Annotate(ctx, turns)
	return v, err
}

func (s *Site) analyze(ctx context.Context, r request) (outcome, error) {
	_, err := s.Steering.Analyze(ctx, domain.Self, r.field("id"))
	done := outcome{notice: "Analysed.", anchor: "turn-" + r.field("number")}
	if errors.Is(err, steering.ErrContinuation) {
		done.notice, err = "That prompt is a continuation: it asks nothing new, so there is nothing to analyse.", nil
	}
	return done, err
}

func (s *Site) mark(corrected *bool, notice string) action {
	return func(ctx context.Context, r request) (outcome, error) {
		return outcome{notice: notice, anchor: "turn-" + r.field("number")}, s.Steering.Mark(ctx, domain.Self, r.field("id"), corrected)
	}
}

func (s *Site) forgetConversation(ctx context.Context, r request) (outcome, error) {
	return s.forget(ctx, own(""), r.ID, "/conversations")
}
