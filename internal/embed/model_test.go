package embed_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/embed/embedtest"
)

func quietly(string, int64) func(int) { return func(int) {} }

func TestModel(t *testing.T) {
	model := embedtest.Model(t)
	gist := func(text string) embed.Vector { return model.Read(model.Passage(text, 64)) }

	t.Run("agrees with the same weights in floating point", func(t *testing.T) {
		weather := gist("The weather is lovely today.")
		assert.InDelta(t, 0.666, embed.Likeness(weather, gist("It's so sunny outside!")), 0.02)
		assert.InDelta(t, 0.105, embed.Likeness(weather, gist("He drove to the stadium.")), 0.02)
	})
	t.Run("words of like meaning blend alike", func(t *testing.T) {
		word := func(word string) embed.Vector {
			return model.Blend(func(yield func([]embed.Token, float32) bool) { yield(model.Spell(word), 1) })
		}
		assert.Greater(t, embed.Likeness(word("photo"), word("picture")), float32(0.5))
		assert.Less(t, embed.Likeness(word("photo"), word("salary")), float32(0.2))
	})
	t.Run("a chore is more routine than work on the product", func(t *testing.T) {
		assert.Greater(t, model.Routine(gist("call this variable something else")), 2*model.Routine(gist("refund the customer's parcel")))
	})
	t.Run("reads English only", func(t *testing.T) {
		for _, text := range []string{
			"", "?!", "把这个按钮改成蓝色", "почему падает сборка", "Warum schlägt die Anmeldung seit gestern fehl?",
			"añade una columna nueva para guardar el precio", "pourquoi la connexion échoue depuis hier",
		} {
			assert.Nil(t, model.Passage(text, 64), text)
		}
		assert.NotNil(t, model.Passage("add a webhook to the Kubernetes operator", 64))
		assert.Len(t, model.Passage(strings.Repeat("the end ", 100_000), 64), 66)
	})
}

func TestDownload_StoresNothingThatIsWrong(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found": http.NotFound,
		"checksum":      func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>Please sign in</html>")) },
		"unexpected EOF": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			_, _ = w.Write([]byte("[PAD]"))
		},
		"is damaged": func(w http.ResponseWriter, _ *http.Request) { // without end
			for block := make([]byte, 1<<16); ; {
				if _, err := w.Write(block); err != nil {
					return
				}
			}
		},
	} {
		hub, dir := httptest.NewServer(handler), t.TempDir()
		require.ErrorContains(t, embed.Download(t.Context(), hub.URL, dir, quietly), want)
		_, err := embed.Load(dir)
		require.ErrorIs(t, err, fs.ErrNotExist)
		hub.Close()
	}
}

func TestCopy_NamesWhatIsWrongWithAFolder(t *testing.T) {
	folder := t.TempDir()
	require.ErrorContains(t, embed.Copy(t.Context(), folder, t.TempDir(), quietly), "needs model.safetensors and vocab.txt")
	require.NoError(t, os.WriteFile(filepath.Join(folder, "vocab.txt"), []byte("another model's"), 0o600))
	require.ErrorContains(t, embed.Copy(t.Context(), folder, t.TempDir(), quietly), "vocab.txt is damaged or not that of")
}

func TestLoad_NoticesOneWrongBit(t *testing.T) {
	data, err := os.ReadFile(embed.File(embedtest.Folder(t)))
	require.NoError(t, err)
	data[len(data)/4] ^= 1
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(embed.File(dir), data, 0o600))
	_, err = embed.Load(dir)
	require.ErrorContains(t, err, "is damaged")
	require.NotErrorIs(t, err, fs.ErrNotExist)
}
