package repo

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/uptrace/bun"

	"github.com/tacit-memory/tacit/domain"
)

// intake merges one member's cards into the team's. A laptop's copy may be stale, so it can only add:
// new cards, the member's own quotes, links, and replacements of the member's own cards.
type intake struct {
	*Ledger
	tx    bun.Tx
	scope domain.Scope

	// cards holds the team's cards that the upload names, as they will be saved; stones those that are forgotten.
	cards  map[string]domain.Card
	stones map[string]tombstone
	// topics holds the topic of each offered card, by the id that the laptop gave it.
	topics map[string]string
	// touched lists the cards to save. An unchanged one is among them, so that the feed corrects the laptop.
	touched map[string]bool
}

func renamedID(scope domain.Scope, id string) string { return domain.NewID("c", scope.Qualify(id)) }

// receiveCards returns the ids of the offered cards that had to be given others.
func (l *Ledger) receiveCards(ctx context.Context, tx bun.Tx, scope domain.Scope, up domain.Upload) (renamed []string, err error) {
	in := &intake{Ledger: l, tx: tx, scope: scope, cards: map[string]domain.Card{}, stones: map[string]tombstone{}, topics: map[string]string{}, touched: map[string]bool{}}
	if err := in.load(ctx, up); err != nil {
		return nil, err
	}
	offers := make([]domain.SharedCard, len(up.Cards))
	for i, offer := range up.Cards {
		offers[i] = in.resolved(offer)
		if offers[i].ID != offer.ID {
			renamed, in.touched[offer.ID] = append(renamed, offer.ID), true
		}
	}
	for i := range up.Reviews {
		for j, id := range up.Reviews[i].Cards {
			up.Reviews[i].Cards[j] = in.resolve(id)
		}
	}
	if err := in.take(ctx, offers); err != nil {
		return nil, err
	}
	// Reviews come before replacements, since accepting one is how a member replaces a teammate's card.
	for _, review := range up.Reviews {
		if err := in.review(ctx, review); err != nil {
			return nil, err
		}
	}
	for _, offer := range offers {
		if err := errors.Join(in.replace(ctx, offer.Supersedes, offer.ID), in.replace(ctx, offer.ID, offer.SupersededBy)); err != nil {
			return nil, err
		}
	}
	return renamed, nil
}

func (in *intake) load(ctx context.Context, up domain.Upload) error {
	var ids []string
	name := func(more ...string) {
		for _, id := range more {
			if id != "" {
				ids = append(ids, id, renamedID(in.scope, id))
			}
		}
	}
	for _, offer := range up.Cards {
		in.topics[offer.ID] = offer.Topic()
		name(offer.ID, offer.Supersedes, offer.SupersededBy)
		for _, link := range offer.Links {
			name(link.OtherID)
		}
	}
	for _, review := range up.Reviews {
		name(review.Cards...)
	}
	for page := range slices.Chunk(ids, pageRows) {
		var cards []domain.Card
		var stones []tombstone
		err := errors.Join(
			in.tx.NewSelect().Model(&cards).Where("id IN (?)", bun.List(page)).Scan(ctx),
			in.tx.NewSelect().Model(&stones).Where("id IN (?)", bun.List(page)).Scan(ctx),
		)
		if err != nil {
			return err
		}
		for _, card := range cards {
			in.cards[card.ID] = card
		}
		for _, stone := range stones {
			in.stones[stone.ID] = stone
		}
	}
	return nil
}

// resolve returns the team's id for a laptop's. An imported card keeps the id in its file, so that
// may be the id of a different card here, or of one that the member may not see.
func (in *intake) resolve(id string) string {
	other := renamedID(in.scope, id)
	topic, offered := in.topics[id]
	card, stored := in.cards[id]
	stone, forgotten := in.stones[id]
	switch {
	case stored && in.scope.Sees(card) && offered && topic == card.Topic():
		return id
	case id == "":
		return ""
	case in.cards[other].ID != "" || in.stones[other].ID != "" || len(id) > domain.MaxIDBytes,
		stored && (!in.scope.Sees(card) || offered),
		forgotten && (stone.ProjectID != in.scope.ProjectID || offered && topic != stone.Topic):
		return other
	}
	return id
}

func (in *intake) resolved(offer domain.SharedCard) domain.SharedCard {
	offer.ID, offer.Supersedes, offer.SupersededBy = in.resolve(offer.ID), in.resolve(offer.Supersedes), in.resolve(offer.SupersededBy)
	for i, link := range offer.Links {
		offer.Links[i].OtherID = in.resolve(link.OtherID)
	}
	return offer
}

func (in *intake) sees(id string) bool {
	card, stored := in.cards[id]
	return stored && in.scope.Sees(card)
}

func (in *intake) put(cards ...domain.Card) {
	for _, card := range cards {
		in.cards[card.ID], in.touched[card.ID] = card, true
	}
}

// take stores the offers' cards, quotes and links.
func (in *intake) take(ctx context.Context, offers []domain.SharedCard) error {
	if len(offers) == 0 {
		return nil
	}
	var namesakes []domain.Card
	var forgotten domain.Pauses
	err := errors.Join(
		in.tx.NewSelect().Model(&namesakes).Order("seq").Where("topic IN (?) AND project_id = ? AND person_id <> ? AND superseded_by = '' AND NOT "+personal,
			bun.List(slices.Collect(maps.Values(in.topics))), in.scope.ProjectID, in.scope.PersonID).Scan(ctx),
		in.tx.NewSelect().Model(&forgotten).Where("subject LIKE ?", in.scope.Qualify("%")).Scan(ctx),
	)
	if err != nil {
		return err
	}
	for _, offer := range offers {
		in.merge(offer.Card, namesakes, forgotten)
	}
	var cards []domain.Card
	for _, id := range slices.Sorted(maps.Keys(in.touched)) {
		if in.sees(id) {
			cards = append(cards, in.cards[id])
		}
	}
	var links []domain.Link
	for _, offer := range offers {
		links = append(links, domain.BothWays(offer.ID, slices.DeleteFunc(offer.Links, func(link domain.Link) bool {
			return !in.sees(offer.ID) || !in.sees(link.OtherID) || link.Relation != domain.RelatesTo && link.Relation != domain.Contradicts
		}))...)
	}
	return errors.Join(saveCards(ctx, in.tx, cards...), insertNew(ctx, in.tx, links))
}

func (in *intake) merge(offer domain.Card, namesakes []domain.Card, forgotten domain.Pauses) {
	stored, known := in.cards[offer.ID]
	if !known && len(offer.Own().Quotes) == 0 {
		offer = offer.Vouched()
	}
	card := in.scope.Offered(offer)
	card.Quotes = slices.DeleteFunc(card.Quotes, func(q domain.Quote) bool {
		return !q.Typed() && slices.ContainsFunc(forgotten, func(p domain.Pause) bool { return p.Subject == q.ConversationID && q.At.Before(p.EndedAt) })
	})
	switch {
	case known && in.scope.Sees(stored):
		// Each is compared with all that the card has, under the lock on cards. The earlier ones have come before.
		if filing, err := stored.Reinforce(card.Quotes[max(0, len(card.Quotes)-domain.MaxUploadItems):]); err == nil {
			stored = filing.Card
		}
		if card.Global && stored.Bucket.Personal() {
			stored = stored.Everywhere()
		}
		in.put(stored)
	case known || in.stones[card.ID].ID != "" || card.ID == "" || card.Validate() != nil:
	default:
		card.Title = domain.Clip(card.Title, domain.MaxTitleChars)
		if i := slices.IndexFunc(namesakes, card.Twin); i >= 0 && card.Active() && card.Supersedes == "" {
			twin, loaded := in.cards[namesakes[i].ID]
			if !loaded {
				twin = namesakes[i]
			}
			card, twin = domain.Fold(card, twin)
			in.put(twin)
		}
		in.put(card)
	}
}

// review stores a suggestion, and the member's answer if it has none yet.
func (in *intake) review(ctx context.Context, offered domain.Review) error {
	if !offered.WellFormed() || slices.ContainsFunc(offered.Cards, func(id string) bool { return in.stones[id].ID != "" || in.cards[id].ID != "" && !in.sees(id) }) {
		return nil
	}
	review := domain.NewReview(in.scope, offered.Relation, offered.Cards, offered.Reason)
	if err := in.suggest(ctx, in.tx, review); err != nil {
		return err
	}
	err := in.tx.NewSelect().Model(&review).Where("id = ? AND project_id = ? AND state = ?", review.ID, in.scope.ProjectID, domain.ReviewPending).Scan(ctx)
	if errors.Is(err, sql.ErrNoRows) || err == nil && offered.State != domain.ReviewAccepted && offered.State != domain.ReviewDismissed {
		return nil
	} else if err != nil {
		return err
	}
	// A review of cards that stay on the laptop has had its effect there.
	if offered.State == domain.ReviewAccepted && !slices.ContainsFunc(review.Cards, func(id string) bool { return !in.sees(id) }) {
		err := in.accept(ctx, in.tx, review)
		if _, stale := errors.AsType[*domain.RejectionError](err); stale {
			return nil // it stays pending, and comes back to the member
		} else if err != nil {
			return err
		}
	}
	review.State = offered.State
	return saveAnswer(ctx, in.tx, review)
}

// replace makes next the version after old if old is the member's own and still active. Otherwise
// both stand, and a review asks whether next should replace what the team has now.
func (in *intake) replace(ctx context.Context, oldID, nextID string) error {
	if !in.sees(oldID) || !in.sees(nextID) || in.cards[oldID].SupersededBy == nextID {
		return nil
	}
	old, standing, err := versionAndLatest(ctx, in.tx, oldID)
	if err != nil {
		return err
	}
	next, latest, err := versionAndLatest(ctx, in.tx, nextID)
	switch {
	case err != nil || standing.ID == latest.ID || old.Bucket != next.Bucket || !in.scope.Sees(standing) || !in.scope.Sees(latest):
		return err
	case old.Active() && old.PersonID == in.scope.PersonID:
		old, next = domain.Replace(old, next)
		return saveCards(ctx, in.tx, old, next)
	case next.Supersedes == old.ID:
		next.Supersedes, next.Version = "", 1
	}
	return errors.Join(saveCards(ctx, in.tx, next), in.suggest(ctx, in.tx, domain.Contest(in.scope, standing, latest)))
}

// versionAndLatest returns a card and the version that now stands for it.
func versionAndLatest(ctx context.Context, tx bun.Tx, id string) (card, latest domain.Card, err error) {
	versions, err := history(ctx, tx, id)
	if err != nil {
		return card, latest, err
	}
	card = versions[slices.Index(domain.CardIDs(versions), id)]
	if i := slices.IndexFunc(versions, domain.Card.Active); i >= 0 {
		return card, versions[i], nil
	}
	return card, card, nil
}
