package repo

import (
	"context"
	"time"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type sectionRow struct {
	bun.BaseModel              `bun:"table:sections"`
	ConversationID, Unit, Text string
}

type givenRow struct {
	bun.BaseModel `bun:"table:given,alias:given"`
	domain.Given
	ConversationID, Unit string
	Position, AfterTurn  int
	UntilTurn            *int
	At                   time.Time
}

// Section returns the steering that a conversation has been given.
func (l *Ledger) Section(ctx context.Context, conversationID string) (domain.Section, error) {
	var row sectionRow
	if err := l.db.NewSelect().Model(&row).Where("conversation_id = ?", conversationID).Scan(ctx); err != nil {
		return domain.Section{}, wrap("read section", err)
	}
	var given []givenRow
	err := l.db.NewSelect().Model(&given).Where("conversation_id = ?", conversationID).Order("position").Scan(ctx)
	section := domain.Section{Unit: row.Unit, Text: row.Text}
	for _, g := range given {
		section.Given = append(section.Given, g.Given)
	}
	return section, wrap("read section", err)
}

// SaveSection records that a conversation was given s when it stood as c. Only its turns since then count
// toward what is new in s, and none since then toward what s withdraws, however late this is written.
func (l *Ledger) SaveSection(ctx context.Context, c domain.Conversation, s domain.Section) error {
	return l.write(ctx, "save section", func(ctx context.Context, tx bun.Tx) error {
		row := sectionRow{ConversationID: c.ID, Unit: s.Unit, Text: s.Text}
		if err := exec(tx.NewInsert().Model(&row).On("CONFLICT (conversation_id) DO UPDATE").Exec(ctx)); err != nil || len(s.Given) == 0 {
			return err
		}
		var turns int
		err := tx.NewRaw("SELECT COALESCE(MAX(number), 0) FROM turns AS t WHERE conversation_id = ? AND number <= ? AND "+isFinished, c.ID, c.Turns).Scan(ctx, &turns)
		if err != nil {
			return err
		}
		given := make([]givenRow, len(s.Given))
		for i, g := range s.Given {
			given[i] = givenRow{Given: g, ConversationID: c.ID, Unit: s.Unit, Position: i, AfterTurn: turns, At: l.now()}
			if g.Withdrawn {
				given[i].UntilTurn = &turns
			}
		}
		const newTrial = "EXCLUDED.trial_id <> given.trial_id"
		q := tx.NewInsert().Model(&given).On("CONFLICT (conversation_id, subject) DO UPDATE").
			Set("after_turn = CASE WHEN " + newTrial + " THEN EXCLUDED.after_turn ELSE given.after_turn END").
			Set("until_turn = CASE WHEN " + newTrial + " THEN NULL ELSE COALESCE(given.until_turn, EXCLUDED.until_turn) END")
		for _, column := range []string{"position", "version", "text", "trial_id", "proof_id", "held_out", "withdrawn"} {
			q.Set("?0 = EXCLUDED.?0", bun.Ident(column))
		}
		return exec(q.Exec(ctx))
	})
}

// SectionNews is all that a prompt must know of its conversation's steering.
type SectionNews struct {
	// Stale says that the user has withdrawn a directive that the conversation still follows.
	Stale bool
	// HeldOut lists the whisper lanes that the conversation goes without.
	HeldOut []domain.Lane
}

// SectionNews is one indexed read, since it is on the prompt's path.
func (l *Ledger) SectionNews(ctx context.Context, conversationID string) (SectionNews, error) {
	var subjects []domain.Lane
	err := l.often(ctx, &subjects, `SELECT subject FROM given WHERE conversation_id = $1 AND NOT withdrawn AND CASE WHEN held_out THEN version = 0
		ELSE (SELECT withdrawn FROM directives WHERE id = subject) END`, conversationID)
	var news SectionNews
	for _, subject := range subjects {
		if subject.Provable() {
			news.HeldOut = append(news.HeldOut, subject)
		} else {
			news.Stale = true
		}
	}
	return news, wrap("read section", err)
}

// LatestSteered returns the id of the conversation that was last active in c's workspace and client, c aside, and has a section.
func (l *Ledger) LatestSteered(ctx context.Context, c domain.Conversation) (id string, err error) {
	err = startedIn(l.db, c.PersonID, c.Workspace).Column("id").
		Where("client = ? AND id <> ? AND EXISTS (SELECT 1 FROM sections WHERE conversation_id = id)", c.Client, c.ID).
		Order("updated_at DESC").Limit(1).Scan(ctx, &id)
	return id, wrap("find conversation", err)
}
