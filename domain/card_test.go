package domain_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
)

func TestCard_Validate(t *testing.T) {
	by := func(role domain.Role) []domain.Quote { return []domain.Quote{{Role: role, Text: "words"}} }
	user, who := by(domain.RoleUser), domain.Fields{Who: "user"}
	for want, card := range map[domain.Code]domain.Card{
		domain.UnknownBucket:          {Bucket: "gossip", Title: "t"},
		domain.MissingTitle:           {Bucket: domain.Preference, Title: " TBD ", Fields: who, Quotes: user},
		domain.MissingField:           {Bucket: domain.Gotcha, Title: "t", Fields: domain.Fields{Symptom: "s", Fix: "N/A"}, Quotes: user},
		domain.UnknownField:           {Bucket: domain.Decision, Title: "t", Fields: who, Quotes: user},
		domain.BadFieldValue:          {Bucket: domain.WorldUpdate, Title: "t", Fields: domain.Fields{Source: "assistant"}, Quotes: user},
		domain.NoEvidence:             {Bucket: domain.Preference, Title: "t", Fields: who},
		domain.EvidenceRoleNotAllowed: {Bucket: domain.Preference, Title: "t", Fields: who, Quotes: append(by(domain.RoleTool), user...)},
	} {
		rejection, ok := errors.AsType[*domain.RejectionError](card.Validate())
		require.True(t, ok, want)
		require.Equal(t, want, rejection.Code)
	}
	require.NoError(t, domain.Card{Bucket: domain.Preference, Title: "t", Fields: who, Quotes: user}.Validate())
}

func TestCard_Twin(t *testing.T) {
	card := func(rationale string) domain.Card {
		return domain.Card{Bucket: domain.Decision, Title: "Deploy day", Fields: domain.Fields{Rationale: rationale}}
	}
	for rationale, want := range map[string]bool{
		"We deploy on Friday.": true, "we always deploy on friday": true,
		"we deploy on Monday": false, "we never deploy on Friday": false, "we don't deploy on Friday": false,
	} {
		require.Equal(t, want, card("we deploy on Friday").Twin(card(rationale)), rationale)
	}
}

func TestCard_TwinTellsSignsAndFlagsApart(t *testing.T) {
	for a, b := range map[string]string{"set -18": "set 18", "wait 1.5 s": "wait 1-5 s", "skip *.log": "skip .log", "grep -f": "grep -F"} {
		require.False(t, domain.Card{Title: a}.Twin(domain.Card{Title: b}), a)
	}
}

func TestCard_AGlobalCardTakesOnlyItsOwnSentence(t *testing.T) {
	card := domain.Card{Bucket: domain.Preference, Title: "Prefers small commits", Global: true}
	filing, err := card.Reinforce([]domain.Quote{{Role: domain.RoleUser, Text: "The layoffs are in cuts.csv. As always I prefer small commits."}})
	require.NoError(t, err)
	require.Equal(t, "As always I prefer small commits.", filing.Card.Quotes[0].Text)
}

func TestReview_MakingACardGlobalLeavesTheRestOfItsMessageBehind(t *testing.T) {
	for name, tt := range map[string]struct{ title, said, want string }{
		"another subject goes":      {"Prefers small commits", "The layoffs are in cuts.csv. I prefer small commits.", "I prefer small commits."},
		"an exception stays":        {"Indent with tabs, except in YAML", "Indent with tabs. Except in YAML. Now fix the cart.", "Indent with tabs. Except in YAML."},
		"Chinese":                   {"偏好小的提交", "裁员名单在共享盘。我喜欢小的提交。", "我喜欢小的提交。"},
		"in doubt, the whole stays": {"Brevity", "Look. Keep answers short.", "Look. Keep answers short."},
	} {
		card := domain.Card{
			Bucket: domain.Preference, Title: tt.title, Fields: domain.Fields{Who: "user"},
			Quotes: []domain.Quote{{Role: domain.RoleUser, Text: tt.said, EventID: "e"}},
		}
		verdict, err := domain.Review{Relation: domain.MakeGlobal}.Accept([]domain.Card{card}, time.Time{})
		require.NoError(t, err, name)
		require.Equal(t, tt.want, verdict.Cards[0].Quotes[0].Text, name)
	}
}

func TestTraces_AreFoundInAnyCaseAndEscaping(t *testing.T) {
	traces := domain.Card{Title: `Überweisung "sofort" <b>`}.Traces()
	for i := range 40 { // few traces are looked for in one way, and many in another
		finder := traces.Finder()
		require.Equal(t, "before\nafter", finder.Cut("before\n"+`{"text":"überweisung \\\"SOFORT\\\" \u003cb\u003e"}`+"\nafter"), i)
		require.True(t, finder("twelve bytes") == (i > 0) && !finder(`Überweisung "sofort"`), i)
		traces = append(traces, "twelve bytes", `überweisung "`+strings.Repeat("x", i+1))
	}
}

// Wherever the cut falls, the message asks for the same things, and for no part of one.
func TestEvent_ShortenedKeepsRequestsToRemember(t *testing.T) {
	const request = "remember that we deploy on Fridays\nonly if the CTO approves."
	log := strings.Repeat("log line\n", 40)
	for name, text := range map[string]string{
		"after a log":        log + request,
		"between logs":       log + request + "\n" + log,
		"after a code block": "```\n" + log + "```\n" + request,
		"first and last":     request + "\n```\n" + log + "remember that it is code\n```\nremember: tabs",
	} {
		t.Run(name, func(t *testing.T) {
			e := domain.Event{Role: domain.RoleUser, Text: text}
			for limit := 3 * len(request); limit <= len(text); limit++ {
				short := e.Shortened(limit)
				require.LessOrEqual(t, utf8.RuneCountInString(short.Text), limit)
				require.Equal(t, domain.Intents(e), slices.Compact(domain.Intents(short)), "within %d", limit)
			}
		})
	}
}

func TestEvent_ShortenedMakesOneRequestOfALongOne(t *testing.T) {
	e := domain.Event{Role: domain.RoleUser, Text: "remember that " + strings.Repeat("long ", 40)}
	require.Equal(t, e.Text[:100], e.Shortened(100).Text)
}

func TestIntents(t *testing.T) {
	for text, want := range map[string]string{
		"Remember that we use pnpm":                "we use pnpm",
		"fix it\n  PLEASE, remember: tabs\nthanks": "tabs",
		"#remember one\n#Remember two":             "one|two",
		"请记住：周五不发布":                                "周五不发布",
		"remember:\n- a\n- b\n\nnow fix it":        "- a\n- b",
		"Remember that we never deploy on Fridays\nunless the CTO approves it.\nFix the cart.": "we never deploy on Fridays\nunless the CTO approves it.",
		"remember that staging is reset every\r\nnight at 02:00\r\nrename the cart":            "staging is reset every\r\nnight at 02:00",
		"Remember that we deploy the billing\nservice on Mondays.":                             "we deploy the billing\nservice on Mondays.",
		"记住周五不发布\n除非老板同意\n把按钮改成蓝色":                                                             "周五不发布\n除非老板同意",
		"remember that the steps are:\n- a\nremember: b":                                       "the steps are:\n- a|b",
		"Remember that we use pnpm\nnow fix the cart.":                                         "we use pnpm",
		"remember that we use pnpm\nif the tests pass, commit":                                 "we use pnpm",
		"remember that we use pnpm\nbut why is it slow?":                                       "we use pnpm",
		"do you remember that bug?":                                                            "",
		"remember thatched roofs":                                                              "",
		"remember that":                                                                        "",
		"```\nremember that this is a fixture\n```":                                            "",
	} {
		var facts []string
		for _, intent := range domain.Intents(domain.Event{Role: domain.RoleUser, Text: text}) {
			require.Contains(t, text, intent.Text)
			facts = append(facts, domain.Fact(intent.Text))
		}
		require.Equal(t, want, strings.Join(facts, "|"), text)
	}
	require.Empty(t, domain.Intents(domain.Event{Role: domain.RoleTool, Text: "remember that tools cannot ask"}))
}

func TestIntent_Question(t *testing.T) {
	for text, isCard := range map[string]bool{
		"记住了吗？": false, "记住了吗": false, "记住了": false, "记住密码功能怎么实现？": false, "记住密码功能怎么实现": false,
		"Remember that time we broke prod? what was the cause?": false, "remember that bug in cart.js?": false,
		"Remember that we use pnpm. Can you add lodash?": true, "remember that we use pnpm, ok?": true,
		"remember that methods like empty? must return a boolean": true, "remember that the regex is ^a+b? for ids": true,
		"Remember that outage? It was DNS.": false,
		"Please remember that we use pnpm?": true, "remember that /cart?id=1 is cached": true, "记住周五不发布。能改一下吗？": true,
	} {
		require.Equal(t, isCard, !domain.Intent{Text: text}.Question(), text)
	}
}

func TestFrameAndClip_HoldForAnyText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"<", "/", "tacit-memory", ">", " ", "\n", "字", "TACIT", "</tacit-memory>"}
	for range 2000 {
		var text strings.Builder
		for range random.IntN(12) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		framed := domain.Frame("tacit-memory", text.String())
		require.Equal(t, 1, strings.Count(framed, "</tacit-memory>"), framed)
		limit := 1 + random.IntN(20)
		clipped := domain.Clip(text.String(), limit)
		require.True(t, utf8.ValidString(clipped))
		require.Equal(t, min(limit, utf8.RuneCountInString(text.String())), utf8.RuneCountInString(clipped))
	}
}

func TestUnsaid_JoinsTheVersionsThatAreLeft(t *testing.T) {
	version := func(id, before, after, conversation string) domain.Card {
		return domain.Card{ID: id, Supersedes: before, SupersededBy: after, Quotes: []domain.Quote{{ConversationID: conversation}}}
	}
	kept, gone := domain.Unsaid([]domain.Card{version("1", "", "2", "a"), version("2", "1", "3", "b"), version("3", "2", "4", "a"), version("4", "3", "", "b")}, "b")
	require.Equal(t, []string{"2", "4"}, domain.CardIDs(gone))
	require.Equal(t, []domain.Card{version("1", "", "3", "a"), version("3", "1", "", "a")}, kept)
}

func TestJob_TheReasonSetsTheDelay(t *testing.T) {
	now := time.Unix(1e9, 0)
	for name, tt := range map[string]struct {
		attempts int
		hold     domain.HoldError
		want     time.Duration
	}{
		"a first failure":           {0, domain.HoldError{Reason: domain.TurnFailed}, time.Second},
		"backs off":                 {3, domain.HoldError{Reason: domain.TurnFailed}, 8 * time.Second},
		"up to a limit":             {90, domain.HoldError{Reason: domain.TurnFailed}, 15 * time.Minute},
		"and heeds Retry-After":     {0, domain.HoldError{Reason: domain.TurnFailed, After: time.Minute}, time.Minute},
		"an intent is asked again":  {2, domain.HoldError{Reason: domain.IntentBlocking}, time.Second},
		"the budget opens tomorrow": {2, domain.HoldError{Reason: domain.BudgetSpent, After: time.Minute}, time.Minute},
	} {
		job, settled := domain.Job{Reason: domain.TurnFailed, Attempts: tt.attempts}.After(&tt.hold, now)
		require.False(t, settled, name)
		require.Equal(t, tt.want, job.DueAt.Sub(now), name)
	}
}
