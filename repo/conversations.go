package repo

import (
	"cmp"
	"context"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// Person returns one person.
func (l *Ledger) Person(ctx context.Context, id string) (person domain.Person, err error) {
	err = l.db.NewSelect().Model(&person).Where("id = ?", id).Scan(ctx)
	return person, wrap("person "+id, err)
}

// Conversation returns one conversation.
func (l *Ledger) Conversation(ctx context.Context, id string) (domain.Conversation, error) {
	found, err := oftenWhere[domain.Conversation](ctx, l, "id = $1", id)
	if len(found) == 0 {
		return domain.Conversation{}, wrap("conversation "+id, cmp.Or(err, domain.ErrNotFound))
	}
	return found[0], wrap("conversation "+id, err)
}

// ConversationNamed returns the conversation that has name as its id, or as its client's.
func (l *Ledger) ConversationNamed(ctx context.Context, name string) (c domain.Conversation, err error) {
	err = l.db.NewSelect().Model(&c).Where("id = ?0 OR session = ?0", name).Limit(1).Scan(ctx)
	return c, wrap("conversation "+name, err)
}

// TouchConversation records that a hook spoke for c, and when it was opened and compacted.
func (l *Ledger) TouchConversation(ctx context.Context, c domain.Conversation) error {
	return l.write(ctx, "touch conversation", func(ctx context.Context, tx bun.Tx) error {
		stored, err := l.lockConversation(ctx, tx, c)
		if err != nil {
			return err
		}
		return l.saveConversation(ctx, tx, stored)
	})
}

// lockConversation returns the stored conversation, which it creates from seen if need be,
// with what seen knows better. It is locked until the transaction ends.
func (l *Ledger) lockConversation(ctx context.Context, tx bun.Tx, seen domain.Conversation) (domain.Conversation, error) {
	if seen.StartedAt.IsZero() {
		seen.StartedAt = l.now()
	}
	if err := insertNew(ctx, tx, []domain.Conversation{seen}); err != nil {
		return seen, err
	}
	var c domain.Conversation
	if err := forUpdate(tx.NewSelect().Model(&c).Where("id = ?", seen.ID)).Scan(ctx); err != nil {
		return c, err
	}
	return c.Updated(seen), nil
}

func (l *Ledger) saveConversation(ctx context.Context, tx bun.Tx, c domain.Conversation) error {
	c.UpdatedAt = l.now()
	return exec(tx.NewUpdate().Model(&c).Where("id = ?", c.ID).Exec(ctx))
}
