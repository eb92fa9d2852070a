package web

import (
	"context"
	"fmt"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/repo"
)

type conversationsView struct {
	Projects      projects
	Conversations []conversationRow
	After         string
	Learning      learning
	LearnTurns    int
}

type conversationRow struct {
	domain.Conversation
	repo.Glance
}

func (s *Site) conversations() screen {
	return screen{template: "conversations", section: "conversations", title: "Conversations", load: shows(s.loadConversations), actions: map[string]action{
		"learn": s.learn,
	}}
}

func (s *Site) loadConversations(ctx context.Context, r request) (v conversationsView, err error) {
	const glancedTurns = 20
	v = conversationsView{Learning: s.learner.state(), LearnTurns: s.Config.Steering.LearnTurns}
	if v.Projects, err = s.Ledger.Projects(ctx); err != nil {
		return v, err
	}
	found, err := s.Ledger.BrowseConversations(ctx, own(r.Query.Get("project")), r.Query.Get("after"), listRows+1)
	if err != nil {
		return v, err
	}
	found, v.After = firstPage(found, func(c domain.Conversation) string { return c.ID })
	for _, c := range found {
		glance, err := s.Ledger.Glance(ctx, c.ID, glancedTurns)
		if err != nil {
			return v, err
		}
		v.Conversations = append(v.Conversations, conversationRow{c, glance})
	}
	return v, nil
}

// mood names how a turn went.
func mood(s domain.Score) string {
	if corrected, _ := s.Marks.Corrected(); corrected {
		return "corrected"
	} else if s.Messy {
		return "messy"
	}
	return "clean"
}

// Summary says in words what the strip of its latest turns shows.
func (c conversationRow) Summary() string {
	tally := domain.Count(c.Latest)
	return fmt.Sprintf("Of the latest %s, %d corrected and %d messy", report.Count(tally.Turns, "turn"), tally.Corrected, tally.Messy)
}
