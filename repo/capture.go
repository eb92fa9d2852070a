package repo

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"reflect"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// ErrPositionMoved means that another reader of the same transcript got there first.
var ErrPositionMoved = errors.New("the read position has moved")

// Capture is a redacted stretch of a conversation on its way into the ledger.
type Capture struct {
	Conversation domain.Conversation
	Events       []domain.Event
	Digests      []domain.Digest
	// Verbatim turns intents into cards at once, because there is no model to do it better.
	Verbatim bool

	transcriptID string
}

// CaptureChunk stores a capture and moves its transcript from the position in t to that of chunk.
func (l *Ledger) CaptureChunk(ctx context.Context, t domain.Transcript, chunk domain.Chunk, capture Capture) error {
	capture.transcriptID = t.ID
	return l.write(ctx, "capture", func(ctx context.Context, tx bun.Tx) error {
		moved, err := changed(tx.NewUpdate().Table("transcripts").
			Set("position = ?, conversation_id = ?", chunk.Position, capture.Conversation.ID).
			Set("records = records + ?, unreadable = unreadable + ?", chunk.Records, chunk.Unreadable).
			Where("id = ? AND position = ?", t.ID, t.Position).Exec(ctx))
		if err != nil || !moved {
			return cmp.Or(err, ErrPositionMoved)
		}
		return l.capture(ctx, tx, capture)
	})
}

// capture stores what is new in a capture, and makes the work that follows from it due.
func (l *Ledger) capture(ctx context.Context, tx bun.Tx, capture Capture) error {
	capture, err := withoutPaused(ctx, tx, capture)
	if err != nil || len(capture.Events)+len(capture.Digests) == 0 {
		return err
	}
	c, err := l.lockConversation(ctx, tx, capture.Conversation)
	if err != nil {
		return err
	}
	events, err := addEvents(ctx, tx, &c, capture.Events)
	if err != nil {
		return err
	}
	pooled, err := leave(ctx, tx, note{Kind: noteTalk, Subject: c.ID, ProjectID: c.ProjectID})
	if err != nil {
		return err
	}
	if err := l.addIntents(ctx, tx, c, events, capture.Verbatim && !pooled); err != nil {
		return err
	}
	turnsChanged, err := putTurns(ctx, tx, &c, capture.Digests, !capture.Conversation.History)
	if err != nil {
		return err
	}
	if err := l.saveConversation(ctx, tx, c); err != nil {
		return err
	}
	// A turn that ends without a new event still ends the observer's wait for it.
	if !pooled && (len(events) > 0 || turnsChanged && c.Observed < c.Records) {
		if err := l.makeDue(ctx, tx, domain.NewJob(domain.JobObserve, c.ID, c.PersonID, c.Queue())); err != nil {
			return err
		}
	}
	if !turnsChanged {
		return nil
	}
	grade := domain.NewJob(domain.JobGrade, c.PersonID, c.PersonID, domain.QueueQuick)
	if c.History { // behind the transcripts still to be read, so that one run serves them all
		grade.Queue = domain.QueueHistory
	}
	return l.makeDue(ctx, tx, grade)
}

type seenEvent struct{ Hash int64 }

func seenHash(personID, eventID string) int64 {
	sum := sha256.Sum256([]byte(personID + "\x00" + eventID))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// addEvents numbers and stores the events that were never seen before, and returns them.
func addEvents(ctx context.Context, tx bun.Tx, c *domain.Conversation, events []domain.Event) ([]domain.Event, error) {
	var added []domain.Event
	for page := range slices.Chunk(events, pageRows) {
		seen := make([]seenEvent, len(page))
		for i, e := range page {
			seen[i].Hash = seenHash(c.PersonID, e.ID)
		}
		var inserted []int64
		if err := tx.NewInsert().Model(&seen).On("CONFLICT DO NOTHING").Returning("hash").Scan(ctx, &inserted); err != nil {
			return nil, err
		}
		fresh := make(map[int64]bool, len(inserted))
		for _, hash := range inserted {
			fresh[hash] = true
		}
		for i, e := range page {
			if !fresh[seen[i].Hash] {
				continue
			}
			delete(fresh, seen[i].Hash)
			if len(added) == 0 || added[len(added)-1].Line != e.Line {
				c.Records++
			}
			c.Events++
			e.ConversationID, e.Seq, e.Record = c.ID, c.Events, c.Records
			added = append(added, e)
		}
	}
	return added, insertNew(ctx, tx, added)
}

func (l *Ledger) addIntents(ctx context.Context, tx bun.Tx, c domain.Conversation, events []domain.Event, verbatim bool) error {
	var intents []domain.Intent
	for _, e := range events {
		for _, intent := range domain.Intents(e) {
			intent.PersonID, intent.ConversationID, intent.CreatedAt = c.PersonID, c.ID, l.now()
			if verbatim && intent.Question() {
				intent.State, intent.Reason = domain.IntentDeclined, "it is a question, and states nothing to remember"
			} else if verbatim {
				card := domain.Verbatim(e.Quote(intent.Text), false)
				card.ID, card.PersonID, card.ProjectID, card.Branch = domain.NewID("c", intent.ID), c.PersonID, c.ProjectID, e.Branch
				filing, err := l.addCard(ctx, tx, card)
				intent.State, intent.CardID = domain.IntentAnswered, filing.Card.ID
				if rejection, ok := errors.AsType[*domain.RejectionError](err); ok {
					intent.State, intent.Reason = domain.IntentDeclined, rejection.Advice
				} else if err != nil {
					return err
				}
			}
			intents = append(intents, intent)
		}
	}
	return insertNew(ctx, tx, intents)
}

// putTurns adds new turns and brings open ones up to date. It reports whether any changed.
func putTurns(ctx context.Context, tx bun.Tx, c *domain.Conversation, digests []domain.Digest, hooked bool) (bool, error) {
	anyChanged := false
	for page := range slices.Chunk(digests, pageRows) {
		stored, err := turnsByID(ctx, tx, page)
		if err != nil {
			return false, err
		}
		if err := insertNew(ctx, tx, forksOf(*c, stored)); err != nil {
			return false, err
		}
		var dirty []domain.Turn
		for _, digest := range page {
			turn, known := stored[digest.ID]
			if turn.Erased { // its counts still grow
				digest.TurnText = domain.TurnText{}
			}
			if !known {
				c.Turns++
				turn = domain.Turn{PersonID: c.PersonID, ConversationID: c.ID, Number: c.Turns, Live: hooked && !digest.StartedAt.Before(c.LiveSince)}
			} else if !supplants(digest, turn, *c) {
				continue
			}
			turn.Digest, turn.Examined = digest, false
			stored[digest.ID] = turn
			dirty = append(slices.DeleteFunc(dirty, func(t domain.Turn) bool { return t.ID == digest.ID }), turn)
		}
		if len(dirty) == 0 {
			continue
		}
		anyChanged = true
		if err := exec(tx.NewInsert().Model(&dirty).On("CONFLICT (id) DO UPDATE").Exec(ctx)); err != nil {
			return false, err
		}
	}
	return anyChanged, nil
}

type fork struct{ ConversationID, OtherID string }

// forksOf names the other conversations under which turns that c holds are stored.
func forksOf(c domain.Conversation, stored map[string]domain.Turn) []fork {
	var forks []fork
	for _, turn := range stored {
		if f := (fork{c.ID, turn.ConversationID}); f.OtherID != c.ID && !slices.Contains(forks, f) {
			forks = append(forks, f)
		}
	}
	return forks
}

func turnsByID(ctx context.Context, tx bun.Tx, digests []domain.Digest) (map[string]domain.Turn, error) {
	ids := make([]string, len(digests))
	for i, digest := range digests {
		ids[i] = digest.ID
	}
	var turns []domain.Turn
	err := tx.NewSelect().Model(&turns).Where("id IN (?)", bun.List(ids)).Scan(ctx)
	byID := make(map[string]domain.Turn, len(turns))
	for _, turn := range turns {
		byID[turn.ID] = turn
	}
	return byID, err
}

// supplants reports whether digest, read in c, is a later state of the stored turn.
// A fork's copy of a turn, or a shorter copy of its file, is not.
func supplants(digest domain.Digest, stored domain.Turn, c domain.Conversation) bool {
	if stored.ConversationID != c.ID || stored.Followed || digest.ModelSteps < stored.ModelSteps {
		return false
	}
	// The databases round times, and no turn changes in its times alone.
	before := stored.Digest
	digest.StartedAt, digest.EndedAt, before.StartedAt, before.EndedAt = time.Time{}, time.Time{}, time.Time{}, time.Time{}
	return !reflect.DeepEqual(digest, before)
}
