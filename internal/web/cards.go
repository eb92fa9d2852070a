package web

import (
	"context"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/repo"
)

// memoryView is what all of Memory's screens show.
type memoryView struct {
	Projects projects
	Inbox    repo.Inbox
}

func (s *Site) memoryView(ctx context.Context) (v memoryView, err error) {
	if v.Projects, err = s.Ledger.Projects(ctx); err == nil {
		v.Inbox, err = s.Ledger.Inbox(ctx)
	}
	return v, err
}

type cardsView struct {
	memoryView
	Buckets []domain.Bucket
	Cards   []memory.Match
	After   string
	// Filtered says that an empty list does not mean an empty ledger. Mistake is what is wrong with the filter.
	Filtered bool
	Mistake  string
}

func (s *Site) cards() screen {
	return screen{template: "cards", section: "memory", title: "Memory", load: shows(s.loadCards), actions: map[string]action{
		"remember": func(ctx context.Context, r request) (outcome, error) {
			project, err := s.Ledger.Project(ctx, r.field("project"))
			if err != nil {
				return outcome{}, err
			}
			filing, err := s.Memory.Remember(ctx, own(project.ID), "", r.field("words"), r.Form.Has("global"))
			return filed(filing), err
		},
	}}
}

func filed(filing domain.Filing) outcome {
	done := outcome{notice: "Remembered.", to: cardPath(filing.Card.ID)}
	if filing.Outcome != domain.Accepted {
		done.notice = "This was already known."
	}
	return done
}

func (s *Site) loadCards(ctx context.Context, r request) (v cardsView, err error) {
	v = cardsView{Buckets: domain.Buckets()}
	if v.memoryView, err = s.memoryView(ctx); err != nil {
		return v, err
	}
	filter, err := cardFilter(r)
	if err != nil {
		v.Mistake = s.explain(err)
		return v, nil
	}
	text := strings.TrimSpace(r.Query.Get("q"))
	v.Filtered = text != "" || filter != repo.CardFilter{} || r.Query.Has("after")
	if text != "" {
		v.Cards, err = s.search(ctx, text, filter, v.Projects)
		return v, err
	}
	cards, err := s.Ledger.BrowseCards(ctx, filter, r.Query.Get("after"), listRows+1)
	cards, v.After = firstPage(cards, func(c domain.Card) string { return c.ID })
	for _, card := range cards {
		v.Cards = append(v.Cards, memory.Match{Card: card})
	}
	return v, err
}

func cardFilter(r request) (f repo.CardFilter, err error) {
	f.ProjectID = r.Query.Get("project")
	if f.AsOf, err = memory.ParseAsOf(r.Query.Get("as_of")); err == nil && r.Query.Get("bucket") != "" {
		f.Bucket, err = domain.ParseBucket(r.Query.Get("bucket"))
	}
	return f, err
}

func (s *Site) search(ctx context.Context, text string, f repo.CardFilter, all projects) ([]memory.Match, error) {
	// An agent names a card by its id, so that is what people paste.
	if named, err := s.Ledger.Cards(ctx, text); err == nil && len(named) == 1 {
		return []memory.Match{{Card: named[0]}}, nil
	}
	chosen := slices.DeleteFunc(slices.Clone(all), func(p domain.Project) bool { return f.ProjectID != "" && p.ID != f.ProjectID })
	return s.Memory.SearchProjects(ctx, recall.Query{Text: text, Scope: own(""), Limit: listRows, Bucket: f.Bucket, AsOf: f.AsOf}, chosen)
}
