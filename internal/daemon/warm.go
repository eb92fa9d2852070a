package daemon

import (
	"context"
	"time"

	"github.com/tacit-memory/tacit/internal/capture"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/home"
)

// warmPatience is how long a command waits for the embedding model to read cards. The daemon then goes on by itself.
const warmPatience = 5 * time.Second

// Warm has the embedding model read the cards of the projects in use. It ends a large import, so it tidies up.
func (c Control) Warm(None, *None) error {
	ctx, cancel := context.WithTimeout(c.d.ctx, warmPatience)
	defer cancel()
	defer returnMemory()
	return c.d.app.Warm(ctx)
}

// Warm returns when the daemon's embedding model, if it has one, is ready for the next prompt.
func (c Client) Warm(ctx context.Context) error { return c.call(ctx, "Warm", None{}, &None{}) }

// settingsStamp changes with the files that a run reads only once.
func settingsStamp(dir home.Dir) string {
	return capture.Stamp(dir.Config()) + " " + capture.Stamp(embed.File(dir.Model()))
}
