package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// markup would show, or run, if stored text were ever taken for HTML.
const markup = `"></textarea><img src=x onerror=alert(1)><script>alert(2)</script>`

// walker is a user in front of the page, in a narrow window.
type walker struct {
	*harness.Browser
	page harness.Page
}

func walk(t *testing.T, l *harness.Laptop) walker {
	w := walker{harness.NewBrowser(t), l.Page()}
	w.Window(380, 800, "dark")
	allow := []proto.BrowserPermissionType{proto.BrowserPermissionTypeClipboardReadWrite, proto.BrowserPermissionTypeClipboardSanitizedWrite}
	require.NoError(t, proto.BrowserGrantPermissions{Permissions: allow}.Call(w.Page.Browser()))
	require.NoError(t, proto.EmulationSetFocusEmulationEnabled{Enabled: true}.Call(w.Page))
	w.Open(w.page.URL)
	t.Cleanup(func() { require.Empty(t, w.Complaints()) })
	return w
}

// sees checks what the screen says, and what must hold of every screen.
func (w walker) sees(texts ...string) {
	w.T.Helper()
	shown := w.Text()
	for _, text := range texts {
		require.Contains(w.T, shown, text)
	}
	require.Empty(w.T, w.Eval(`() => [
		document.documentElement.scrollWidth > innerWidth && "it scrolls sideways",
		document.querySelector("main :is(img, script)") && "stored text became markup",
		[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].some(e => !e.labels.length && !e.ariaLabel) && "a field has no label",
		performance.getEntriesByType("resource").some(r => !r.name.startsWith(location.origin)) && "it loads from outside",
	].filter(Boolean).join()`), shown)
}

// does clicks, and checks the screen that follows.
func (w walker) does(label string, thenSees ...string) {
	w.T.Helper()
	w.Click(label)
	w.sees(thenSees...)
}

func (w walker) clipboard() string { return w.Eval(`() => navigator.clipboard.readText()`) }

func TestPage_WalkMemory(t *testing.T) {
	l, model := steeredLaptop(t)
	l.Run("import", l.Write("cards.jsonl", `
{"id":"old","bucket":"decision","title":"Deploy on Fridays","fields":{"rationale":"quiet"},"quote":"deploy on Fridays","date":"2026-01-05"}
{"id":"new","bucket":"decision","title":"Deploy on Mondays","fields":{"rationale":"staffed"},"quote":"we deploy on Mondays","date":"2026-06-05","supersedes":"old","links":[{"card":"lock","relation":"contradicts"}]}
{"id":"lock","bucket":"gotcha","title":"The zebra lock hangs","fields":{"symptom":"it hangs","fix":"restart it"},"quote":"the zebra lock hangs"}`))
	blog := l.In(l.Repository("blog", "git@example.com:acme/blog.git"))
	byHand := harness.JSON[domain.Card](blog, "remember", "the blog deploys by hand "+markup)[0]
	agent := l.MCP(t.Context())
	agent.Call("flag", "id", "lock", "reason", "it was mended "+markup)
	agent.Call("flag", "id", "new", "reason", "the calendar differs")
	blog.MCP(t.Context()).Call("flag", "id", byHand.ID, "reason", "there is a pipeline")
	harness.Await(t, "a card is whispered", func() bool { return l.Conversation().Prompt("why does the zebra lock hang?") != "" })
	model.When(func(r scripted.Request) bool { return r.Intent("lunch") != "" && r.Round() == 0 }, scripted.Func(func(r scripted.Request) scripted.Reply {
		return scripted.Call("decline_intent", scripted.Args{"intent_id": r.Intent("lunch"), "reason": "off topic " + markup})
	}))
	c := l.Conversation()
	c.User("remember that the canary is in eu-north\nremember that lunch is at noon")
	c.Stop()
	l.Run("wait")

	w := walk(t, l)
	w.does("Memory", "Deploy on Mondays", "The zebra lock hangs", markup)
	w.Leaving(func() { // by keyboard alone
		require.NoError(t, w.Page.Keyboard.Type(input.Slash, 'd', 'e', 'p', 'l', 'o', 'y', input.Enter))
	})
	w.sees("Deploy on Mondays", "the blog deploys")
	require.NotContains(t, w.Text(), "zebra")
	w.Fill("Project", "shop")
	w.Fill("As of", "2026-03-01")
	w.does("Search", "Deploy on Fridays")
	require.NotContains(t, w.Text(), "Mondays")
	w.does("Back to today", "Deploy on Mondays")
	require.NotContains(t, w.Text(), "the blog deploys")
	w.Fill("Bucket", "gotcha")
	w.does("Search", "No card matches")

	w.does("Whispers", "The zebra lock hangs", "Matched the prompt", "zebra")
	w.does("Chosen by the observer", "Nothing whispered in this way yet")
	w.does("Review", "it was mended "+markup)
	w.does("The zebra lock hangs", "contradicts", "Matched the prompt")
	w.does("Deploy on Mondays", "we deploy on Mondays", "Deploy on Fridays", "version 2")
	w.Press("Correct this card")
	w.Fill("Title", "Deploy on Tuesdays")
	w.Fill("Rationale", "n/a")
	w.does("Save as a new version", `needs the field "rationale"`)
	w.Fill("Rationale", markup)
	w.does("Save as a new version", "Saved as version 3", "Deploy on Tuesdays", markup)
	require.Contains(t, l.Run("search", "deploy"), "Deploy on Tuesdays")

	w.Open(w.page.URL + "memory/review")
	w.does("Accept", "Accepted.")
	require.Contains(t, l.Run("search", "zebra"), "No card matches")
	w.does("Dismiss", "Nothing to review")

	w.does("Not kept", "the canary is in eu-north", "the model never answered", "lunch is at noon", "Declined: off topic "+markup)
	w.does("Dismiss", "Dismissed.")
	w.does("Keep these words", "Remembered.", "Conversation")
	require.Contains(t, w.page.Get("memory/intents"), "Every request has its card")

	w.does("Memory")
	w.Press("Add a card in your own words")
	w.Fill("What to remember", "the quokka service is retired")
	w.does("Remember", "Remembered.", "the quokka service is retired")
	w.Press("Forget this card")
	w.does("Forget for good", "Forgotten for good.")
	require.Empty(t, l.FilesHolding("quokka"))
}

func TestPage_WalkConversationsAndDirectives(t *testing.T) {
	l, model := steeredLaptop(t, testFirst)
	l.Run("stop")
	l.Configure("[steering]\napprove_directives = true\ntrend_turns = 1\n[enrichment]\nenabled = true\ntimeout = \"4s\"\n")
	l.Run("directives", "add", smallDiffs)
	l.Run("wait")
	model.When(scripted.Offers("add_note"), scripted.Call("add_note", scripted.Args{"note": "They will want it tested."}))
	c, _ := opened(l)
	for told := ""; !strings.Contains(told, "want it tested"); { // a busy machine may miss a note
		told = c.Turn("Add the walrus page "+markup, "Done.")
	}
	c.User(complaint)
	c.Shell("make test", "FAIL", true)
	c.Assistant("Mended.")
	c.Stop()
	l.Run("wait")

	w := walk(t, l)
	w.sees("Turns you corrected", "Messy turns", "Tokens per turn", "of 1,000,000", "Health")
	w.does("Conversations", "Add the walrus page")
	w.does("Add the walrus page", markup, "corrected", "messy", "They will want it tested.", "1 tool error", "They expect tests.")
	w.does("Not a correction", "marked by you")
	require.Contains(t, l.Run("turns", "--json"), `"marked_by":"user"`)
	w.does("Undo my mark", "marked by the detector")
	w.does("Analyze", "Analysed.", "manual")
	w.does("Mark corrected", "Marked as corrected.")

	release := make(chan struct{})
	model.When(scripted.Offers("set_directives"), scripted.Func(func(scripted.Request) scripted.Reply {
		select {
		case <-release:
		case <-t.Context().Done():
		}
		return scripted.Call("set_directives", scripted.Args{"directives": []string{testFirst}})
	}))
	w.does("Conversations")
	w.does("Learn from my last 20 turns")
	w.Await("Writing directives")
	close(release)
	w.Await("Learned from")

	w.does("See the directives", smallDiffs, testFirst, "until you start it")
	w.does("Start trial", "trial 0/10")
	w.does(testFirst, "Learned from", "Before")
	w.Press("Copy")
	w.Await("Copied")
	require.Equal(t, strings.TrimSpace(l.Run("directives", "receipt", directivesOf(l)[testFirst].ID)), strings.TrimSpace(w.clipboard()))
	w.does("Switch off", "Switched off.")
	w.does("Switch on", "queued")
	w.Press("Remove this directive")
	w.does("Remove for good", "Removed.")
	require.NotContains(t, directivesOf(l), testFirst)

	w.Fill("New directive", "Quote "+markup)
	w.does("Add", "Added.")
	w.does("Quote ", markup)
	w.Fill("Wording", "Prefer plain SQL.")
	w.does("Save wording", "version 2")
	w.Fill("Applies", "shop")
	w.does("Move", "Moved.")
	require.Equal(t, "shop", directivesOf(l)["Prefer plain SQL."].Scope)
	w.does("Prove it", "no verdict yet")
	w.does("Directives", "Prefer plain SQL.")
	w.does("Proof", "no verdict yet")
	w.does("Stop the proof", "with no verdict")
	require.False(t, harness.JSON[steering.Proof](l, "prove")[0].Running)

	w.does("Conversations")
	w.does("Add the walrus page")
	w.Press("Forget this conversation")
	w.does("Forget for good", "Forgotten for good.")
	require.Empty(t, l.FilesHolding("walrus"))
}

func TestPage_WalkImproveSettingsAndOverview(t *testing.T) {
	const key = "key-that-stays-unseen"
	l, model := steeredLaptop(t)
	l.Run("stop")
	l.Configure("# mine\n[llm]\napi_key = \"" + key + "\"\n[steering]\nstyle_every = 1\n")
	l.Run("wait")
	c, _ := opened(l)
	talk(c, 2, 1)
	l.Run("wait")
	model.When(scripted.Offers("rewrite"), scripted.Call("rewrite", scripted.Args{"improved_prompt": "fix the cart " + markup, "explanation": "Names it."}))
	model.When(scripted.Offers("add_style_rules"), scripted.Call("add_style_rules", scripted.Args{"rules": []string{"Keep rewrites short."}}))

	w := walk(t, l)
	w.does("Improve", "Wanted tests run.", "trust 0.00")
	w.Fill("Draft", "fix the bug")
	w.does("Rewrite", "Names it.", markup)
	require.Equal(t, "bug", w.Eval(`() => document.querySelector("del").textContent`))
	w.does("Apply and copy", "Applied.", "applied 1")
	require.Equal(t, "fix the cart "+markup, w.clipboard())
	w.does("A good rewrite", "trust 0.50")
	w.Press("A poor rewrite")
	w.Fill("What was wrong", "too long")
	w.does("Send", "trust -0.50")
	l.Run("wait")
	model.When(scripted.Offers("rewrite"), scripted.Call("rewrite", scripted.Args{"improved_prompt": "", "explanation": "All there."}))
	w.does("Rewrite", "Already complete", "Keep rewrites short.")
	require.NotContains(t, w.Text(), "Apply and copy")

	w.does("Settings", "Set by TACIT_LLM_MODEL")
	require.NotContains(t, w.page.Get("settings"), key)
	w.Fill("Background tokens", "250000")
	w.Fill("Folders never to read", "secret")
	w.Press("Learn from good turns")
	w.does("Save settings", "takes whole paths")
	w.Fill("Folders never to read", "/srv/a\n\n/srv/b")
	w.does("Save settings", "Saved, and in effect.")
	saved, err := os.ReadFile(filepath.Join(l.Home, "config.toml"))
	require.NoError(t, err)
	for _, line := range []string{"# mine", key, "daily_tokens = 250000", "learn_from_good = false", "never_read = ['/srv/a', '/srv/b']"} {
		require.Contains(t, string(saved), line)
	}
	require.NotContains(t, string(saved), "base_url", "the environment's settings stay out of the file")

	w.does("Overview", "of 250,000")
	w.does("Pause capture", "Capture is paused everywhere")
	w.does("Resume", "Resumed.")
	model.Always(scripted.Fail(401, "bad key"))
	c.Turn("remember that the key is due for a change", "Noted.")
	l.Run("wait")
	w.does("Overview", string(domain.BadKey))
	model.Reset()
	w.does("Start it now", "All pending work is started.")
	w.Await("that the model never answered")
	w.Click("Queues in asynqmon")
	w.Await(string(domain.QueueQuick))
}

func TestPage_PlotsAProofOnlyOnceItHasAVerdict(t *testing.T) {
	l, _ := steeredLaptop(t)
	l.Run("directives", "add", testFirst)
	id := directivesOf(l)[testFirst].ID
	l.Run("prove", "start", id)
	page := l.Page()
	for directivesOf(l)[testFirst].Proof.Running {
		require.NotContains(t, page.Get("directives/"+id), "<polygon")
		for range 8 {
			c, context := opened(l)
			talk(c, 6, map[bool]int{false: 5}[strings.Contains(context, testFirst)])
		}
	}
	require.Regexp(t, `(?s)helps: corrections \d+% → 0% \(interval \d+ to \d+ points fewer\), \d+ turns.*<polygon`, page.Get("directives/"+id))
}
