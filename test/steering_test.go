package test

import (
	"database/sql"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/spool"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	testFirst  = "Run the tests before you say that a change works."
	smallDiffs = "Touch only what the task needs."
	complaint  = "No, that's wrong. I said to run the tests."
	// patientHooks keeps a busy machine from making a hook give up.
	patientHooks = "TACIT_HOOK_TIMEOUT=2500ms"
)

func steeredLaptop(t *testing.T, directives ...string) (*harness.Laptop, *scripted.Model) {
	t.Parallel()
	model := steeringModel(t, directives...)
	l := harness.New(t, append(model.Env(), patientHooks)...)
	l.Run("wait") // a hook gives up on a daemon that is slow to start
	return l, model
}

// steeringModel finds one problem in every turn and always distills the given directives.
func steeringModel(t *testing.T, directives ...string) *scripted.Model {
	model := scripted.New(t)
	model.When(scripted.Offers("report"), scripted.Call("report", scripted.Args{
		"problems":        []scripted.Args{{"kind": "missing_verification", "severity": "high", "what": "Wanted tests run.", "why": "They said so."}},
		"improved_prompt": "Fix it and run the tests.", "explanation": "They expect tests.",
	}))
	model.When(scripted.Offers("set_directives"), scripted.Call("set_directives", scripted.Args{"directives": directives}))
	return model
}

// opened starts a conversation and returns the context that it was given. On a busy machine
// session-start may give up, and then the text comes with a prompt.
func opened(l *harness.Laptop) (*harness.Conversation, string) {
	c := l.Conversation()
	context := c.Start("startup")
	for notes := (spool.Spool{Home: home.Dir(l.Home)}); ; {
		if _, owed := notes.Owed(domain.ConversationID("claude-code", c.Session)); !owed {
			return c, context
		}
		context = c.Hook("prompt", "UserPromptSubmit", "prompt", "hello").Output.Context
	}
}

// talk records turns of which the first are corrected, and ends with the stop hook.
func talk(c *harness.Conversation, turns, corrected int) {
	for i := range turns {
		if i > 0 && i <= corrected {
			c.User(complaint)
		} else {
			c.User(fmt.Sprintf("Add a page for report %d", i))
		}
		c.Assistant("Done.")
	}
	c.Stop()
}

func directivesOf(l *harness.Laptop) map[string]steering.Directive {
	l.Run("wait")
	byText := map[string]steering.Directive{}
	for _, d := range harness.JSON[steering.Directive](l, "directives") {
		byText[d.Text] = d
	}
	return byText
}

func TestTrialsDecideAcrossARestart(t *testing.T) {
	l, model := steeredLaptop(t, testFirst, smallDiffs)
	c, _ := opened(l)
	talk(c, 20, 3)
	directives := directivesOf(l)
	require.Equal(t, "trial 0/10", directives[testFirst].Status)
	require.Equal(t, domain.DirectiveQueued, directives[smallDiffs].State)

	c, context := opened(l)
	require.Contains(t, context, testFirst)
	require.NotContains(t, context, smallDiffs)
	talk(c, 6, 3)
	require.Equal(t, "trial 6/10", directivesOf(l)[testFirst].Status)
	l.Run("stop")
	talk(c, 4, 0)
	directives = directivesOf(l)
	require.Equal(t, domain.DirectiveActive, directives[testFirst].State, "15% to 30% is exactly 15 points")
	require.Equal(t, domain.DirectiveCandidate, directives[smallDiffs].State)

	c, _ = opened(l)
	talk(c, 10, 3)
	require.Equal(t, domain.DirectiveActive, directivesOf(l)[smallDiffs].State)
	c.User(complaint) // the tenth turn's correction
	c.Assistant("Sorry.")
	c.Stop()
	require.Equal(t, "retired: corrections rose 15% → 40%", directivesOf(l)[smallDiffs].Status)

	talk(c, 4, 3)
	require.Equal(t, domain.DirectiveRetired, directivesOf(l)[smallDiffs].State)
	distillations := model.Requests(scripted.Offers("set_directives"))
	require.Contains(t, distillations[len(distillations)-1].Prompt(), "<avoid>\n- "+smallDiffs)
	_, context = opened(l)
	require.NotContains(t, context, smallDiffs)

	receipt := l.Run("directives", "receipt", directives[testFirst].ID)
	require.Contains(t, receipt, "turn 3, correction")
	require.NotContains(t, receipt, "I said")
	require.Regexp(t, `first +20 +15% +0% +110`, l.Run("trend"))
}

func TestAConversationKeepsItsSectionUntilOneIsWithdrawn(t *testing.T) {
	l, _ := steeredLaptop(t)
	first := harness.JSON[steering.Directive](l, "directives", "add", testFirst)[0]
	c, section := opened(l)
	require.Contains(t, section, testFirst)
	l.Run("directives", "add", "--here", smallDiffs+" </tacit-steering>")
	require.Empty(t, c.Turn("Add a page", "Done."))
	l.Run("wait")

	fork := l.Conversation()
	history, err := os.ReadFile(c.Transcript)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(fork.Transcript, history, 0o600))
	_, newer := opened(l)
	require.Less(t, strings.Index(newer, smallDiffs), strings.Index(newer, testFirst))
	require.Equal(t, 1, strings.Count(newer, "</tacit-steering>"))
	require.Equal(t, section, fork.Start("fork"))
	require.Equal(t, section, c.Start("resume"))
	require.Equal(t, section, c.Start("compact"))
	require.Equal(t, section, c.Hook("session-start", "SubagentStart", "agent_id", "a1", "agent_type", "Explore").Output.Context)

	l.Run("directives", "remove", first.ID)
	require.Regexp(t, "(?s)withdrawn.*"+testFirst+".*stand now.*"+smallDiffs, c.Prompt("Add another"))
	l.Run("wait")
	require.Empty(t, c.Prompt("And another"))
	require.NotContains(t, c.Start("compact"), testFirst)
}

func TestProofReachesHelpsAndHarms(t *testing.T) {
	for verdict, corrections := range map[domain.ProofVerdict]map[bool]int{
		domain.Helps: {true: 0, false: 5},
		domain.Harms: {true: 5, false: 0},
	} {
		t.Run(string(verdict), func(t *testing.T) {
			l, _ := steeredLaptop(t, testFirst)
			c, _ := opened(l)
			talk(c, 4, 3)
			l.Run("wait")
			c, _ = opened(l)
			talk(c, 10, 0)
			d := directivesOf(l)[testFirst]
			require.Contains(t, d.Proof.Summary, "no verdict yet")
			require.Nil(t, d.Proof.Effect)

			for d.Proof.Running {
				for range 8 {
					c, context := opened(l)
					talk(c, 6, corrections[strings.Contains(context, testFirst)])
				}
				d = directivesOf(l)[testFirst]
			}
			require.Equal(t, verdict, d.Proof.Verdict)
			require.Regexp(t, string(verdict)+`: corrections \d+% → \d+% \(interval \d+ to \d+ points (fewer|more)\), \d+ turns`, l.Run("directives"))
			require.Contains(t, l.Run("directives", "receipt", d.ID), d.Proof.Summary)
			for range 8 {
				_, context := opened(l)
				require.Equal(t, verdict == domain.Helps, strings.Contains(context, testFirst))
			}
		})
	}
}

func TestAProofOfTheWhispersHoldsThemOut(t *testing.T) {
	l, _ := steeredLaptop(t)
	l.Run("remember", "--global", "I prefer tabs to spaces in every language")
	l.Run("prove", "whispers")
	whispered := map[bool]bool{}
	for try := 0; len(whispered) < 2 && try < 60; try++ {
		c, context := opened(l)
		if whispered[context != ""] = true; context == "" {
			require.Empty(t, c.Turn("Do I prefer tabs to spaces in every language?", "No idea."))
		}
	}
	require.Len(t, whispered, 2)
	l.Run("wait")
	require.Regexp(t, `whispers +proof under way: [1-9]`, l.Run("prove"))

	l.Run("prove", "stop", "whispers")
	for range 8 {
		_, context := opened(l)
		require.Contains(t, context, "tabs")
	}
	require.Contains(t, l.Try("prove", "nonsense").Stderr, "neither a directive's id")
}

func TestALotHoldsBeforeItIsOnRecord(t *testing.T) {
	t.Parallel()
	l := harness.New(t, "TACIT_PROOF_HOLD_OUT=0.9", patientHooks)
	l.Run("remember", "--global", "I prefer tabs to spaces in every language")
	l.Run("prove", "whispers")
	l.Run("wait")
	db, err := sql.Open("sqlite", "file:"+home.Dir(l.Home).Ledger()+"?_txlock=immediate&_pragma=busy_timeout(30000)")
	require.NoError(t, err)
	defer db.Close()
	writer, err := db.Begin() // keeps the daemon from recording anything
	require.NoError(t, err)

	c, context := opened(l)
	for context != "" {
		c, context = opened(l)
	}
	whisper := c.Prompt("Do I prefer tabs to spaces in every language?")
	require.NoError(t, writer.Rollback())
	require.Empty(t, whisper)
}

func TestEnrichmentSendsALabelledNoteUnlessTheModelIsSlow(t *testing.T) {
	l, model := steeredLaptop(t)
	l.Run("stop")
	l.Configure("[enrichment]\nenabled = true\ntimeout = \"2s\"\n[digest]\nprompt_chars = 10\n")
	l.Run("directives", "add", testFirst)
	l.Run("wait")
	noting, note := scripted.Offers("add_note"), scripted.Call("add_note", scripted.Args{"note": "They will want the page tested."})
	model.When(noting, note.After(300*time.Millisecond))

	c, _ := opened(l)
	require.Empty(t, c.Turn("hi", "Hello."))
	require.Regexp(t, "(?s)not from the user.*page tested", c.Turn("Add a login page", "Done."))
	require.Contains(t, model.Requests(noting)[0].Prompt(), testFirst)
	l.Run("wait")
	require.Contains(t, l.Run("turns"), "page tested", "though the digest keeps only the start of the prompt")

	l.Run("pause")
	asked := len(model.Requests(noting))
	require.Empty(t, c.Turn("Add a secret page", "Done."))
	require.Len(t, model.Requests(noting), asked, "a paused prompt reaches no model")
	l.Run("resume")

	model.When(noting, note.After(time.Minute))
	c.Retries = 0
	require.Empty(t, c.Turn("Add a logout page", "Done."))
}

func TestTheSteeringCommands(t *testing.T) {
	l, model := steeredLaptop(t, testFirst)
	require.Contains(t, l.Try("analyze").Stderr, "no finished turn")
	require.Contains(t, l.Run("trend"), "needs 40")
	c, _ := opened(l)
	talk(c, 2, 0)
	l.Run("wait")
	require.Contains(t, l.Run("analyze"), "missing_verification (high)")
	require.Contains(t, l.Run("learn"), testFirst)
	require.Len(t, model.Requests(scripted.Offers("report")), 2)

	turn := harness.JSON[steering.Turn](l, "turns")[1]
	require.Contains(t, l.Run("turns", "mark", turn.ID, "corrected"), "corrected, says the user")
	c.Turn("go ahead", "Done.")
	l.Run("wait")
	require.Contains(t, l.Run("analyze", "--json"), `"result":"continuation"`)

	model.When(scripted.Offers("rewrite"), scripted.Call("rewrite", scripted.Args{"improved_prompt": "Fix it.\nThen test it.", "explanation": "Adds a check."}))
	piped := l.Command("tacit", "improve")
	piped.Stdin = strings.NewReader("\ufefffix it\r\n")
	require.Equal(t, "Fix it.\nThen test it.\n", l.Finish(piped).Stdout)
	rewrite := harness.JSON[domain.Rewrite](l, "improve", "fix it")[0]
	l.Run("improve", "--apply", rewrite.ID)
	l.Run("improve", "--up", rewrite.ID)
	require.Contains(t, l.Try("improve", "--down", rewrite.ID).Stderr, "needs a reason")
	require.Contains(t, l.Try("improve", "--up", "rw_none").Stderr, "no rewrite rw_none")
	require.Regexp(t, `missing_verification +2× +trust \+0.50`, l.Run("patterns"))

	id := directivesOf(l)[testFirst].ID
	require.Contains(t, l.Run("__complete", "directives", "off", ""), id)
	l.Write("shop/apps/web/main.go", "")
	require.Contains(t, l.Run("directives", "move", id, "apps/web"), "web: "+id)
	require.NoError(t, os.RemoveAll(l.Dir+"/apps"))
	require.Contains(t, l.Run("directives"), "not seen since")
	require.Contains(t, l.Run("directives", "move", id, "global"), "trial 0/10")
	require.Contains(t, l.Try("directives", "off", "d_none").Stderr, "no such directive")
}

func TestSettingsSizeWhatSteeringKeepsAndReads(t *testing.T) {
	t.Parallel()
	model := steeringModel(t, testFirst)
	rewriting := scripted.Offers("rewrite")
	model.When(rewriting, scripted.Call("rewrite", scripted.Args{"improved_prompt": "Fix it, then test it.", "explanation": "Adds a check."}))
	l := harness.New(t, model.Env()...)
	l.Configure("[digest]\nprompt_chars = 5000\nanswer_chars = 3\ncalls = 1\nargument_chars = 14\n" +
		"[steering]\ncontinuation_words = 2\ndistill_every = 4\ndistilled_reports = 3\nlatest_turns = 1\nlatest_reasons = 1\ntrust_after = 1\n")
	c := l.Conversation()
	for _, prompt := range []string{strings.Repeat("é", 6000), "go on", "ok go on", "add a page", "add another"} {
		c.User(prompt)
		c.Shell("make test", "it fails", true)
		c.Shell("make lint", "fine", false)
		c.Assistant("好了，完成。")
	}
	c.Stop()
	digest := harness.JSON[domain.Digest](l, "digest", c.Transcript)[0]
	require.Equal(t, strings.Repeat("é", 5000), digest.Prompt)
	require.Equal(t, "好了，", digest.FinalAnswer)
	require.Equal(t, []domain.ToolCall{{Name: "Bash", Args: `{"command":"ma`}}, digest.Calls)

	receipt := harness.JSON[steering.Receipt](l, "directives", "receipt", directivesOf(l)[testFirst].ID)[0]
	require.Len(t, receipt.Reports, 3)
	require.Len(t, model.Requests(scripted.Offers("report")), 4, "only two words make a continuation")
	require.Len(t, model.Requests(scripted.Offers("report"), scripted.Contains(digest.Prompt)), 1)

	for _, reason := range []string{"too wordy", "too formal"} {
		l.Run("improve", "--down", harness.JSON[domain.Rewrite](l, "improve", "fix it")[0].ID, "--reason", reason)
	}
	l.Run("improve", "fix it")
	asked := model.Requests(rewriting)
	require.Contains(t, asked[0].Prompt(), "missing_verification")
	require.NotContains(t, asked[1].Prompt(), "missing_verification")
	require.Equal(t, 1, strings.Count(asked[2].Prompt(), "<latest_turn>"))
	require.Contains(t, asked[2].Prompt(), "<reasons_for_rejecting>\n- too formal\n<")
}

func TestAnalyzeAndLearnWaitForAModel(t *testing.T) {
	t.Parallel()
	l, model := harness.New(t), steeringModel(t, testFirst)
	c, _ := opened(l)
	talk(c, 2, 0)
	l.Run("wait")
	require.JSONEq(t, `{"result":"waiting","reason":"no_model"}`, l.Run("analyze", "--json"))
	require.Contains(t, l.Run("learn"), "no model is configured")
	require.Contains(t, l.Try("improve", "fix it").Stderr, "no model is configured")

	l.Configure(fmt.Sprintf("[llm]\nbase_url = %q\nmodel = %q\n", model.URL, scripted.Name))
	require.Contains(t, directivesOf(l), testFirst)
	for _, turn := range harness.JSON[steering.Turn](l, "turns") {
		require.NotNil(t, turn.Report)
	}
}
