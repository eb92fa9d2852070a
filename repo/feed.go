package repo

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/uptrace/bun"
	"github.com/uptrace/bun/schema"

	"github.com/tacit-memory/tacit/domain"
)

// Changes are numbered under one lock that is held until they commit. So once a number is visible,
// every lower one is too, and a follower that reads up to a head it has seen skips nothing.

const feedBytes = 4 << 20

// seenBy is domain.Scope.Sees for the cards of the scope's own project.
func seenBy(scope domain.Scope) schema.QueryWithArgs {
	return bun.SafeQuery("project_id = ? AND (person_id = ? OR NOT "+personal+")", scope.ProjectID, scope.PersonID)
}

// Heads returns the latest change to each of a member's projects, and a change no later than those.
func (l *Ledger) Heads(ctx context.Context, personID string) (heads domain.Heads, asOf int64, err error) {
	if asOf, err = l.LastChange(ctx); err != nil {
		return nil, 0, err
	}
	heads, err = l.heads(ctx, personID)
	return heads, asOf, wrap("read heads", err)
}

func (l *Ledger) heads(ctx context.Context, personID string) (domain.Heads, error) {
	var rows []struct {
		ProjectID                 string
		Cards, Forgotten, Skipped int64
	}
	err := l.db.NewRaw(`SELECT project_id, COALESCE((SELECT MAX(seq) FROM cards WHERE project_id = m.project_id), 0) AS cards,
			COALESCE((SELECT MAX(seq) FROM tombstones WHERE project_id = m.project_id), 0) AS forgotten,
			COALESCE((SELECT MAX(before_seq) FROM skipped_changes), 0) AS skipped
		FROM memberships AS m WHERE person_id = ? AND NOT barred`, personID).Scan(ctx, &rows)
	heads := domain.Heads{}
	for _, row := range rows {
		heads[row.ProjectID] = max(row.Cards, row.Forgotten, row.Skipped) // after a skip each laptop asks, and so hears of a restore
	}
	return heads, err
}

// ChangedSubjects returns the ids of the projects and members with a change numbered above after.
func (l *Ledger) ChangedSubjects(ctx context.Context, after int64) (ids []string, err error) {
	err = l.db.NewRaw(`SELECT project_id FROM cards WHERE seq > ?0 UNION SELECT project_id FROM tombstones WHERE seq > ?0
		UNION SELECT person_id FROM members WHERE seq > ?0`, after).Scan(ctx, &ids)
	return ids, wrap("list changes", err)
}

// Feed returns the next page of a project's changes after a number, as one member may see them.
func (l *Ledger) Feed(ctx context.Context, scope domain.Scope, after int64) (feed domain.Feed, err error) {
	if feed.Seq, err = l.LastChange(ctx); err != nil {
		return feed, err
	}
	if feed.Restored, err = l.skipped(ctx, after); err != nil {
		return feed, wrap("read feed", err)
	}
	if feed.Restored = feed.Restored || after > feed.Seq; feed.Restored {
		after = 0
	}
	var rows []cardRow
	var stones []tombstone
	err = errors.Join(
		l.db.NewSelect().Model(&rows).Where("? AND seq > ? AND seq <= ?", seenBy(scope), after, feed.Seq).Order("seq").Limit(pageRows).Scan(ctx),
		l.db.NewSelect().Model(&stones).Where("project_id = ? AND seq > ? AND seq <= ?", scope.ProjectID, after, feed.Seq).Order("seq").Limit(pageRows).Scan(ctx),
	)
	if err != nil {
		return feed, wrap("read feed", err)
	}
	stopAt := func(seq int64) { feed.Seq, feed.More = min(feed.Seq, seq), true }
	if len(stones) == pageRows {
		stopAt(stones[pageRows-1].Seq)
	}
	var cards []domain.Card
	size := 0
	for i, row := range rows {
		if row.Seq > feed.Seq {
			break
		}
		cards = append(cards, row.Card)
		text, _ := json.Marshal(row.Card)
		if size += len(text); size > feedBytes || i == pageRows-1 {
			stopAt(row.Seq)
		}
	}
	for _, stone := range stones {
		if stone.Seq <= feed.Seq {
			feed.Forgotten = append(feed.Forgotten, stone.ID)
		}
	}
	if feed.Cards, err = l.copiesFor(ctx, scope, cards); err == nil && !feed.More {
		feed.Reviews, err = l.reviewsFor(ctx, scope)
	}
	return feed, wrap("read feed", err)
}

func (l *Ledger) copiesFor(ctx context.Context, scope domain.Scope, cards []domain.Card) ([]domain.SharedCard, error) {
	if len(cards) == 0 {
		return nil, nil
	}
	names := map[string]string{}
	var speakers []string
	for _, card := range cards {
		for _, q := range card.Quotes {
			if id, _ := domain.Unqualify(q.ConversationID); names[id] == "" {
				names[id], speakers = domain.Teammate, append(speakers, id)
			}
		}
	}
	var people []domain.Person
	var links []domain.Link
	err := errors.Join(
		l.db.NewSelect().Model(&people).Where("id IN (?) AND name <> ''", bun.List(speakers)).Scan(ctx),
		l.db.NewSelect().Model(&links).Order("other_id", "relation").
			Where("card_id IN (?) AND EXISTS (SELECT 1 FROM cards WHERE id = other_id AND ?)", bun.List(domain.CardIDs(cards)), seenBy(scope)).Scan(ctx),
	)
	for _, person := range people {
		names[person.ID] = person.Name
	}
	linksOf := map[string][]domain.Link{}
	for _, link := range links {
		linksOf[link.CardID] = append(linksOf[link.CardID], link)
	}
	copies := make([]domain.SharedCard, len(cards))
	for i, card := range cards {
		copies[i] = scope.Copy(card, names)
		copies[i].Links = linksOf[card.ID]
	}
	return copies, err
}

// reviewsFor returns a member's own pending reviews, and others' of cards that the whole project sees.
// A reason was written from its owner's conversation, so it goes to them alone.
func (l *Ledger) reviewsFor(ctx context.Context, scope domain.Scope) ([]domain.Review, error) {
	reviews, err := l.PendingReviews(ctx, scope.ProjectID)
	if err != nil {
		return nil, err
	}
	var named, common []string
	for i, review := range reviews {
		if review.PersonID != scope.PersonID {
			named, reviews[i].Reason = append(named, review.Cards...), ""
		}
	}
	if len(named) > 0 {
		err = l.db.NewRaw("SELECT id FROM cards WHERE id IN (?) AND project_id = ? AND NOT "+personal, bun.List(named), scope.ProjectID).Scan(ctx, &common)
	}
	slices.Sort(common)
	return slices.DeleteFunc(reviews, func(review domain.Review) bool {
		return review.PersonID != scope.PersonID && slices.ContainsFunc(review.Cards, func(id string) bool {
			_, found := slices.BinarySearch(common, id)
			return !found
		})
	}), err
}
