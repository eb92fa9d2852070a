package main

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

// corpus is real technical text: the comments and code of the Go distribution.
type corpus struct {
	t         harness.T
	sentences []string
	files     []string
	rand      *rand.Rand
}

func loadCorpus(t harness.T) *corpus {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	require.NoError(t, err)
	c := &corpus{t: t, rand: rand.New(rand.NewPCG(1, 2))}
	seen := map[string]bool{}
	err = filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		source, err := os.ReadFile(path)
		if len(source) > 2000 && len(c.files) < 1500 {
			c.files = append(c.files, strings.ToValidUTF8(string(source[:min(len(source), 20_000)]), ""))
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

// text returns n sentences that follow each other, from anywhere.
func (c *corpus) text(n int) string { return c.textAt(c.rand.IntN(len(c.sentences)), n) }

func (c *corpus) textAt(i, n int) string {
	i %= len(c.sentences) - n
	return strings.Join(c.sentences[i:i+n], " ")
}

// title is that of card i, and spreads the cards over the whole corpus.
func (c *corpus) title(i int) string { return c.textAt(i*7919, 1) }

// query is a prompt for a project of so many cards. Every other one is about a card.
func (c *corpus) query(i, cards int) string {
	if i%2 == 0 {
		return "can you check this: " + c.title(c.rand.IntN(cards))
	}
	return c.text(2)
}

// importCards gives the laptop's project n cards of about 40 words.
func (c *corpus) importCards(l *harness.Laptop, n int) {
	var lines strings.Builder
	for i := range n {
		bucket, detail := domain.Buckets()[i%5], c.textAt(i*7919+1, 1)
		fields := map[domain.Bucket]domain.Fields{
			domain.Preference: {Who: "user"}, domain.WorkflowHabit: {Trigger: detail}, domain.WorldUpdate: {Source: "user"},
			domain.Decision: {Rationale: detail}, domain.Gotcha: {Symptom: c.title(i), Fix: detail},
		}[bucket]
		require.NoError(c.t, json.NewEncoder(&lines).Encode(map[string]any{
			"id": fmt.Sprintf("card-%d", i), "bucket": bucket, "title": c.title(i), "fields": fields, "quote": c.textAt(i*7919, 2),
		}))
	}
	l.Run("import", l.Write("cards.jsonl", lines.String()))
}

// transcript writes a conversation of so many turns, each with so many tool calls, and returns its size.
func (c *corpus) transcript(l *harness.Laptop, began time.Time, turns, calls int) int64 {
	conversation := l.Conversation()
	file, err := os.Create(conversation.Transcript)
	require.NoError(c.t, err)
	defer file.Close()
	out := bufio.NewWriterSize(file, 1<<20)
	conversation.Out = out
	conversation.Clock = func() time.Time { began = began.Add(time.Second); return began }
	for range turns {
		conversation.User(c.text(2))
		for range calls {
			if c.rand.IntN(20) == 0 {
				conversation.Shell("go test ./...", "FAIL: "+c.text(3), true)
			} else {
				conversation.Shell("cat main.go", c.files[c.rand.IntN(len(c.files))], false)
			}
		}
		conversation.Assistant(c.text(5))
	}
	require.NoError(c.t, out.Flush())
	info, err := file.Stat()
	require.NoError(c.t, err)
	return info.Size()
}
