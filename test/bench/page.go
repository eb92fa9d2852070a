package main

import (
	"net/url"
	"regexp"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

// page times each screen, from the request to the last byte, with 100,000 cards and 100,000 turns.
func (b *bench) page() {
	const tries = 21
	l := b.large()
	directive := harness.JSON[struct{ ID string }](l, "directives", "add", "Run the tests before you say that a change works.")[0].ID
	for i := range 50 {
		l.Run("search", b.corpus.Query(i, largeCards)) // returns once the index is ready
		l.Conversation().Prompt(b.corpus.Title(i))
	}
	page := l.Page()
	linked := func(screen, pattern string) string {
		match := regexp.MustCompile(pattern).FindStringSubmatch(page.Get(screen))
		require.NotEmpty(b, match, "%s has no link like %s", screen, pattern)
		return match[1]
	}
	project := linked("memory", `<option value="(p_\w+)"`)
	lastYear := time.Now().AddDate(-1, 0, 0).Format(time.DateOnly)
	for _, screen := range [][2]string{
		{"overview", ""},
		{"cards", "memory"},
		{"cards, the next page", "memory?after=" + linked("memory", `\?after=([\w-]+)`)},
		{"cards of one project and bucket", "memory?bucket=gotcha&project=" + project},
		{"cards of a project that has none", "memory?project=none"},
		{"cards as of today", "memory?as_of=" + time.Now().Format(time.DateOnly)},
		{"cards as of last year", "memory?as_of=" + lastYear},
		{"one card", "memory/cards/card-7"},
		{"review", "memory/review"},
		{"deferred intents", "memory/intents"},
		{"whispers", "memory/whispers"},
		{"directives", "directives"},
		{"one directive", "directives/" + directive},
		{"proof", "proof"},
		{"conversations", "conversations"},
		{"conversations of one project", "conversations?project=" + project},
		{"one conversation", linked("conversations", `/(conversations/s_\w+)`)},
		{"improve", "improve"},
		{"settings", "settings"},
	} {
		report("page: "+screen[0], "%s", ms(medianOf(tries, func(int) { page.Get(screen[1]) })))
	}
	report("page: search", "%s", ms(medianOf(tries, func(i int) { page.Get("memory?q=" + url.QueryEscape(b.corpus.Query(i, largeCards))) })))
}
