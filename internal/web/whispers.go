package web

import (
	"context"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

type whispersView struct {
	memoryView
	Lanes    []domain.Lane
	Whispers []domain.Whisper
	Cards    map[string]domain.Card
	After    string
}

func (s *Site) whispers() screen {
	return screen{template: "whispers", section: "memory", title: "Whispers", load: shows(s.loadWhispers)}
}

func (s *Site) loadWhispers(ctx context.Context, r request) (v whispersView, err error) {
	v = whispersView{Lanes: domain.Lanes(), Cards: map[string]domain.Card{}}
	filter := repo.WhisperFilter{Lane: domain.Lane(r.Query.Get("lane"))}
	if v.memoryView, err = s.memoryView(ctx); err != nil {
		return v, err
	}
	if v.Whispers, err = s.Ledger.BrowseWhispers(ctx, filter, r.Query.Get("after"), listRows+1); err != nil {
		return v, err
	}
	v.Whispers, v.After = firstPage(v.Whispers, func(w domain.Whisper) string { return w.ID })
	var ids []string
	for _, whisper := range v.Whispers {
		ids = append(ids, whisper.CardID)
	}
	cards, err := s.Ledger.Cards(ctx, ids...)
	for _, card := range cards {
		v.Cards[card.ID] = card
	}
	return v, err
}

// occasion says when a lane speaks.
func occasion(lane domain.Lane) string {
	switch lane {
	case domain.LaneFast:
		return "Matched the prompt"
	case domain.LaneQueued:
		return "Chosen by the observer"
	case domain.LaneFailure:
		return "Matched a tool's error"
	case domain.LaneStanding:
		return "Standing, at the start"
	default:
		return "All whispers together"
	}
}
