package test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const centsWords = "We decided to store money as integer cents, because floats drifted."

var centsCard = scripted.Card{
	Bucket: "decision", Args: scripted.Args{"title": "Money is integer cents", "rationale": "floats drifted"}, Citing: centsWords,
}

// observed returns a laptop whose daemon has a scripted model, and a view of its ledger.
func observed(t *testing.T) (*harness.Laptop, *scripted.Model, *repo.Ledger) {
	t.Parallel()
	model := scripted.New(t)
	l := harness.New(t, model.Env()...)
	l.Run("wait")
	ledger, err := repo.OpenSQLite(t.Context(), filepath.Join(l.Home, "ledger.db"))
	require.NoError(t, err)
	t.Cleanup(func() { ledger.Close() })
	return l, model, ledger
}

// sayCents plays one turn, with no hook until all of it is in the transcript, and returns the conversation's id.
func sayCents(l *harness.Laptop) string {
	c := l.Conversation()
	c.User(centsWords)
	c.Assistant("I like cents too.")
	c.Stop()
	return domain.ConversationID("claude-code", c.Session)
}

func TestAModelThatMisbehavesWritesNoCard(t *testing.T) {
	l, model, ledger := observed(t)
	model.Next(
		scripted.Call("propose_decision", scripted.Args{"title": "Money", "rationale": "invented", "evidence_ids": []string{"e404"}}),
		scripted.Call("propose_preference", scripted.Args{"title": "Money", "who": "user", "evidence_ids": []string{"e2"}}),
		scripted.Call("propose_decision", `{"title": "Money", "rationale`))
	model.Always(scripted.Call("search", scripted.Args{"query": "money", "purpose": "maintenance"}))
	conversation := sayCents(l)
	l.Run("wait")

	require.Empty(t, harness.JSON[domain.Card](l, "export"))
	require.Len(t, model.Requests(), 12)
	proposals, err := ledger.Proposals(t.Context(), conversation)
	require.NoError(t, err)
	var codes []domain.Code
	for _, p := range proposals {
		codes = append(codes, p.Code)
	}
	require.Equal(t, []domain.Code{domain.UnresolvableEvidence, domain.EvidenceRoleNotAllowed, domain.BadFieldValue}, codes)
	attempts, err := ledger.Attempts(t.Context(), conversation)
	require.NoError(t, err)
	require.Len(t, attempts, 1)
	require.True(t, attempts[0].Looped)
}

func TestAPassingFailureOfTheModelLosesNothing(t *testing.T) {
	const providerWords = "words-of-the-provider"
	for name, failure := range map[string]scripted.Reply{
		"429":      scripted.Fail(http.StatusTooManyRequests, providerWords),
		"500":      scripted.Fail(http.StatusInternalServerError, providerWords),
		"too long": scripted.TooLong(),
	} {
		t.Run(name, func(t *testing.T) {
			l, model, _ := observed(t)
			model.Next(failure)
			model.Propose(centsCard)
			sayCents(l)
			l.Run("wait")

			cards := harness.JSON[domain.Card](l, "search", "money")
			require.Len(t, cards, 1)
			require.Equal(t, centsWords, cards[0].Quotes[0].Text)
			require.Empty(t, l.FilesHolding(providerWords))
		})
	}
}

func TestAReplyIsTakenUpToTheLimitAndRefusedByNamePastIt(t *testing.T) {
	l, model, _ := observed(t)
	reply := func(size int) scripted.Reply {
		body := `{"choices":[{"message":{"tool_calls":[{"id":"1","function":{"name":"propose_decision","arguments":` +
			`"{\"title\":\"Money is cents\",\"rationale\":\"drift\",\"evidence_ids\":[\"e1\"]}"}}],"content":"%s"}}]}`
		return scripted.Reply{Body: strings.Replace(body, "%s", strings.Repeat("x", size-len(body)+len("%s")), 1)}
	}
	model.Next(reply(8<<20+1), reply(8<<20))
	sayCents(l)
	l.Run("wait")
	require.Len(t, model.Requests(), 2)
	require.Len(t, harness.JSON[domain.Card](l, "search", "money"), 1)
	require.Equal(t, []string{filepath.Join(l.Home, "daemon.log")}, l.FilesHolding("over the limit of 8 MiB"))
}

func TestARefusedKeyMakesWorkWaitUntilItIsFixed(t *testing.T) {
	l, model, _ := observed(t)
	model.Always(scripted.Fail(http.StatusUnauthorized, "words-of-the-provider"))
	sayCents(l)
	require.Contains(t, l.Run("wait"), domain.BadKey.Advice())
	require.LessOrEqual(t, len(model.Requests()), 2, "one by itself, and one for the command")
	require.Empty(t, l.FilesHolding("words-of-the-provider"))

	model.Reset()
	model.Propose(centsCard)
	require.NotContains(t, l.Run("wait"), domain.BadKey.Advice())
	require.Len(t, harness.JSON[domain.Card](l, "search", "money"), 1)
}

func TestAnUnansweredIntentIsShownToTheUser(t *testing.T) {
	l, model, _ := observed(t)
	c := l.Conversation()
	c.User("remember that we ship on Fridays?\nremember that it rains") // even a question is kept if the user says so
	c.Stop()
	l.Run("wait")
	require.Len(t, model.Requests(), 3)
	require.Contains(t, l.Run("status"), "we ship on Fridays")
	require.Empty(t, harness.JSON[domain.Intent](l.In(l.HOME), "review"), "it belongs to its project")

	for _, intent := range harness.JSON[domain.Intent](l, "review") {
		if strings.Contains(intent.Text, "Fridays") {
			l.Run("review", "accept", intent.ID)
		} else {
			l.Run("review", "dismiss", intent.ID)
		}
		require.Contains(t, l.Try("review", "dismiss", intent.ID).Stderr, "not found")
	}
	require.Len(t, harness.JSON[domain.Card](l, "export"), 1)
	require.Contains(t, l.Run("search", "ship"), "on main: we ship on Fridays")
	require.NotRegexp(t, "Deferred|Declined", l.Run("status"))
}

func TestADeclinedIntentSaysWhyAndCanStillBeKept(t *testing.T) {
	l, model, _ := observed(t)
	model.Next(scripted.Call("decline_intent", scripted.Args{"intent_id": "i1", "reason": "it is about today only"}))
	c := l.Conversation()
	c.User("remember that lunch is at noon")
	c.Stop()
	l.Run("wait")
	require.Contains(t, l.Run("status"), "“remember that lunch is at noon”: it is about today only")
	require.Contains(t, l.Run("review", "--declined"), "Declined: it is about today only")
	require.Empty(t, harness.JSON[domain.Intent](l, "review"), "it asks for no answer")
	require.Empty(t, harness.JSON[domain.Intent](l.In(l.HOME), "review", "--declined"), "it belongs to its project")

	l.Run("review", "accept", harness.JSON[domain.Intent](l, "review", "--declined")[0].ID)
	require.Contains(t, l.Run("search", "lunch"), "lunch is at noon")
	require.NotContains(t, l.Run("status"), "Declined")
}

func TestAnIntentThatATeamsPoolDeclinedSaysWhyOnTheLaptop(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	model.When(scripted.Observing(), scripted.Call("decline_intent", scripted.Args{"intent_id": "i1", "reason": "it is about today only"}))
	l := harness.NewTeam(t, repotest.PostgresURL(t), 1, model.Env()...).Sharer("ada")
	l.Conversation().Turn("remember that lunch is at noon", "Noted.")
	harness.Await(t, "the reason", func() bool {
		l.Run("team", "sync")
		return strings.Contains(l.Run("review", "--declined"), "it is about today only")
	})
}

func TestManyIntentsWithoutACardBuryNothing(t *testing.T) {
	l, model, _ := observed(t)
	c := l.Conversation()
	c.User("remember that nobody answers")
	c.Stop()
	l.Run("wait")
	model.Always(scripted.Call("decline_intent", scripted.Args{"intent_id": "i1", "reason": "off topic"}))
	for i := range 31 {
		c.User(fmt.Sprintf("remember that lunch %d is late", i))
		c.Stop()
		l.Run("wait")
	}

	status := l.Run("status")
	require.Contains(t, status, "“remember that nobody answers”: the model never answered")
	require.Equal(t, 3, strings.Count(status, "off topic"))
	require.Contains(t, status, "lunch 30 is late")
	require.Contains(t, status, "28 more; see `tacit review --declined`")
	require.Equal(t, 32, strings.Count(l.Run("__complete", "review", "accept", ""), "\tremember that"))

	page := l.Page()
	first := page.Get("memory/intents")
	require.Equal(t, 30, strings.Count(first, "<blockquote"))
	require.Regexp(t, `(?s)nobody answers.*lunch 30 is late`, first)
	older := page.Get("memory/intents" + regexp.MustCompile(`\?after=\w+`).FindString(first))
	require.Equal(t, 2, strings.Count(older, "<blockquote"))
	require.Contains(t, older, "lunch 0 is late")
}

func TestTheObserversWhisperComesWithTheNextPrompt(t *testing.T) {
	l, model, _ := observed(t)
	model.Propose(centsCard)
	sayCents(l)
	l.Run("wait")

	model.Next(
		scripted.Call("search", scripted.Args{"query": "money", "purpose": "whisper"}),
		scripted.Func(func(r scripted.Request) scripted.Reply {
			return scripted.Call("deliver_whisper", scripted.Args{"card_id": r.Card("integer cents"), "quote_ids": []string{"q1"}})
		}))
	c := l.Conversation()
	c.User("add a discount field")
	c.Assistant("Added.")
	c.Stop()
	l.Run("wait")
	harness.Await(t, "the whisper", func() bool { return strings.Contains(c.Prompt("go on"), centsWords) })
}
