package repo

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Pause stops capture in a project or, given none, everywhere.
func (l *Ledger) Pause(ctx context.Context, projectID string) error {
	return l.write(ctx, "pause", func(ctx context.Context, tx bun.Tx) error {
		paused, err := tx.NewSelect().Table("pauses").Where("subject = ? AND ended_at = ?", projectID, time.Time{}).Exists(ctx)
		if err != nil || paused {
			return err
		}
		return insertNew(ctx, tx, []domain.Pause{{Subject: projectID, StartedAt: l.now()}})
	})
}

// Resume ends the pauses of the given projects; the empty id stands for the pause of everything.
func (l *Ledger) Resume(ctx context.Context, projectIDs ...string) error {
	return l.write(ctx, "resume", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Table("pauses").Set("ended_at = ?", l.now()).
			Where("subject IN (?) AND ended_at = ?", bun.List(projectIDs), time.Time{}).Exec(ctx))
	})
}

// OpenPauses returns the pauses that last.
func (l *Ledger) OpenPauses(ctx context.Context) (pauses []domain.Pause, err error) {
	err = l.db.NewSelect().Model(&pauses).Where("ended_at = ?", time.Time{}).Order("subject").Scan(ctx)
	return pauses, wrap("list pauses", err)
}

// hidePast keeps all that a project or conversation has said until now from ever being read.
func (l *Ledger) hidePast(ctx context.Context, tx bun.Tx, subject string) error {
	return exec(tx.NewInsert().Model(&domain.Pause{Subject: subject, EndedAt: l.now()}).On("CONFLICT (subject, started_at) DO UPDATE").Exec(ctx))
}

// mergePauses lets a pause that lasts go on in the merged project. One that has ended is
// left with the folders of its project, so that it hides nothing of the other's past.
func mergePauses(ctx context.Context, tx bun.Tx, from, into string) error {
	const copyTo = "INSERT INTO pauses (subject, started_at, ended_at) SELECT "
	return errors.Join(
		exec(tx.NewRaw(copyTo+"?, started_at, ended_at FROM pauses WHERE subject = ? AND ended_at = ? ON CONFLICT DO NOTHING", into, from, time.Time{}).Exec(ctx)),
		exec(tx.NewRaw(copyTo+`key || ?2, started_at, ended_at FROM pauses, project_keys
			WHERE subject = ?0 AND project_id = ?0 AND ended_at > ?1 ON CONFLICT DO NOTHING`, from, time.Time{}, string(filepath.Separator)).Exec(ctx)),
		execAll(ctx, tx, from, "DELETE FROM pauses WHERE subject = ?0"),
	)
}

// Paused reports whether capture is paused for a conversation now.
func (l *Ledger) Paused(ctx context.Context, c domain.Conversation) (bool, error) {
	pauses, err := pausesOf(ctx, l.db, c)
	return pauses.Hide(l.now(), l.now(), true), wrap("list pauses", err)
}

// pausesOf finds a conversation's pauses. Outside a repository each folder is a project, so there the
// pauses of the folders above count too, but not their forgetting, which has no start.
func pausesOf(ctx context.Context, db bun.IDB, c domain.Conversation) (pauses domain.Pauses, err error) {
	const separator = string(filepath.Separator)
	err = db.NewSelect().Model(&pauses).Where(`subject IN ('', ?0, ?1) OR subject IN (SELECT project_id FROM conversations WHERE id = ?1)
		OR subject = substr(?2, 1, length(subject))
		OR started_at > ?4 AND subject IN (SELECT project_id FROM project_keys WHERE birth = '' AND key || ?3 = substr(?2, 1, length(key) + 1))
			AND NOT EXISTS (SELECT 1 FROM project_keys WHERE project_id = ?0 AND birth <> '')`,
		c.ProjectID, c.ID, folderKey(c.Folder)+separator, separator, time.Time{}).Scan(ctx)
	return pauses, err
}

// withoutPaused takes out of a capture what happened in a pause, and the rest of that turn, which is apt
// to repeat it. All that is marked as seen, since its time alone would not keep it out of a later reading.
func withoutPaused(ctx context.Context, tx bun.Tx, capture Capture) (Capture, error) {
	c := capture.Conversation
	pauses, err := pausesOf(ctx, tx, c)
	var resumed []time.Time
	if len(pauses) > 0 {
		err = tx.NewRaw("SELECT live_since FROM conversations WHERE id = ?", c.ID).Scan(ctx, &resumed)
	}
	if err != nil {
		return capture, err
	}
	// A conversation that is resumed in a pause brings its past along.
	hide := func(from, to time.Time) bool {
		return pauses.Hide(from, to, !c.History && !slices.ContainsFunc(resumed, from.Before))
	}
	barred, err := barredTurns(ctx, tx, capture)
	if err != nil {
		return capture, err
	}
	turnStarts, err := turnStartsFor(ctx, tx, capture, pauses)
	if err != nil {
		return capture, err
	}
	var hidden []seenEvent
	bar := func(turnID string) {
		if turnID != "" && !barred[turnID] {
			hidden = append(hidden, seenEvent{seenHash(c.PersonID, turnID)})
		}
		barred[turnID] = true // a subagent, which has no turn, stays out to its end too
	}
	for _, d := range capture.Digests {
		if hide(d.StartedAt, d.StartedAt) { // its prompt may have left no event
			bar(d.ID)
		}
	}
	var lastTurn string
	capture.Events = slices.DeleteFunc(slices.Clone(capture.Events), func(e domain.Event) bool {
		outlasts := e.TurnID == "" && pauses.MayOutlast(e.At, turnStarts)
		if lastTurn = e.TurnID; !barred[e.TurnID] && !hide(e.At, e.At) && !outlasts {
			return false
		}
		hidden = append(hidden, seenEvent{seenHash(c.PersonID, e.ID)})
		bar(e.TurnID)
		return true
	})
	var digests []domain.Digest
	for _, d := range capture.Digests {
		if !barred[d.ID] && !hide(d.StartedAt, d.EndedAt) {
			digests = append(digests, d)
		} else if bar(d.ID); len(digests) > 0 && digests[len(digests)-1].Reply == d.Prompt {
			before := &digests[len(digests)-1] // its reply is the hidden prompt
			before.Reply, before.Correction = "", ""
		}
	}
	// A long turn's digest comes in a later capture than that of the turn before it.
	if barred[lastTurn] && len(digests) > 0 && digests[len(digests)-1].ID == capture.Digests[len(capture.Digests)-1].ID {
		before := &digests[len(digests)-1]
		before.Reply, before.Correction = "", ""
	}
	capture.Digests = digests
	return capture, insertNew(ctx, tx, hidden)
}

// turnStartsFor returns when the stored turns of a capture's conversation began, if domain.Pauses.MayOutlast needs them.
func turnStartsFor(ctx context.Context, tx bun.Tx, capture Capture, pauses domain.Pauses) (starts []time.Time, err error) {
	if slices.ContainsFunc(capture.Events, func(e domain.Event) bool { return e.TurnID == "" && pauses.MayOutlast(e.At, nil) }) {
		err = tx.NewRaw("SELECT started_at FROM turns WHERE conversation_id = ?", capture.Conversation.ID).Scan(ctx, &starts)
	}
	return starts, err
}

// barredTurns returns, by id, those turns of a capture that were hidden or forgotten before.
func barredTurns(ctx context.Context, tx bun.Tx, capture Capture) (map[string]bool, error) {
	var ids []string
	for _, e := range capture.Events {
		ids = append(ids, e.TurnID)
	}
	for _, d := range capture.Digests {
		ids = append(ids, d.ID)
	}
	byHash, barred := map[int64]string{}, map[string]bool{}
	for _, id := range slices.Compact(ids) {
		if id != "" {
			byHash[seenHash(capture.Conversation.PersonID, id)] = id
		}
	}
	if len(byHash) == 0 {
		return barred, nil
	}
	var seen []int64
	err := tx.NewRaw("SELECT hash FROM seen_events WHERE hash IN (?)", bun.List(slices.Collect(maps.Keys(byHash)))).Scan(ctx, &seen)
	for _, hash := range seen {
		barred[byHash[hash]] = true
	}
	return barred, err
}
