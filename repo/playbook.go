package repo

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"github.com/tacit-memory/tacit/domain"
)

// ErrDistilled means that another run has already distilled the same reports or reasons.
var ErrDistilled = errors.New("another run has distilled these")

type directiveRow struct {
	bun.BaseModel `bun:"table:directives"`
	ID            string
	PersonID      string
	Home          string
	Position      int
	WorkspaceID   string
	State         domain.DirectiveState
	Verdict       domain.ProofVerdict
	Withdrawn     bool
	Body          string
}

type laneProof struct {
	PersonID string
	Lane     domain.Lane
	Proof    domain.Proof
}

// lockPerson makes all that changes one person's steering take turns.
func lockPerson(ctx context.Context, tx bun.Tx, personID string) error {
	return forUpdate(tx.NewSelect().Table("people").Column("id").Where("id = ?", personID)).Scan(ctx, &personID)
}

// Playbook returns a person's directives from every home, this ledger's own first, to show or inject.
func (l *Ledger) Playbook(ctx context.Context, personID string, rules domain.SteeringRules) (*domain.Playbook, error) {
	book, _, err := readPlaybook(ctx, l.db, personID, rules, true)
	return book, wrap("read directives", err)
}

// OwnPlaybook returns only the directives that this ledger governs.
func (l *Ledger) OwnPlaybook(ctx context.Context, personID string, rules domain.SteeringRules) (*domain.Playbook, error) {
	book, _, err := readPlaybook(ctx, l.db, personID, rules, false)
	return book, wrap("read directives", err)
}

// StandingPlaybook is Playbook without the retired and removed directives, which only grow in number, except those that were given.
func (l *Ledger) StandingPlaybook(ctx context.Context, personID string, rules domain.SteeringRules, given []domain.Given) (*domain.Playbook, error) {
	ids := []string{""}
	for _, g := range given {
		ids = append(ids, g.Subject)
	}
	book, _, err := readPlaybookWhere(ctx, l.db, personID, rules, bun.SafeQuery("? OR id IN (?)", standing(), bun.List(ids)))
	return book, wrap("read directives", err)
}

func standing() schema.QueryWithArgs {
	return bun.SafeQuery("state NOT IN (?, ?)", domain.DirectiveRetired, domain.DirectiveRemoved)
}

func readPlaybook(ctx context.Context, db bun.IDB, personID string, rules domain.SteeringRules, everyHome bool) (*domain.Playbook, []directiveRow, error) {
	return readPlaybookWhere(ctx, db, personID, rules, bun.SafeQuery("home = '' OR ?", everyHome))
}

func readPlaybookWhere(ctx context.Context, db bun.IDB, personID string, rules domain.SteeringRules, where schema.QueryWithArgs) (*domain.Playbook, []directiveRow, error) {
	var rows []directiveRow
	err := db.NewSelect().Model(&rows).Where("person_id = ? AND (?)", personID, where).Order("home", "position").Scan(ctx)
	if err != nil {
		return nil, nil, err
	}
	book := &domain.Playbook{PersonID: personID, Rules: rules, Lanes: map[domain.Lane]domain.Proof{}, Seen: map[string]time.Time{}}
	for _, row := range rows {
		var d domain.Directive
		if err := json.Unmarshal([]byte(row.Body), &d); err != nil {
			return nil, nil, err
		}
		book.Directives = append(book.Directives, &d)
	}
	var lanes []laneProof
	err = db.NewSelect().Model(&lanes).Where("person_id = ?", personID).Scan(ctx)
	for _, lane := range lanes {
		book.Lanes[lane.Lane] = lane.Proof
	}
	return book, rows, err
}

// PlaybookChange is one change to the directives that this ledger governs.
type PlaybookChange struct {
	PersonID string
	Rules    domain.SteeringRules
	// Apply may be nil. If it fails, nothing changes.
	Apply func(book *domain.Playbook, now time.Time) error
	// Grade counts turns and gives verdicts first.
	Grade bool
	// KeepSlots starts no trial.
	KeepSlots bool
	// Copies applies the change to the copies of a team's directives too.
	Copies bool
	// Distilled names the turns whose reports this change uses up. If one is used already, the error is ErrDistilled.
	Distilled []string
}

// ChangePlaybook applies a change, fills the slots that are free, and returns the result.
// Without Apply, that lacks the directives which had ended before.
func (l *Ledger) ChangePlaybook(ctx context.Context, change PlaybookChange) (book *domain.Playbook, err error) {
	err = l.write(ctx, "change directives", func(ctx context.Context, tx bun.Tx) error {
		book, err = l.changePlaybook(ctx, tx, change)
		if errors.Is(err, domain.ErrNotFound) && change.Apply != nil {
			book, err = l.changeCopies(ctx, tx, change)
		} else if err == nil && change.Copies {
			_, err = l.changeCopies(ctx, tx, change)
		}
		return err
	})
	// A refusal is a whole sentence for the user.
	if refusal, ok := errors.AsType[*domain.RefusalError](err); ok {
		return nil, refusal
	}
	return book, err
}

func (l *Ledger) changePlaybook(ctx context.Context, tx bun.Tx, change PlaybookChange) (*domain.Playbook, error) {
	if err := lockPerson(ctx, tx, change.PersonID); err != nil {
		return nil, err
	}
	if err := useReports(ctx, tx, change.Distilled); err != nil {
		return nil, err
	}
	// Grading follows every turn, and has no use for those that have ended.
	book, stored, err := readPlaybookWhere(ctx, tx, change.PersonID, change.Rules, bun.SafeQuery("home = '' AND (? OR ?)", standing(), change.Apply != nil))
	if err != nil {
		return nil, err
	}
	now, lanes := l.now(), maps.Clone(book.Lanes)
	if change.Grade {
		if err := grade(ctx, tx, book, now); err != nil {
			return nil, err
		}
	}
	if change.Apply != nil {
		known, err := workspaces(ctx, tx, change.PersonID, book.Workspaces())
		if err != nil {
			return nil, err
		}
		for _, w := range known {
			book.Seen[w.Key] = w.Seen
		}
		if err := change.Apply(book, now); err != nil {
			return nil, err
		}
	}
	if !change.KeepSlots {
		if err := fillSlots(ctx, tx, book, now); err != nil {
			return nil, err
		}
	}
	if err := saveLanes(ctx, tx, book, lanes); err != nil {
		return nil, err
	}
	return book, saveDirectives(ctx, tx, book.PersonID, "", book.Directives, stored)
}

// useUp runs an update that marks the unused rows among ids and returns them. If one was used already, the error is ErrDistilled.
func useUp(ctx context.Context, tx bun.Tx, update string, ids []string) error {
	for page := range slices.Chunk(ids, pageRows) {
		var used []string
		if err := tx.NewRaw(update, bun.List(page)).Scan(ctx, &used); err != nil {
			return err
		}
		if len(used) < len(page) {
			return ErrDistilled
		}
	}
	return nil
}

func useReports(ctx context.Context, tx bun.Tx, turnIDs []string) error {
	return useUp(ctx, tx, "UPDATE reports SET distilled = TRUE WHERE turn_id IN (?) AND NOT distilled RETURNING turn_id", turnIDs)
}

func saveLanes(ctx context.Context, tx bun.Tx, book *domain.Playbook, stored map[domain.Lane]domain.Proof) error {
	for lane, proof := range book.Lanes {
		if proof == stored[lane] {
			continue
		}
		row := laneProof{PersonID: book.PersonID, Lane: lane, Proof: proof}
		if err := exec(tx.NewInsert().Model(&row).On("CONFLICT (person_id, lane) DO UPDATE").Exec(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// saveDirectives makes one home's stored rows those of directives, and writes only what changed.
func saveDirectives(ctx context.Context, tx bun.Tx, personID, home string, directives []*domain.Directive, stored []directiveRow) error {
	before := map[string]directiveRow{}
	for _, row := range stored {
		before[row.ID] = row
	}
	position := -1
	for _, d := range directives {
		old := before[d.ID]
		position = max(position+1, old.Position) // which keeps its place among the rows that were not read
		body, err := json.Marshal(d)
		if err != nil {
			return err
		}
		row := directiveRow{
			ID: d.ID, PersonID: personID, Home: home, Position: position, WorkspaceID: d.WorkspaceID,
			State: d.Shown(), Verdict: d.Proof.Verdict, Withdrawn: d.Withdrawn(), Body: string(body),
		}
		if delete(before, d.ID); row == old {
			continue
		}
		if err := exec(tx.NewInsert().Model(&row).On("CONFLICT (id) DO UPDATE").Exec(ctx)); err != nil {
			return err
		}
		if row.Withdrawn && !old.Withdrawn && d.Proof.Running() {
			if err := closeProofTurns(ctx, tx, d.Proof.ID); err != nil {
				return err
			}
		}
	}
	if len(before) == 0 {
		return nil
	}
	return exec(tx.NewDelete().Table("directives").Where("id IN (?)", bun.List(slices.Collect(maps.Keys(before)))).Exec(ctx))
}

// mergeDirectives follows the merging of two projects.
func (l *Ledger) mergeDirectives(ctx context.Context, tx bun.Tx, from, into string) error {
	var people []string
	err := tx.NewSelect().Table("directives").Distinct().Column("person_id").
		Where("home = '' AND substr(workspace_id, 1, ?) = ?", len(from), from).Scan(ctx, &people)
	if err != nil {
		return err
	}
	for _, person := range people {
		_, err := l.changePlaybook(ctx, tx, PlaybookChange{PersonID: person, KeepSlots: true, Apply: func(book *domain.Playbook, _ time.Time) error {
			book.Merge(from, into)
			return nil
		}})
		if err != nil {
			return err
		}
		if err := l.makeDue(ctx, tx, domain.NewJob(domain.JobGrade, person, person, domain.QueueQuick)); err != nil {
			return err
		}
	}
	return nil
}
