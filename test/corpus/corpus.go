// Package corpus makes cards, prompts and transcripts for measurements.
package corpus

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

// Corpus is real technical text: the comments and code of the Go distribution.
type Corpus struct {
	t         harness.T
	sentences []string
	Files     []string
	Rand      *rand.Rand
}

// Load reads the distribution that `go` on the PATH belongs to.
func Load(t harness.T) *Corpus {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	c := &Corpus{t: t, Rand: rand.New(rand.NewPCG(1, 2))}
	seen := map[string]bool{}
	err = filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		source, err := os.ReadFile(path)
		if len(source) > 2000 && len(c.Files) < 1500 {
			c.Files = append(c.Files, strings.ToValidUTF8(string(source[:min(len(source), 20_000)]), ""))
		}
		for line := range strings.Lines(string(source)) {
			if comment, ok := strings.CutPrefix(strings.TrimSpace(line), "// "); ok && strings.Count(comment, " ") >= 8 && len(comment) < 120 && !seen[comment] {
				seen[comment] = true
				c.sentences = append(c.sentences, strings.Clone(comment))
			}
		}
		return err
	})
	require.NoError(t, err)
	return c
}

// Text returns n sentences that follow each other, from anywhere.
func (c *Corpus) Text(n int) string { return c.TextAt(c.Rand.IntN(len(c.sentences)), n) }

// TextAt returns n sentences from the ith on.
func (c *Corpus) TextAt(i, n int) string {
	i %= len(c.sentences) - n
	return strings.Join(c.sentences[i:i+n], " ")
}

// Title is that of card i, and spreads the cards over the whole corpus.
func (c *Corpus) Title(i int) string { return c.TextAt(i*7919, 1) }

// Query is a prompt for a project of so many cards. Every other one is about a card.
func (c *Corpus) Query(i, cards int) string {
	if i%2 == 0 {
		return "can you check this: " + c.Title(c.Rand.IntN(cards))
	}
	return c.Text(2)
}

// ImportCards gives the laptop's project n cards of about 40 words.
func (c *Corpus) ImportCards(l *harness.Laptop, n int) { c.ImportCardsAs(l, "card", n) }

// ImportCardsAs starts their ids with prefix, since two projects cannot share an id.
func (c *Corpus) ImportCardsAs(l *harness.Laptop, prefix string, n int) {
	var lines strings.Builder
	for i := range n {
		bucket, detail := domain.Buckets()[i%5], c.TextAt(i*7919+1, 1)
		fields := map[domain.Bucket]domain.Fields{
			domain.Preference: {Who: "user"}, domain.WorkflowHabit: {Trigger: detail}, domain.WorldUpdate: {Source: "user"},
			domain.Decision: {Rationale: detail}, domain.Gotcha: {Symptom: c.Title(i), Fix: detail},
		}[bucket]
		require.NoError(c.t, json.NewEncoder(&lines).Encode(map[string]any{
			"id": fmt.Sprintf("%s-%d", prefix, i), "bucket": bucket, "title": c.Title(i), "fields": fields, "quote": c.TextAt(i*7919, 2),
		}))
	}
	l.Run("import", l.Write("cards.jsonl", lines.String()))
}

// Transcript writes a conversation of so many turns, each with so many tool calls, and returns its size.
func (c *Corpus) Transcript(l *harness.Laptop, began time.Time, turns, calls int) int64 {
	conversation := l.Conversation()
	file, err := os.Create(conversation.Transcript)
	require.NoError(c.t, err)
	defer file.Close()
	out := bufio.NewWriterSize(file, 1<<20)
	conversation.Out = out
	conversation.Clock = func() time.Time { began = began.Add(time.Second); return began }
	for range turns {
		conversation.User(c.Text(2))
		for range calls {
			if c.Rand.IntN(20) == 0 {
				conversation.Shell("go test ./...", "FAIL: "+c.Text(3), true)
			} else {
				conversation.Shell("cat main.go", c.Files[c.Rand.IntN(len(c.Files))], false)
			}
		}
		conversation.Assistant(c.Text(5))
	}
	require.NoError(c.t, out.Flush())
	info, err := file.Stat()
	require.NoError(c.t, err)
	return info.Size()
}
