package repo

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"github.com/tacit-memory/tacit/domain"
)

// reringAfter is how long a task is trusted to be in the queue before its job is rung again.
const reringAfter = 5 * time.Second

// MakeDue records that work is due, at each job's DueAt or else now.
func (l *Ledger) MakeDue(ctx context.Context, jobs ...domain.Job) error {
	if len(jobs) == 0 {
		return nil
	}
	return l.write(ctx, "make work due", func(ctx context.Context, tx bun.Tx) error {
		for _, job := range jobs {
			if err := l.makeDue(ctx, tx, job); err != nil {
				return err
			}
		}
		return nil
	})
}

// makeDue adds job, or brings it forward if it is there. One that is held keeps its delay:
// new lines in a transcript are no reason to call a failing model sooner. Live work that has yet to start never becomes history.
func (l *Ledger) makeDue(ctx context.Context, tx bun.Tx, job domain.Job) error {
	job.DueAt, job.Ticket = cmp.Or(job.DueAt, l.now()), rand.Int64()
	return exec(tx.NewInsert().Model(&job).On("CONFLICT (kind, subject) DO UPDATE").
		Set("again = TRUE, hurry = job.hurry OR EXCLUDED.hurry").
		Set("queue = CASE WHEN EXCLUDED.queue = ? AND (job.again OR job.leased_until < ?) THEN job.queue ELSE EXCLUDED.queue END", domain.QueueHistory, l.now()).
		Set("due_at = CASE WHEN job.reason = '' AND EXCLUDED.due_at < job.due_at THEN EXCLUDED.due_at ELSE job.due_at END").
		Exec(ctx))
}

// Ring returns the due jobs that need a task in the queue, for one person or, given none, for all.
// Only the first window jobs of each person's line in each queue count, so the queue stays
// short and one person's backlog cannot stand in front of another's work.
func (l *Ledger) Ring(ctx context.Context, personID string, window int) ([]domain.Job, error) {
	now := l.now()
	people := []string{personID}
	if personID == "" {
		err := l.db.NewRaw(`SELECT id FROM people
			WHERE EXISTS (SELECT 1 FROM jobs WHERE person_id = people.id AND due_at <= ?)`, now).Scan(ctx, &people)
		if err != nil {
			return nil, wrap("find due work", err)
		}
	}
	var jobs []domain.Job
	for _, person := range people {
		var line []domain.Job
		err := l.db.NewRaw(`SELECT * FROM (?) AS a WHERE ? UNION ALL SELECT * FROM (?) AS b WHERE ? UNION ALL SELECT * FROM (?) AS c WHERE ?`,
			l.line(person, domain.QueueQuick, now, window), unrung(now),
			l.line(person, domain.QueueLive, now, window), unrung(now),
			l.line(person, domain.QueueHistory, now, window), unrung(now)).Scan(ctx, &line)
		if err != nil {
			return nil, wrap("find due work", err)
		}
		jobs = append(jobs, line...)
	}
	// A statement each: one that locked several jobs could deadlock with a capture, which locks them in another order.
	for _, job := range jobs {
		err := l.jot(ctx, "ring job", func(ctx context.Context, db bun.IDB) error {
			return exec(updateJob(db, job).Set("rung_at = ?", now).Exec(ctx))
		})
		if err != nil {
			return nil, err
		}
	}
	return jobs, nil
}

func (l *Ledger) line(personID string, queue domain.Queue, now time.Time, window int) *bun.SelectQuery {
	return l.db.NewSelect().Table("jobs").Column("kind", "subject", "person_id", "queue", "ticket", "leased_until", "rung_at").
		Where("person_id = ? AND queue = ? AND due_at <= ?", personID, queue, now).
		Order("due_at", "subject").Limit(int64(window))
}

// unrung also matches a job that was rung before the clock was set back. Its task found it not yet due.
func unrung(now time.Time) schema.QueryWithArgs {
	return bun.SafeQuery("leased_until < ? AND rung_at NOT BETWEEN ? AND ?", now, now.Add(-reringAfter), now.Add(reringAfter))
}

// sameTicket matches a job only while it has the ticket that the caller saw.
func sameTicket(job domain.Job) schema.QueryWithArgs {
	return bun.SafeQuery("kind = ? AND subject = ? AND ticket = ?", job.Kind, job.Subject, job.Ticket)
}

func updateJob(db bun.IDB, job domain.Job) *bun.UpdateQuery {
	return db.NewUpdate().Table("jobs").Where("?", sameTicket(job))
}

// Claim leases a job to the caller. It reports false if the job is gone, not yet due or running elsewhere.
func (l *Ledger) Claim(ctx context.Context, key domain.JobKey, lease time.Duration) (domain.Job, bool, error) {
	var job domain.Job
	err := l.jot(ctx, "claim job", func(ctx context.Context, db bun.IDB) error {
		now := l.now()
		return db.NewUpdate().Table("jobs").
			Set("ticket = ?, leased_until = ?, again = FALSE", rand.Int64(), now.Add(lease)).
			Where("kind = ? AND subject = ? AND due_at <= ? AND leased_until < ?", key.Kind, key.Subject, now, now).
			Returning("*").Scan(ctx, &job)
	})
	if errors.Is(err, domain.ErrNotFound) {
		return job, false, nil
	}
	return job, err == nil, err
}

// Extend renews a claimed job's lease, or with no time gives it up. It reports false if the job was lost to another worker.
func (l *Ledger) Extend(ctx context.Context, job domain.Job, lease time.Duration) (kept bool, err error) {
	err = l.jot(ctx, "extend lease", func(ctx context.Context, db bun.IDB) error {
		kept, err = changed(updateJob(db, job).Set("leased_until = ?, rung_at = ?", l.now().Add(lease), time.Time{}).Exec(ctx))
		return err
	})
	return kept, err
}

// Finish records how a claimed job's run ended, and returns the job as it now stands.
// A job that has settled, or was lost to another worker, comes back without a reason.
func (l *Ledger) Finish(ctx context.Context, claimed domain.Job, result error) (domain.Job, error) {
	mine := sameTicket(claimed)
	job, settled := claimed.After(result, l.now())
	if settled { // the usual end takes one statement, unless something has happened to the job meanwhile
		err := l.jot(ctx, "finish job", func(ctx context.Context, db bun.IDB) (err error) {
			settled, err = changed(db.NewDelete().Table("jobs").Where("? AND NOT again AND hurry = ?", mine, claimed.Hurry).Exec(ctx))
			return err
		})
		if err != nil || settled {
			return job, err
		}
	}
	err := l.write(ctx, "finish job", func(ctx context.Context, tx bun.Tx) error {
		if err := forUpdate(tx.NewSelect().Model(&job).Where("?", mine)).Scan(ctx); err != nil {
			return err
		}
		// The user may have asked for haste after this run had decided to put the work off.
		job.Again = job.Again || job.Hurry && !claimed.Hurry
		if job, settled = job.After(result, l.now()); settled {
			return exec(tx.NewDelete().Table("jobs").Where("?", mine).Exec(ctx))
		}
		return exec(tx.NewUpdate().Model(&job).Where("?", mine).Exec(ctx))
	})
	if errors.Is(err, domain.ErrNotFound) {
		return claimed, nil
	}
	return job, err
}

// Hurry makes every job that is neither held nor waiting due now, and tells its handler to put nothing off.
func (l *Ledger) Hurry(ctx context.Context, personID string) error {
	return l.write(ctx, "hurry work", func(ctx context.Context, tx bun.Tx) error {
		now := l.now()
		return exec(tx.NewUpdate().Table("jobs").
			Set("hurry = TRUE, due_at = CASE WHEN due_at > ? THEN ? ELSE due_at END", now, now).
			Where("person_id = ? AND reason = '' AND NOT hurry", personID).Exec(ctx))
	})
}

// Wake makes every held and waiting job due now, because what it waited for may have changed.
// Jobs that wait for a model are left alone unless there is one.
func (l *Ledger) Wake(ctx context.Context, haveModel bool) error {
	return l.write(ctx, "wake work", func(ctx context.Context, tx bun.Tx) error {
		if err := leaveNote(ctx, tx, noteWake, domain.Self, ""); err != nil { // for the work that a team's pool holds
			return err
		}
		now := l.now()
		return exec(tx.NewUpdate().Table("jobs").Set("due_at = ?", now).
			Where("due_at > ? AND reason <> '' AND (? OR reason <> ?)", now, haveModel, domain.NoModel).Exec(ctx))
	})
}

// ForgetQueue notes that the queue and its workers are gone, so that no job waits out a lease or a lost task.
func (l *Ledger) ForgetQueue(ctx context.Context) error {
	return l.write(ctx, "forget queue", func(ctx context.Context, tx bun.Tx) error {
		never := time.Time{}
		return exec(tx.NewUpdate().Table("jobs").Set("leased_until = ?, rung_at = ?", never, never).
			Where("leased_until > ? OR rung_at > ?", never, never).Exec(ctx))
	})
}

// Backlog counts the unsettled jobs.
func (l *Ledger) Backlog(ctx context.Context) ([]domain.Backlog, error) { return l.BacklogOf(ctx, "") }

// BacklogOf counts one person's unsettled jobs or, given none, everyone's.
func (l *Ledger) BacklogOf(ctx context.Context, personID string) (backlog []domain.Backlog, err error) {
	err = l.db.NewRaw(`SELECT kind, queue, reason, COUNT(*) AS jobs,
			MIN(due_at) AS due_at, MIN(held_since) AS held_since, MAX(attempts) AS attempts
		FROM jobs WHERE ?0 = '' OR person_id = ?0 GROUP BY kind, queue, reason ORDER BY kind, queue, reason`, personID).Scan(ctx, &backlog)
	return backlog, wrap("count backlog", err)
}
