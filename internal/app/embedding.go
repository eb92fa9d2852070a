package app

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/recall"
)

// loadEmbedding returns the model that `tacit model pull` stored, or nil. Recall works without one.
func (a *App) loadEmbedding() *embed.Model {
	if a.Home == "" {
		return nil
	}
	model, err := embed.Load(a.Home.Model())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.Log.Error("cards are matched by words alone", "error", err)
	}
	return model
}

func (a *App) newIndex() *recall.Index {
	return recall.NewIndex(recall.WithModel(a.embedding(), a.Config.Memory.CloseReadingCards))
}

// Warm does ahead of time what a prompt would otherwise wait for.
func (a *App) Warm(ctx context.Context) error {
	a.embedding()
	a.Library.Warm(ctx)
	return nil
}
