package main

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite" // for the baseline

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

type question struct {
	Group, Query string
	Relevant     []string
}

// search imports each conversation's turns as the cards of one project, in order, and asks `tacit search` for five.
func (e *eval) search() {
	projects := map[string][]card{}
	for _, turn := range readSet[struct{ ID, Group, Date, Text string }](e, "retrieval/corpus.jsonl") {
		projects[turn.Group] = append(projects[turn.Group], card{
			ID: turn.ID, Bucket: string(domain.WorldUpdate), Fields: map[string]string{"source": "user"},
			Title: domain.Cut(turn.Text, domain.MaxTitleChars), Quote: turn.Text, Date: turn.Date,
		})
	}
	questions := readSet[question](e, "retrieval/queries.jsonl")
	baseline := recallOf(questions, e.fullText(projects)) + " (SQLite FTS5, porter)"

	e.withAndWithoutModel(projects, func(label string, in map[string]*harness.Laptop) {
		report(label+": recall@5", recallOf(questions, func(q question) (ids []string) {
			for _, hit := range harness.JSON[struct{ ID string }](in[q.Group], "search", q.Query, "--limit", "5") {
				ids = append(ids, hit.ID)
			}
			return ids
		}), baseline)
	})
}

// recallOf is the mean share of a question's relevant turns that search finds.
func recallOf(questions []question, search func(question) []string) string {
	var sum float64
	for _, q := range questions {
		for _, id := range search(q) {
			if slices.Contains(q.Relevant, id) {
				sum += 1 / float64(len(q.Relevant))
			}
		}
	}
	return fmt.Sprintf("%.3f", sum/float64(len(questions)))
}

// fullText is the baseline: a table for each project, asked for any of the query's words.
func (e *eval) fullText(projects map[string][]card) func(question) []string {
	tables, words := map[string]*sql.DB{}, e.baselineWords()
	for name, cards := range projects {
		db, err := sql.Open("sqlite", ":memory:")
		require.NoError(e, err)
		e.Cleanup(func() { db.Close() })
		db.SetMaxOpenConns(1) // each connection would have a database of its own
		_, err = db.Exec("CREATE VIRTUAL TABLE turns USING fts5(id UNINDEXED, text, tokenize = 'porter unicode61')")
		require.NoError(e, err)
		for _, c := range cards {
			_, err = db.Exec("INSERT INTO turns VALUES (?, ?)", c.ID, c.Quote)
			require.NoError(e, err)
		}
		tables[name] = db
	}
	return func(q question) []string {
		var ids sql.NullString
		require.NoError(e, tables[q.Group].QueryRow(
			"SELECT group_concat(id, char(10)) FROM (SELECT id FROM turns WHERE turns MATCH ? ORDER BY bm25(turns), rowid LIMIT 5)",
			`"`+strings.Join(words(q.Query), `" OR "`)+`"`).Scan(&ids))
		return strings.Split(ids.String, "\n")
	}
}
