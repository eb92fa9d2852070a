package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/home"
)

// embeddingState says whether the embedding model is in use.
type embeddingState struct {
	Model     string `json:"model"`
	Installed bool   `json:"installed"`
	Path      string `json:"path,omitempty"`
}

func (c *cli) modelCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "model",
		Short: "Show, pull or remove the embedding model, which finds cards by meaning",
		Long: "Without the embedding model, a card is found by its words. With it, an English prompt also finds a card\n" +
			"that says the same in other words. It runs on this machine, and is apart from the model that writes cards.",
		Example: "  tacit model\n  tacit model pull",
		Args:    takes(0, 0),
		RunE:    c.inHome(func(_ context.Context, dir home.Dir, _ []string) error { return c.showEmbedding(dir) }),
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "pull [FOLDER]",
		Short: "Download the embedding model, or take it from a folder",
		Long: "Downloads " + embed.Name + " (91 MB) from Hugging Face, or from HF_ENDPOINT,\n" +
			"and checks its SHA-256. FOLDER holds that model's model.safetensors and vocab.txt, or is the\n" +
			"model folder of another TACIT_HOME.",
		Example: "  tacit model pull\n  tacit model pull ~/Downloads/all-MiniLM-L6-v2",
		Args:    takes(0, 1),
		RunE:    c.inHome(c.pullEmbedding),
	}, &cobra.Command{
		Use:     "remove",
		Short:   "Delete the embedding model",
		Example: "  tacit model remove",
		Args:    takes(0, 0),
		RunE: c.inHome(func(ctx context.Context, dir home.Dir, _ []string) error {
			if err := os.Remove(embed.File(dir.Model())); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			return c.embeddingChanged(ctx, dir)
		}),
	})
	return cmd
}

func (c *cli) showEmbedding(dir home.Dir) error {
	state := embeddingState{Model: embed.Name}
	if _, err := embed.Load(dir.Model()); errors.Is(err, fs.ErrNotExist) {
		return c.emit(state, "Cards are found by their words. `tacit model pull` lets Tacit find them by meaning too.")
	} else if err != nil {
		return err
	}
	state.Installed, state.Path = true, dir.Model()
	return c.emit(state, "Cards are found by their words and by meaning, with %s in %s.", state.Model, state.Path)
}

func (c *cli) pullEmbedding(ctx context.Context, dir home.Dir, folder []string) error {
	err := dir.Create()
	if err != nil {
		return err
	}
	progress := func(step string, total int64) func(int) {
		bar := c.progress(step, int(total))
		return func(done int) { _ = bar.Add(done) }
	}
	if len(folder) > 0 {
		err = embed.Copy(ctx, folder[0], dir.Model(), progress)
	} else if _, missing := embed.Load(dir.Model()); missing != nil {
		err = embed.Download(ctx, cmp.Or(c.env.Get("HF_ENDPOINT"), embed.DefaultHub), dir.Model(), progress)
	}
	if err != nil {
		return fmt.Errorf("the embedding model was not pulled: %w", err)
	}
	return c.embeddingChanged(ctx, dir)
}

// embeddingChanged has a running daemon take up the change before the next prompt does.
func (c *cli) embeddingChanged(ctx context.Context, dir home.Dir) error {
	if _, err := daemon.Describe(ctx, dir); err == nil {
		s, err := c.open(ctx)
		if err != nil {
			return err
		}
		if err := s.daemon.Warm(ctx); err != nil {
			return err
		}
	}
	return c.showEmbedding(dir)
}

// offerEmbedding asks only a person at a terminal: a script should not start a download unawares.
func (c *cli) offerEmbedding(ctx context.Context) {
	dir, err := c.home()
	if err != nil {
		return
	}
	if _, err := embed.Load(dir.Model()); err == nil {
		return
	} else if !errors.Is(err, fs.ErrNotExist) {
		c.notef("%v", err)
	}
	if isTerminal(c.stdin) && c.confirm("Download a small embedding model (91 MB), so that cards are found by meaning too?") == nil {
		if err = c.pullEmbedding(ctx, dir, nil); err == nil {
			return
		}
		c.notef("%v", err)
	}
	c.notef("`tacit model pull` downloads a small embedding model (91 MB) that finds cards by meaning. It runs on this machine.")
}
