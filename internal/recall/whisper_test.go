package recall

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/embed/embedtest"
)

func gotcha(id, title, symptom string) domain.Card {
	return domain.Card{ID: id, Bucket: domain.Gotcha, Title: title, Fields: domain.Fields{Symptom: symptom, Fix: "restart it"}}
}

func clinic() []domain.Card {
	cued := said("cued", "Appointments are kept in UTC")
	cued.Cues = []string{"time zone", "daylight saving"}
	return []domain.Card{
		said("pnpm", "we use pnpm, never npm"),
		said("tests", "run the tests with just check"),
		said("tabs", "use tabs for indentation"),
		said("cjk", "发布之前先备份数据库"),
		said("doctors", "Only doctors may change a patient's prescriptions"),
		{ID: "habit", Bucket: domain.WorkflowHabit, Title: "Lint first", Fields: domain.Fields{Trigger: "about to push"}},
		{ID: "name", Bucket: domain.Decision, Title: "Reminders are batched", Body: "They leave through sendDigestMail."},
		cued,
	}
}

// plainly holds prompts that name a card in its own words.
func plainly() map[string]string {
	return map[string]string{
		"should I use npm or pnpm here?":             "pnpm",
		"which package manager should I use, npm?":   "pnpm",
		"how do I run the tests?":                    "tests",
		"tabs or spaces for indentation?":            "tabs",
		"发布前要备份数据库吗":                                 "cjk",
		"push it":                                    "habit",
		"why is sendDigestMail so slow?":             "name",
		"slots shift when daylight saving begins":    "cued",
		"let nurses change a patient's prescription": "doctors",
	}
}

func needless() []string {
	return []string{"", "ok", "what is the capital of Peru?", "rename this variable", "use a shorter word in that comment", "这段话是什么意思"}
}

func TestWhisper_ByWords(t *testing.T) {
	all := indexOf(clinic()...)
	for prompt, want := range plainly() {
		assert.Equal(t, []string{want}, ids(all.Whisper, prompt), prompt)
		for _, card := range clinic() {
			assert.Equal(t, card.ID == want, ids(indexOf(card).Whisper, prompt) != nil, "%q with only %s", prompt, card.ID)
		}
	}
	for _, prompt := range needless() {
		assert.Empty(t, ids(all.Whisper, prompt), prompt)
	}
	pasted := strings.Repeat("INFO request served\n", 50_000)
	assert.Equal(t, []string{"pnpm"}, ids(all.Whisper, pasted+"is that npm or pnpm?"), "the request often comes last")
}

func TestWhisper_GrammarOfOtherLanguagesCallsForNoCard(t *testing.T) {
	for _, tt := range []struct {
		cards, needless []string
		needsFirst      string
	}{
		{
			[]string{"La caché caduca a los diez minutos", "Los precios se guardan en céntimos para que no haya errores", "Las imágenes que se suben se comprimen"},
			[]string{"ejecuta los tests", "cambia el color del botón para que se vea mejor", "gracias, sigue con el resto"},
			"¿cuándo caduca la cache?",
		},
		{
			[]string{"Die Bilder werden mit sharp komprimiert", "Der Cache ist nach zehn Minuten ungültig", "Das Log darf die Telefonnummer nicht enthalten"},
			[]string{"der Titel ist nicht sichtbar", "lösche die Zeilen die nicht benutzt werden", "mach einen Commit mit den Änderungen"},
			"wie werden die Bilder komprimiert?",
		},
		{
			[]string{"金額は整数で保存してください", "マイグレーションはデプロイの前に実行します", "ログに電話番号を出力しないでください"},
			[]string{"ボタンを青にしてください", "説明してください", "ありがとうございます"},
			"金額を小数で保存したい",
		},
	} {
		for _, model := range []*embed.Model{nil, embedtest.Model(t)} {
			x := NewIndex(WithModel(model, 100))
			for _, text := range tt.cards {
				x.Put(said(text, text))
			}
			assert.Equal(t, tt.cards[:1], ids(x.Whisper, tt.needsFirst))
			for _, prompt := range tt.needless {
				assert.Empty(t, ids(x.Whisper, prompt), prompt)
			}
		}
	}
}

func TestWhisper_AmongManyCards(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	x := indexOf(append(babble(random, 20_000), clinic()...)...)
	assert.Equal(t, []string{"pnpm"}, ids(x.Whisper, "should I use npm or pnpm here?"))
	assert.Empty(t, ids(x.Whisper, "is w1 near w2 today?"), "words that thousands of cards share")
}

func TestWhisper_ByMeaning(t *testing.T) {
	model := embedtest.Model(t)
	const paraphrase = "allow the receptionist to edit which medicines someone takes"
	assert.Empty(t, ids(indexOf(clinic()...).Whisper, paraphrase))

	for closeCards, found := range map[int][]string{100: {"doctors"}, 3: nil} {
		x := NewIndex(WithModel(model, closeCards))
		x.Put(clinic()...)
		x.Warm(t.Context())
		assert.Equal(t, found, ids(x.Whisper, paraphrase), "read closely up to %d cards", closeCards)
		for prompt, want := range plainly() {
			assert.Equal(t, []string{want}, ids(x.Whisper, prompt), "%q, read closely up to %d cards", prompt, closeCards)
		}
		for _, prompt := range needless() {
			assert.Empty(t, ids(x.Whisper, prompt), prompt)
		}
		assert.Equal(t, []string{"doctors"}, ids(x.Search, "physician medication"))
		assert.Empty(t, ids(x.Search, "volcano"))
		x.Remove("doctors")
		assert.Empty(t, ids(x.Whisper, paraphrase))
		assert.Empty(t, ids(x.Search, "physician medication"))
	}
}

func TestWhisper_TwoCardsOnOneSubjectBothCome(t *testing.T) {
	for _, model := range []*embed.Model{nil, embedtest.Model(t)} {
		x := NewIndex(WithModel(model, 100))
		x.Put(append(clinic(), said("twin", "A patient's prescriptions are changed by doctors alone"))...)
		x.Warm(t.Context())
		assert.ElementsMatch(t, []string{"doctors", "twin"}, ids(x.Whisper, "let nurses change a patient's prescription"))
	}
}

func TestWhisper_OnProjectsThatNoJudgeWasFittedOn(t *testing.T) {
	for name, tt := range map[string]struct {
		model           *embed.Model
		found, needless float64
	}{
		"by words":       {nil, 0.45, 0.08},
		"with the model": {embedtest.Model(t), 0.68, 0.07},
	} {
		var needed, found, unneeded, needless float64
		for _, p := range readProjects(t, "testdata/checking/*") {
			x := NewIndex(WithModel(tt.model, 100))
			x.Put(p.cards...)
			x.Warm(t.Context())
			for _, prompt := range p.prompts {
				whispered := idsOf(x.Whisper(Query{Text: prompt.Prompt, Limit: 2}))
				if !prompt.needsCard() {
					unneeded, needless = unneeded+1, needless+float64(min(1, len(whispered)))
				} else if needed++; slices.Contains(whispered, prompt.Relevant[0]) {
					found++
				}
			}
		}
		t.Logf("%s: %.0f of %.0f cards found, and %.0f of %.0f prompts that need none got one", name, found, needed, needless, unneeded)
		assert.GreaterOrEqual(t, found/needed, tt.found, name)
		assert.LessOrEqual(t, needless/unneeded, tt.needless, name)
	}
}

func TestFailure(t *testing.T) {
	x := indexOf(
		gotcha("clock", "Tests need UTC", "TestInvoiceDue fails after 23:00 local time"),
		gotcha("module", "Rebuild the addon", "Cannot find module 'bcrypt_lib'"),
		gotcha("refused", "ECONNREFUSED means Redis is down", "ECONNREFUSED"),
		gotcha("files", "Raise the limit", "too many open files"),
		gotcha("locked", "Close the viewer", "database is locked during migration"),
		gotcha("vague", "Flaky", "the tests fail"),
		said("decision", "permission denied means a missing role"),
	)
	noise := strings.Repeat("compiling package widget\n", 40)
	for output, want := range map[string][]string{
		noise + "--- FAIL: TestInvoiceDue (0.00s)\n" + noise:   {"clock"},
		"--- FAIL: TestRefundDue (0.00s)":                      nil,
		"Error: Cannot find module 'bcrypt_lib'":               {"module"},
		"Error: Cannot find module 'express'":                  nil,
		"connect ECONNREFUSED 127.0.0.1:6379":                  {"refused"},
		"accept: Too many open files":                          {"files"},
		"sqlite3.OperationalError: database is locked":         {"locked"},
		"database " + noise + "locked " + noise + "migration ": nil,
		"3 tests failed":    nil,
		"permission denied": nil,
	} {
		assert.Equal(t, want, ids(x.Failure, output), strings.ReplaceAll(output, noise, "…"))
	}
}

func TestWhisper_IsNotWeakenedByReplacedVersions(t *testing.T) {
	const prompt = "how does tarball signing work?"
	x := indexOf(append(clinic(), said("now", "Tarball signing uses the release key"))...)
	want := x.Whisper(Query{Text: prompt, Limit: 2})
	assert.Equal(t, []string{"now"}, idsOf(want))
	for id := range strings.SplitSeq("abcdefghijkl", "") {
		old := said(id, "Tarball signing uses the release key")
		x.Put(old)
		old.SupersededBy = "now"
		x.Put(old)
	}
	assert.Equal(t, want, x.Whisper(Query{Text: prompt, Limit: 2}))
}
