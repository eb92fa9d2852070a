package repo

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

type citation struct {
	CardID, EventID, ConversationID string
}

// AddCard files a new card: fresh, as more evidence on its twin, or as the next version of the
// card that it names in Supersedes. The card's id is the write's key, so a replay changes nothing.
// A card that breaks a rule gets a *domain.RejectionError.
func (l *Ledger) AddCard(ctx context.Context, card domain.Card) (filing domain.Filing, err error) {
	err = l.write(ctx, "add card", func(ctx context.Context, tx bun.Tx) error {
		filing, err = l.addCard(ctx, tx, card)
		return err
	})
	return filing, err
}

func (l *Ledger) addCard(ctx context.Context, tx bun.Tx, card domain.Card) (domain.Filing, error) {
	card = card.Recorded(l.now().Local())
	if err := card.Validate(); err != nil {
		return domain.Filing{}, err
	}
	if err := lockCards(ctx, tx); err != nil {
		return domain.Filing{}, err
	}
	if stored, err := cardByID(ctx, tx, card.ID); !errors.Is(err, sql.ErrNoRows) {
		return domain.Filing{Outcome: domain.Duplicate, Card: stored}, err
	}
	if forgotten, err := tx.NewSelect().Table("tombstones").Where("id = ?", card.ID).Exists(ctx); err != nil || forgotten {
		return domain.Filing{Outcome: domain.Duplicate, Card: domain.Card{ID: card.ID}}, err
	}
	if card.Supersedes != "" {
		return l.supersede(ctx, tx, card)
	}
	var namesakes []domain.Card
	err := tx.NewSelect().Model(&namesakes).Where("topic = ? AND superseded_by = ''", card.Topic()).Order("seq").Scan(ctx)
	if err != nil {
		return domain.Filing{}, err
	}
	for _, twin := range namesakes {
		if card.Scope().Sees(twin) && card.Twin(twin) {
			return addEvidence(ctx, tx, twin, card)
		}
	}
	return domain.Filing{Outcome: domain.Accepted, Card: card}, saveCards(ctx, tx, card)
}

func (l *Ledger) supersede(ctx context.Context, tx bun.Tx, card domain.Card) (domain.Filing, error) {
	old, err := visibleCard(ctx, tx, card.Scope(), card.Supersedes, domain.SupersedeUnknownCard)
	if err != nil {
		return domain.Filing{}, err
	}
	if err := domain.CheckReplace(old, card); err != nil {
		return domain.Filing{}, err
	}
	beside := func(review domain.Review) (domain.Filing, error) { // both stand until someone has looked
		card.Supersedes = ""
		return domain.Filing{Outcome: domain.Accepted, Card: card}, errors.Join(saveCards(ctx, tx, card), l.suggest(ctx, tx, review))
	}
	switch {
	case old.PersonID != card.PersonID:
		return beside(domain.Contest(card.Scope(), old, card))
	case old.Global && !card.Global: // only the user carries one project's words into all the others
		return beside(domain.NewReview(card.Scope(), domain.Supersedes, []string{card.ID, old.ID}, "It would apply in every project."))
	case card.SaidBefore(old):
		versions, err := history(ctx, tx, old.ID)
		if err != nil {
			return domain.Filing{}, err
		}
		card, versions = domain.Splice(versions, old, card)
		return domain.Filing{Outcome: domain.Accepted, Card: card}, saveCards(ctx, tx, append(versions, card)...)
	}
	old, card = domain.Replace(old, card)
	return domain.Filing{Outcome: domain.Superseded, Card: card}, saveCards(ctx, tx, old, card)
}

// reinforce adds quotes to a card that scope can see.
func reinforce(ctx context.Context, tx bun.Tx, scope domain.Scope, id string, quotes []domain.Quote) (domain.Filing, error) {
	if err := lockCards(ctx, tx); err != nil {
		return domain.Filing{}, err
	}
	card, err := visibleCard(ctx, tx, scope, id, domain.ReinforceUnknownCard)
	if err != nil {
		return domain.Filing{}, err
	}
	return addEvidence(ctx, tx, card, domain.Card{Quotes: quotes})
}

// addEvidence gives card the quotes of said, and its reach if that is wider.
func addEvidence(ctx context.Context, tx bun.Tx, card, said domain.Card) (domain.Filing, error) {
	if said.Origin == domain.ByAgent { // an agent that repeats a whisper is no new evidence
		return domain.Filing{Outcome: domain.Duplicate, Card: card}, nil
	}
	filing, err := card.Reinforce(said.Quotes)
	if err == nil && said.Global && !card.Global {
		filing = domain.Filing{Outcome: domain.Reinforced, Card: filing.Card.Everywhere()}
	}
	if err != nil || filing.Outcome == domain.Duplicate {
		return filing, err
	}
	return filing, saveCards(ctx, tx, filing.Card)
}

// visibleCard rejects with unknown a card that is missing or outside scope, without telling which.
func visibleCard(ctx context.Context, tx bun.Tx, scope domain.Scope, id string, unknown domain.Code) (domain.Card, error) {
	card, err := cardByID(ctx, tx, id)
	if errors.Is(err, sql.ErrNoRows) || err == nil && !scope.Sees(card) {
		return card, domain.Reject(unknown, "there is no card %q", id)
	}
	return card, err
}

// PutCards stores cards and links exactly as given, all or none. An id that was forgotten lives again.
func (l *Ledger) PutCards(ctx context.Context, cards []domain.Card, links []domain.Link) error {
	return l.write(ctx, "store cards", func(ctx context.Context, tx bun.Tx) error {
		if err := errors.Join(saveCards(ctx, tx, cards...), noteRevivals(ctx, tx)); err != nil {
			return err
		}
		err := exec(tx.NewRaw("DELETE FROM tombstones WHERE EXISTS (SELECT 1 FROM cards WHERE cards.id = tombstones.id)").Exec(ctx))
		if err != nil {
			return err
		}
		return insertNew(ctx, tx, links)
	})
}

// saveCards is the one way in which a card is inserted or changed, so that each change gets its number.
func saveCards(ctx context.Context, tx bun.Tx, cards ...domain.Card) error {
	for page := range slices.Chunk(cards, pageRows) {
		last, err := tick(ctx, tx, len(page))
		if err != nil {
			return err
		}
		rows := make([]cardRow, len(page))
		var citations []citation
		for i, card := range page {
			rows[i] = cardRow{Card: card, Seq: last - int64(len(page)-1-i), Topic: card.Topic()}
			for _, q := range card.Quotes {
				if q.EventID != "" {
					citations = append(citations, citation{card.ID, q.EventID, q.ConversationID})
				}
			}
		}
		if err := exec(tx.NewInsert().Model(&rows).On("CONFLICT (id) DO UPDATE").Exec(ctx)); err != nil {
			return err
		}
		if err := insertNew(ctx, tx, citations); err != nil {
			return err
		}
	}
	return noteCards(ctx, tx, noteCard, cards)
}
