package steering

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
)

const maxNoteChars = 600

const enrichInstructions = `A developer's prompt is about to reach their coding agent. Write a note of at most three short sentences that goes beside it.

Say only what the directives, this developer's patterns and the latest turns add to this very prompt: what they probably mean, expect or want checked. Do not repeat or answer the prompt, invent no facts, give no commands or URLs of your own, and do not tell the agent to ask. If there is nothing to add, the note is empty.

` + dataNotice

// EnrichWait returns how long a prompt may wait for its note. It is zero if the prompt gets none.
func (s *Service) EnrichWait(prompt string) time.Duration {
	cfg := s.cfg.Enrichment
	if !cfg.Enabled || !s.cfg.Steering.Enabled {
		return 0
	}
	if n := utf8.RuneCountInString(strings.TrimSpace(prompt)); n < cfg.MinChars || n > cfg.MaxChars {
		return 0
	}
	return cfg.Timeout.Duration
}

// Enrich writes the note for a prompt, within EnrichWait. Its Note is empty if there is nothing to add.
// It reads only the directives that the conversation was given, so it reveals none that is held out.
func (s *Service) Enrich(ctx context.Context, c domain.Conversation, prompt string) (domain.Enrichment, error) {
	ctx, cancel := context.WithTimeout(ctx, s.EnrichWait(prompt))
	defer cancel()
	prompt = s.redactor.Text(prompt)
	section, _, sectionErr := s.current(ctx, c)
	if errors.Is(sectionErr, domain.ErrNotFound) {
		sectionErr = nil
	}
	patterns, patternsErr := s.Patterns(ctx, c.PersonID)
	turns, turnsErr := s.lastTurns(ctx, c.ID)
	if err := cmp.Or(sectionErr, patternsErr, turnsErr); err != nil {
		return domain.Enrichment{}, err
	}
	question := llm.Question{
		Caller: llm.Caller{PersonID: c.PersonID, Purpose: domain.ForEnriching, Subject: c.ID}, System: enrichInstructions,
		Answer: llm.Tool{
			Name: "add_note", Description: "Record the note for the agent.",
			Parameters: llm.Object(llm.Required("note", llm.String("Empty if there is nothing to add."))),
		},
	}
	answer, _, err := askFitting[struct{ Note string }](ctx, s.model, question, func(b *brief) {
		b.list("directives", section.Directives())
		b.patterns(patterns)
		for _, turn := range turns {
			b.exchange("latest_turn", turn, s.cfg.Steering.ContextChars)
		}
		b.record("new_prompt", prompt, s.cfg.Enrichment.MaxChars)
	})
	digested := domain.Cut(strings.TrimSpace(prompt), s.cfg.Digest.PromptChars)
	return domain.Enrichment{
		ID: domain.NewID("n", rand.Text()), ConversationID: c.ID, PromptID: domain.PromptID(digested), At: s.ledger.Now(),
		Note: domain.Visible(domain.Clip(domain.OneLine(s.redactor.Text(answer.Note)), maxNoteChars)),
	}, err
}

func (s *Service) lastTurns(ctx context.Context, conversationID string) ([]domain.MarkedTurn, error) {
	c, err := s.ledger.Conversation(ctx, conversationID)
	if errors.Is(err, domain.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return s.ledger.MarkedTurns(ctx, c.ID, c.Turns-s.cfg.Steering.LatestTurns+1, c.Turns)
}
