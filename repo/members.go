package repo

import (
	"context"
	"errors"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type member struct {
	PersonID, TokenHash string
	Removed             bool
	Seq                 int64
}

// AddMember gives a member, new or not, the token with this hash in place of any other.
func (l *Ledger) AddMember(ctx context.Context, name, tokenHash string) error {
	id := domain.MemberID(name)
	return l.changeRights(ctx, "add member", id, func(ctx context.Context, tx bun.Tx) error {
		return errors.Join(
			exec(tx.NewInsert().Model(&domain.Person{ID: id, Name: name}).On("CONFLICT (id) DO UPDATE").Set("name = EXCLUDED.name").Exec(ctx)),
			exec(tx.NewInsert().Model(&member{PersonID: id, TokenHash: tokenHash}).On("CONFLICT (person_id) DO UPDATE").Exec(ctx)),
		)
	})
}

// changeRights numbers a change to what a member may do, so that their laptops hear of it at once.
func (l *Ledger) changeRights(ctx context.Context, op, personID string, change func(context.Context, bun.Tx) error) error {
	return l.write(ctx, op, func(ctx context.Context, tx bun.Tx) error {
		seq, err := tick(ctx, tx, 1)
		if err != nil {
			return err
		}
		if err := change(ctx, tx); err != nil {
			return err
		}
		return tx.NewRaw("UPDATE members SET seq = ? WHERE person_id = ? RETURNING seq", seq, personID).Scan(ctx, &seq)
	})
}

// RemoveMember revokes a member's token and erases what was theirs alone. The team keeps its cards.
func (l *Ledger) RemoveMember(ctx context.Context, personID string) error {
	return l.changeRights(ctx, "remove member", personID, func(ctx context.Context, tx bun.Tx) error {
		var projects []string
		if err := tx.NewRaw("DELETE FROM memberships WHERE person_id = ? AND NOT barred RETURNING project_id", personID).Scan(ctx, &projects); err != nil {
			return err
		}
		for _, projectID := range projects {
			if err := erasePrivate(ctx, tx, domain.Scope{PersonID: personID, ProjectID: projectID}); err != nil {
				return err
			}
		}
		return execAll(ctx, tx, personID, "UPDATE members SET removed = TRUE WHERE person_id = ?0")
	})
}

// Bearer is the member whom a token stands for.
type Bearer struct {
	domain.Person
	Removed bool
	// InProject says that they are in the project asked about.
	InProject bool
}

// Bearer returns the member who holds the token with this hash, or domain.ErrUnknownToken or domain.ErrRemoved.
func (l *Ledger) Bearer(ctx context.Context, tokenHash, projectID string) (b Bearer, err error) {
	err = wrap("check token", l.db.NewRaw(`SELECT id, name, timezone, removed,
			EXISTS (SELECT 1 FROM memberships WHERE person_id = id AND project_id = ? AND NOT barred) AS in_project
		FROM members JOIN people ON id = person_id WHERE token_hash = ?`, projectID, tokenHash).Scan(ctx, &b))
	switch {
	case errors.Is(err, domain.ErrNotFound):
		return b, domain.ErrUnknownToken
	case b.Removed:
		return b, domain.ErrRemoved
	}
	return b, err
}

// SetTimezone sets the zone in which a person's days are counted.
func (l *Ledger) SetTimezone(ctx context.Context, personID, zone string) error {
	return l.write(ctx, "set time zone", func(ctx context.Context, tx bun.Tx) error {
		return exec(tx.NewUpdate().Table("people").Set("timezone = ?", zone).Where("id = ?", personID).Exec(ctx))
	})
}

// Member is a line of the team's roster.
type Member struct {
	domain.Person
	// Projects holds the key of each project that they are in.
	Projects []string `json:"projects"`
}

// Members returns the team's members, by name.
func (l *Ledger) Members(ctx context.Context) ([]Member, error) {
	var rows []struct {
		domain.Person
		Remote string
	}
	err := l.db.NewRaw(`SELECT p.*, COALESCE(projects.remote, '') AS remote FROM members AS m JOIN people AS p ON p.id = m.person_id AND NOT m.removed
		LEFT JOIN memberships AS s ON s.person_id = p.id AND NOT s.barred LEFT JOIN projects ON projects.id = s.project_id
		ORDER BY p.name, remote`).Scan(ctx, &rows)
	var members []Member
	for _, row := range rows {
		if len(members) == 0 || members[len(members)-1].ID != row.ID {
			members = append(members, Member{Person: row.Person, Projects: []string{}})
		}
		if last := &members[len(members)-1]; row.Remote != "" {
			last.Projects = append(last.Projects, row.Remote)
		}
	}
	return members, wrap("list members", err)
}
