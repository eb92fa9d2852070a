package observer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/llm"
)

// maxCalls bounds the work that one reply can cause.
const maxCalls = 64

// turn is the model's work on one batch.
type turn struct {
	*Observer
	batch     batch
	attempt   domain.Attempt
	catalogue *catalogue
	request   llm.Request

	proposals int
	// opened counts the tokens of the events opened for the current reply.
	opened int
	// closed holds the intents answered or declined in this turn.
	closed map[string]bool
	// seen holds the cards that the model has been shown, and surfaced those of its whisper searches.
	seen      map[string]bool
	surfaced  map[string]domain.Card
	whispered bool
	// matched holds the cards from before this attempt that a proposal has been taken to repeat.
	matched map[string]bool
	// owed says that the model has been told something that it may want to act on.
	owed bool
}

// mistakeError is a tool call that did nothing. It goes back to the model and holds no batch.
type mistakeError struct{ advice string }

func (e *mistakeError) Error() string { return e.advice }

func mistake(format string, args ...any) error { return &mistakeError{fmt.Sprintf(format, args...)} }

func (o *Observer) newTurn(b batch, attempt domain.Attempt) *turn {
	demand := domain.Background
	if b.conversation.History {
		demand = domain.OldHistory
	}
	return &turn{
		Observer: o, batch: b, attempt: attempt, catalogue: newCatalogue(b),
		request: llm.Request{
			Caller: llm.Caller{PersonID: b.conversation.PersonID, Purpose: domain.ForObserving, Demand: demand, Subject: b.ID},
			System: instructions, Tools: o.tools(),
		},
		closed: map[string]bool{}, seen: map[string]bool{}, surfaced: map[string]domain.Card{}, matched: map[string]bool{},
	}
}

// run returns nil if the turn completed.
func (t *turn) run(ctx context.Context) error {
	related, err := t.related(ctx)
	if err != nil {
		return err
	}
	// Under half of what the fixed part leaves is spent on detail, at some three characters a token.
	room := (t.Model.Room() - t.request.Tokens()) * 3 / 2
	view := t.catalogue.fit(min(t.Config.DetailChars, room))
	t.request.Prompt = t.prompt(related, view)
	err = t.converse(ctx)

	tooLarge := errors.Is(err, llm.ErrTooLarge)
	if t.batch.Records() > 1 || !tooLarge && !errors.Is(err, llm.ErrRefused) {
		return err
	}
	// One record cannot be split. Before it is blamed, it is tried without what Tacit and the model put around it.
	if tooLarge {
		view = clipped()
	}
	alone := t.batch
	alone.Before = nil
	t.catalogue = newCatalogue(alone)
	if prompt := t.prompt(nil, view); prompt != t.request.Prompt || len(t.request.Rounds) > 0 {
		t.request.Prompt, t.request.Rounds = prompt, nil
		return t.converse(ctx)
	}
	return err
}

func (t *turn) converse(ctx context.Context) error {
	for t.attempt.Rounds < t.Config.Rounds {
		reply, err := t.Model.Complete(ctx, t.request)
		if err != nil {
			return err
		}
		t.attempt.Rounds++
		if len(reply.Calls) == 0 && !t.garbled(reply) {
			return nil
		}
		round, err := t.answer(ctx, reply)
		if err != nil {
			return err
		}
		// Once anything is owed the model works step by step, and says itself when it is done.
		if !t.owed {
			return nil
		}
		t.request.Rounds = append(t.request.Rounds, round)
	}
	t.attempt.Looped = true
	return nil
}

// garbled reports whether a first reply tried to propose in text that cannot be read as a call.
func (t *turn) garbled(reply llm.Reply) bool {
	named := strings.Contains(reply.Text, proposePrefix) || strings.Contains(reply.Text, "evidence_id")
	return len(t.request.Rounds) == 0 && named && strings.ContainsAny(reply.Text, "{(<:")
}

// answer runs the calls of a reply. Only a failure to store what the batch owns is an error.
func (t *turn) answer(ctx context.Context, reply llm.Reply) (llm.Round, error) {
	round := llm.Round{Reply: reply}
	t.opened = 0
	if len(reply.Calls) == 0 {
		t.attempt.BadCalls++
		t.owed, round.Note = true, "Nothing was recorded: that is no valid tool call. Call a propose_ tool, with JSON arguments."
		record := t.newProposal()
		record.Outcome, record.Code = domain.Rejected, domain.BadFieldValue
		return round, t.Ledger.RecordProposal(ctx, record)
	}
	for i, call := range reply.Calls {
		result, err := "", mistake("a reply may make %d calls; make this one again", maxCalls)
		if i < maxCalls {
			result, err = t.dispatch(ctx, call)
		}
		rejection, rejected := errors.AsType[*domain.RejectionError](err)
		if rejected {
			err = rejection // without the name of the write that met it
		}
		if _, mistaken := errors.AsType[*mistakeError](err); rejected || mistaken {
			t.attempt.BadCalls++
			t.owed, result = true, "rejected: "+domain.Clip(err.Error(), 400)
		} else if err != nil {
			return round, err
		}
		round.Results = append(round.Results, result)
	}
	if reminder := t.reminder(); reminder != "" {
		t.owed = true
		round.Results[len(round.Results)-1] += "\n" + reminder
	}
	return round, nil
}

func (t *turn) dispatch(ctx context.Context, call llm.Call) (string, error) {
	if bucket, ok := strings.CutPrefix(call.Name, proposePrefix); ok {
		return t.propose(ctx, domain.Bucket(bucket), call.Arguments)
	}
	switch call.Name {
	case "reinforce":
		return t.reinforce(ctx, call.Arguments)
	case "search":
		return withArguments(ctx, call, t.search)
	case "open_event":
		return withArguments(ctx, call, t.open)
	case "suggest_link":
		return withArguments(ctx, call, t.suggestLink)
	case "decline_intent":
		return withArguments(ctx, call, t.decline)
	case "deliver_whisper":
		return withArguments(ctx, call, t.deliverWhisper)
	case "mark_corrections":
		return withArguments(ctx, call, t.markCorrections)
	}
	return "", mistake("there is no tool %q", call.Name)
}
