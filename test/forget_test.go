package test

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// requireGoneForGood also reads a copy of the transcript, as a fork or a restored backup would bring it.
func requireGoneForGood(t *testing.T, c *harness.Conversation) {
	const words = "quokkazebra"
	t.Helper()
	require.Empty(t, c.FilesHolding(words))
	transcript, err := os.ReadFile(c.Transcript)
	require.NoError(t, err)
	c.Run("ingest", "--yes", c.Write("copy.jsonl", string(transcript)))
	c.Turn("and now something else", "Fine.")
	c.Run("wait")
	require.Empty(t, c.FilesHolding(words))
	require.NotContains(t, c.Run("search", words), words)
}

func TestForget_LeavesNoByte(t *testing.T) {
	t.Parallel()
	const said = "remember that the vault mascot is a quokkazebra"
	for what, name := range map[string]func(*harness.Conversation) string{
		"card": func(c *harness.Conversation) string {
			return harness.JSON[domain.Card](c.Laptop, "search", "vault mascot")[0].ID
		},
		"conversation": func(c *harness.Conversation) string { return c.Session },
		"project":      func(*harness.Conversation) string { return "--project" },
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			l := harness.New(t)
			elsewhere := l.In(l.Repository("blog", "git@example.com:acme/blog.git"))
			elsewhere.Run("remember", "posts go out on Tuesdays")
			c := l.Conversation()
			c.Turn("hello there", "Hello.")
			c.Turn(said, "A quokkazebra it is.")
			l.Run("wait")
			l.Run("search", "vault")
			echo := l.Conversation()
			require.Contains(t, echo.Turn("who is the vault mascot?", "The vault mascot is a quokkazebra."), said)
			l.Run("wait")
			require.NotEmpty(t, l.FilesHolding("quokkazebra"))

			l.Run("forget", name(c), "--yes")
			requireGoneForGood(t, c)
			require.Empty(t, l.Conversation().Prompt("who is the vault mascot?"))
			require.Contains(t, elsewhere.Run("search", "posts"), "Tuesdays")
		})
	}
}

func TestForget_SparesAnotherCardOfTheSameMessage(t *testing.T) {
	t.Parallel()
	model := scripted.New(t)
	model.Propose(
		scripted.Card{Bucket: "decision", Args: scripted.Args{"title": "The mascot is a quokkazebra", "rationale": "voted"}, Citing: "mascot"},
		scripted.Card{Bucket: "decision", Args: scripted.Args{"title": "Amounts are integer cents", "rationale": "rounding"}, Citing: "mascot"},
	)
	l := harness.New(t, model.Env()...)
	c := l.Conversation()
	c.Turn("We decided that the mascot is a quokkazebra. Also, amounts are integer cents.", "Understood.")
	l.Run("wait")
	l.Run("forget", harness.JSON[domain.Card](l, "search", "voted")[0].ID, "--yes")
	requireGoneForGood(t, c)
	require.Contains(t, l.Run("search", "rounding"), "“Also, amounts are integer cents.”")
}

func TestForget_CtrlCAtTheQuestionErasesNothing(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Run("remember", "the canary region is eu-north")
	keyboard, typing, err := os.Pipe()
	require.NoError(t, err)
	defer typing.Close()
	cmd := l.Command("tacit", "forget", "--project")
	cmd.Stdin = keyboard
	question, err := cmd.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	said := bufio.NewReader(question)
	_, err = said.ReadString('?')
	require.NoError(t, err)

	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	rest, _ := io.ReadAll(said)
	require.Error(t, cmd.Wait())
	require.Contains(t, string(rest), "nothing was done\n")
	require.Contains(t, l.Run("export"), "eu-north")
}

func TestForget_NamesAForkThatHoldsTheSameTurns(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	parent, fork := l.Conversation(), l.Conversation()
	parent.Turn("the mascot is a quokkazebra", "Noted.")
	l.Run("wait")
	shared, err := os.ReadFile(parent.Transcript)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(fork.Transcript, []byte(strings.ReplaceAll(string(shared), parent.Session, fork.Session)), 0o600))
	fork.Turn("and what does it eat?", "Leaves.")

	parentID := domain.ConversationID("claude-code", parent.Session)
	require.Contains(t, l.Run("forget", fork.Session, "--yes"), "stay until you forget that too: "+parentID)
	require.NotContains(t, l.Run("forget", parentID, "--yes"), "stay until")
	requireGoneForGood(t, fork)
}

func TestPause_WhatHappensMeanwhileIsNeverRead(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	c, unhooked := l.Conversation(), l.Conversation()
	other := l.In(l.Repository("blog", "git@example.com:acme/blog.git"))
	c.Turn("remember that before counts", "Noted.")
	l.Run("pause", "--project")
	c.Turn("remember that the mascot is a quokkazebra", "A quokkazebra.")
	unhooked.User("remember that a quokkazebra bites")
	other.Conversation().Turn("remember that elsewhere counts", "Noted.")
	require.Contains(t, l.Run("status"), "Paused")
	l.Run("resume")
	c.Turn("remember that afterwards counts", "Noted.")
	l.Run("ingest", "--yes")

	requireGoneForGood(t, c)
	require.Len(t, harness.JSON[domain.Card](l, "search", "counts"), 2)
	require.Len(t, harness.JSON[domain.Card](other, "search", "counts"), 1)
}

func TestPause_ATurnBegunInItStaysOutAfterIt(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	hooked, unhooked, wordless := l.Conversation(), l.Conversation(), l.Conversation()
	l.Run("pause")
	hooked.Prompt("who is the mascot?")
	unhooked.User("who is the mascot?")
	wordless.User("<private>who is the mascot?</private>")
	l.Run("resume")
	for _, c := range []*harness.Conversation{hooked, unhooked, wordless} {
		c.Shell("cat mascot", "quokkazebra", false)
		c.Assistant("A quokkazebra.")
		c.Turn("remember that "+c.Session+" counts", "Noted.")
		requireGoneForGood(t, c)
		require.Contains(t, l.Run("export"), c.Session+" counts")
	}
}

func TestPause_TheSubagentsOfATurnBegunInItStayOut(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	c := l.Conversation()
	c.Turn("hello", "Hello.")
	l.Run("pause")
	c.Prompt("find out about the quokkazebra")
	early, background := c.Subagent(), c.Subagent()
	early.User("look for the quokkazebra")
	background.User("watch the quokkazebra")
	l.Run("resume")
	early.Assistant("The quokkazebra is in the vault.")
	late := c.Subagent()
	late.User("feed the quokkazebra")
	c.Assistant("Done.")
	c.Prompt("now something else")
	l.Run("ingest", "--yes")
	background.Assistant("The quokkazebra sleeps.")
	c.Subagent().User("a later subagent counts")
	c.Stop()
	l.Run("wait")

	l.Run("ingest", "--yes")
	require.Empty(t, l.FilesHolding("quokkazebra"))
	require.NotEmpty(t, l.FilesHolding("a later subagent counts"))
}

func TestPause_ALongTurnsPromptIsNoReplyToTheTurnBefore(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	c := l.Conversation()
	c.User("remember that the past counts")
	c.Assistant("Noted.")
	l.Run("pause")
	c.User("no, the mascot is a quokkazebra")
	for range 120 { // more than is stored in one go
		c.Shell("cat notes", strings.Repeat("a line of a file\n", 700), false)
	}
	l.Run("resume")
	l.Run("ingest", "--yes", c.Transcript)
	require.Contains(t, l.Run("export"), "the past counts")
	requireGoneForGood(t, c)
}

func TestPause_OfAPlainFolderCoversThoseBelowButNoRepository(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	folder := func(name string) *harness.Laptop { return l.In(filepath.Dir(l.Write(name+"/file", ""))) }
	notes, below, beside := folder("notes"), folder("notes/2026"), folder("notes2")
	repository := l.In(l.Repository("notes/site", "git@example.com:acme/site.git"))
	below.Conversation().User("remember that the past counts")
	notes.Run("forget", "--project", "--yes")
	notes.Run("pause", "--project")
	below.Conversation().Turn("remember that the mascot is a quokkazebra", "Noted.")
	beside.Conversation().Turn("remember that a neighbour counts", "Noted.")
	repository.Conversation().Turn("remember that a repository counts", "Noted.")
	notes.Run("resume")
	l.Run("ingest", "--yes")
	require.Empty(t, l.FilesHolding("quokkazebra"))
	for _, place := range []*harness.Laptop{below, beside, repository} {
		require.Contains(t, place.Run("export"), " counts")
	}
}

func TestPauseAndForget_OutlastAMerge(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	old := l.In(l.Repository("old", "git@example.com:acme/old.git"))
	l.Conversation().User("remember that the other past counts")
	old.Conversation().User("remember that the mascot was a quokkazebra")
	old.Run("remember", "--global", "I prefer tabs")
	old.Run("forget", "--project", "--yes")
	old.Run("pause", "--project")
	l.Run("project", "merge", "../old", "--yes")
	old.Conversation().Turn("remember that the mascot is a quokkazebra", "Noted.")
	require.Contains(t, old.Run("resume"), "capturing everywhere")
	l.Run("ingest", "--yes")
	require.Empty(t, l.FilesHolding("quokkazebra"))
	require.Contains(t, l.Run("export"), "the other past counts")
	require.Contains(t, l.Run("export"), "I prefer tabs")
}

func TestPause_AResumedConversationKeepsItsPast(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	c := l.Conversation()
	c.User("remember that the past counts")
	c.Assistant("Noted.")
	l.Run("pause")
	c.Start("resume")
	c.Turn("remember that the mascot is a quokkazebra", "Noted.")
	l.Run("resume")
	requireGoneForGood(t, c)
	require.Contains(t, l.Run("export"), "the past counts")
}

func TestNeverRead_LeavesAFolderAlone(t *testing.T) {
	t.Parallel()
	l := harness.New(t)
	l.Configure("[capture]\nnever_read = ['~/clients']\n")
	client := l.In(l.Repository("clients/bank", "git@example.com:bank/core.git")).Conversation()
	client.Turn("remember that the mascot is a quokkazebra", "Noted.")
	neighbour := l.In(l.Repository("clients-guide", "git@example.com:acme/guide.git"))
	neighbour.Conversation().Turn("remember that neighbours count", "Noted.")
	l.Run("ingest", "--yes")
	require.Empty(t, l.FilesHolding("quokkazebra"))
	require.Contains(t, neighbour.Run("search", "neighbours"), "neighbours count")
}
