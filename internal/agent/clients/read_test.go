package clients_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/redact"
)

// reader knows one secret and one way to find fault.
func reader() agent.Reader {
	scrub := func(text string) string { return strings.ReplaceAll(text, "hunter2", "[redacted]") }
	return agent.Reader{
		Scrub:     scrub,
		ScrubJSON: func(input []byte) string { return scrub(string(input)) },
		ScrubEnds: redact.New().Ends,
		Corrects:  func(e domain.Exchange) bool { return strings.Contains(e.Message, "no, ") },
		Digest:    domain.DefaultDigestSize(),
	}
}

// redacting is reader with the real redactor.
var redacting = sync.OnceValue(func() agent.Reader {
	r, redactor := reader(), redact.New()
	r.Scrub, r.ScrubJSON, r.ScrubEnds = redactor.Text, redactor.JSON, redactor.Ends
	return r
})

// reading gathers chunks as the ledger does, except that it keeps an event that comes twice.
type reading struct {
	Session             domain.Session
	Events              []domain.Event
	Digests             []domain.Digest
	Records, Unreadable int
	Position            string
}

func (r *reading) add(chunk domain.Chunk) {
	r.Session, r.Position = chunk.Session, chunk.Position
	r.Events = append(r.Events, chunk.Events...)
	r.Records, r.Unreadable = r.Records+chunk.Records, r.Unreadable+chunk.Unreadable
	for _, digest := range chunk.Digests {
		if last := len(r.Digests) - 1; last >= 0 && r.Digests[last].ID == digest.ID {
			r.Digests = r.Digests[:last]
		}
		r.Digests = append(r.Digests, digest)
	}
}

func (r *reading) readOn(t testing.TB, client agent.Client, path string) {
	t.Helper()
	for chunk, err := range reader().Read(client, path, r.Position) {
		require.NoError(t, err)
		r.add(chunk)
	}
}

func (r *reading) readContent(t testing.TB, reader agent.Reader, client agent.Client, content string) {
	t.Helper()
	for chunk, err := range reader.ReadContent(client, "transcript.jsonl", strings.NewReader(content), r.Position) {
		require.NoError(t, err)
		r.add(chunk)
	}
}

func (r reading) texts(role domain.Role) (texts []string) {
	for _, event := range r.Events {
		if role == "" || event.Role == role {
			texts = append(texts, event.Text)
		}
	}
	return texts
}

func read(t testing.TB, path string) (r reading) {
	t.Helper()
	client, err := clients.Recognise(path)
	require.NoError(t, err)
	r.readOn(t, client, path)
	return r
}

func write(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func readLines(t testing.TB, lines ...string) reading {
	t.Helper()
	return read(t, write(t, strings.Join(lines, "\n")+"\n"))
}

func load(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// transcripts lists the recorded transcripts, and those in the folders of a folder that TACIT_TEST_TRANSCRIPTS names.
func transcripts(t testing.TB) []string {
	t.Helper()
	paths, err := filepath.Glob("testdata/transcripts/*/*.jsonl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	if folder := os.Getenv("TACIT_TEST_TRANSCRIPTS"); folder != "" {
		more, _ := filepath.Glob(filepath.Join(folder, "*", "*.jsonl"))
		paths = append(paths, more...)
	}
	return paths
}
