package recall

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

// today is a Wednesday.
func today() time.Time { return time.Date(2026, 11, 18, 15, 0, 0, 0, time.UTC) }

// said is a card as "remember that" makes it.
func said(id, text string) domain.Card {
	return domain.Card{ID: id, Bucket: domain.Decision, Title: text, Quotes: []domain.Quote{{Text: text}}}
}

func saidOn(id, text string, at time.Time) domain.Card {
	card := said(id, text)
	card.RecordedAt = at
	return card
}

func indexOf(cards ...domain.Card) *Index {
	x := NewIndex()
	x.Put(cards...)
	return x
}

func ids(find func(Query) []Hit, text string) []string {
	return idsOf(find(Query{Text: text, Limit: 5, Now: today()}))
}

func idsOf(hits []Hit) (ids []string) {
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

// babble returns cards of made-up words, the first of which are the commonest.
func babble(random *rand.Rand, n int) []domain.Card {
	zipf := rand.NewZipf(random, 1.1, 5, 5000)
	cards := make([]domain.Card, n)
	for i := range cards {
		var text strings.Builder
		for range 10 {
			fmt.Fprintf(&text, "w%d ", zipf.Uint64())
		}
		cards[i] = saidOn(fmt.Sprint("b", i), text.String(), today().AddDate(0, 0, -i))
	}
	return cards
}

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"Don't panic... ever":    "don panic ever",
		"parseHTTPHeader()":      "parse http header *parsehttpheader",
		"MAX_OPEN_CONNS=20":      "max open conns *max_open_conns 20",
		"edit cmd/api/main.go.":  "edit cmd api main go *main.go",
		"third-party URLs":       "third party third-party *urls",
		"Use Redis. Always":      "use *redis always",
		"__init__ --dry-run":     "init dry run dry-run",
		"用pnpm安装依赖，好":            "用 pnpm 安装 装依 依赖 好",
		"Größe \xff ÉTÉ":         "größe *été",
		strings.Repeat("ab", 99): "",
	} {
		var got []string
		for word, isName := range words(text) {
			if isName {
				word = "*" + word
			}
			got = append(got, word)
		}
		assert.Equal(t, want, strings.Join(got, " "), text)
	}
}

func FuzzIndex(f *testing.F) {
	for _, seed := range []string{"", "a__b..c--D", "支付\xe6", "since 31 February 2026", "999 years ago", "İİ_ǅx 13月"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		card := said("a", text)
		card.Bucket, card.Fields.Symptom = domain.Gotcha, text
		x := indexOf(card)
		x.Whisper(Query{Text: text, Limit: 1})
		x.Failure(Query{Text: text, Limit: 1})
		ids(x.Search, text)
		if len(TermsOf(text)) > 0 && len(text) < maxQueryBytes {
			require.Len(t, x.Search(Query{Text: text, Limit: 1}), 1, "a card is found by its own words")
		}
	})
}

func TestSearch_FindsWordsInAnyForm(t *testing.T) {
	x := indexOf(
		said("stem", "Migrations are numbered by hand"), said("name", "call retryWithBackoff for uploads"),
		said("path", "secrets live in deploy/vault.hcl"), said("cjk", "发布之前先备份数据库"),
	)
	for query, want := range map[string][]string{
		"numbering a migration": {"stem"}, "retry_with_backoff": {"name"}, "BACKOFF": {"name"}, "./deploy/vault.hcl": {"path"},
		"怎么备份": {"cjk"}, "kubernetes": nil, "the of and": nil, "": nil,
	} {
		assert.Equal(t, want, ids(x.Search, query), query)
	}
	assert.Equal(t, []string{"numbering", "migration"}, x.Search(Query{Text: "Numbering a new migration", Limit: 1})[0].Words)
	assert.Empty(t, x.Search(Query{Text: "migration"}), "no limit, no cards")
	assert.Empty(t, ids(NewIndex().Search, "anything last week"))
}

func TestQuery_LeavesOutWhatItMayNotSee(t *testing.T) {
	card := func(id string, change func(*domain.Card)) domain.Card {
		c := saidOn(id, "the staging cluster", today().AddDate(0, 0, -1))
		c.PersonID, c.ProjectID = "ann", "shop"
		change(&c)
		return c
	}
	x := indexOf(
		card("team", func(c *domain.Card) { c.PersonID = "bob" }),
		card("bob's", func(c *domain.Card) { c.PersonID, c.Bucket = "bob", domain.Preference }),
		card("global", func(c *domain.Card) { c.ProjectID, c.Bucket, c.Global = "blog", domain.Preference, true }),
		card("elsewhere", func(c *domain.Card) { c.ProjectID = "blog" }),
		card("old", func(c *domain.Card) {
			c.RecordedAt, c.SupersededAt, c.SupersededBy = today().AddDate(0, -1, 0), c.RecordedAt, "team"
		}),
	)
	for name, tt := range map[string]struct {
		q    Query
		want []string
	}{
		"now":        {Query{}, []string{"team", "global"}},
		"as of":      {Query{AsOf: today().AddDate(0, 0, -7)}, []string{"old"}},
		"one bucket": {Query{Bucket: domain.Preference}, []string{"global"}},
	} {
		tt.q.Text, tt.q.Limit, tt.q.Scope = "staging cluster", 9, domain.Scope{PersonID: "ann", ProjectID: "shop"}
		assert.ElementsMatch(t, tt.want, idsOf(x.Search(tt.q)), name)
		assert.ElementsMatch(t, tt.want, idsOf(x.Whisper(tt.q)), name)
	}
}

func TestSearch_ReadsACardBesideThoseSaidWithIt(t *testing.T) {
	x := indexOf(
		saidOn("subject", "thumbnails are made by a queue", today()),
		saidOn("then", "its timeout is thirty seconds", today().Add(time.Minute)),
		saidOn("unrelated", "lunch is at noon", today().Add(2*time.Minute)),
		saidOn("another day", "its timeout is ninety seconds", today().AddDate(0, 0, 1)),
	)
	found := ids(x.Search, "timeout for thumbnails")
	assert.ElementsMatch(t, []string{"subject", "then"}, found[:2])
	assert.Equal(t, []string{"another day"}, found[2:], "a neighbour that matches nothing is not shown")
}

func TestIndex_AnyHistoryOfChangesGivesTheSameScores(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	x, held := NewIndex(), map[string]domain.Card{}
	for _, card := range babble(random, 1000) {
		if card.ID = fmt.Sprint(random.IntN(40)); random.IntN(3) == 0 {
			x.Remove(card.ID)
			delete(held, card.ID)
		} else {
			x.Put(card)
			held[card.ID] = card
		}
	}
	fresh := indexOf(slices.Collect(maps.Values(held))...)
	for _, query := range babble(random, 50) {
		q := Query{Text: query.Title, Limit: 40}
		require.ElementsMatch(t, fresh.Search(q), x.Search(q))
	}
}

func TestIndex_AnswersWhileItChanges(t *testing.T) {
	x, cards := indexOf(said("pnpm", "we use pnpm, never npm")), babble(rand.New(rand.NewPCG(7, 8)), 300)
	var running sync.WaitGroup
	for part := range slices.Chunk(cards, 100) {
		running.Go(func() {
			for _, card := range part {
				x.Put(card)
				assert.Equal(t, []string{"pnpm"}, ids(x.Whisper, "npm or pnpm?"))
				x.Remove(card.ID)
			}
		})
	}
	running.Wait()
}

func TestDiverse_PassesOverANearCopy(t *testing.T) {
	first, other := said("first", "invoices are rendered as PDF"), said("other", "invoices are emailed")
	candidates := []domain.Card{said("unrelated", "lunch at noon"), first, said("copy", "invoices rendered as PDF"), other}
	anchor := said("anchor", "invoices are rendered nightly, signed, archived and emailed")
	picked := Diverse(anchor, candidates, 2, 0.75)
	assert.ElementsMatch(t, []domain.Card{first, other}, picked)
	assert.Len(t, Diverse(anchor, candidates, 9, 0.75), 4)
}

func TestSearch_ShortNamesAndAccents(t *testing.T) {
	x := indexOf(
		said("cpp", "we write the engine in C++"), said("sharp", "the client is C#"), said("r", "stats are done in R"),
		said("lock", "更新库存前先加锁"), said("cafe", "Café orders come first"), said("licence", "it is under the MIT licence"),
	)
	for query, want := range map[string]string{"c++": "cpp", "C#": "sharp", "R": "r", "锁": "lock", "cafe": "cafe", "cafe\u0301": "cafe", "mit": "licence"} {
		assert.Equal(t, []string{want}, ids(x.Search, query), query)
	}
}
