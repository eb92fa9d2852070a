package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
)

// claude is the back end that runs the user's own program. The program has no tool calling to
// offer, so the calls come back as one structured answer, and each round is a run of its own.
type claude struct {
	cfg config.LLM
	// early remembers that the installed version is from before --safe-mode.
	early atomic.Bool
}

func (c *claude) complete(ctx context.Context, req Request) (Reply, error) {
	early := c.early.Load()
	stdout, stderr, err := c.run(ctx, req, early)
	if err != nil && strings.Contains(stderr, "unknown option '--safe-mode'") {
		early = true
		c.early.Store(true)
		stdout, stderr, err = c.run(ctx, req, early)
	}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case len(stdout) > MaxReplyBytes:
		return Reply{}, errReplyLimit()
	case json.Valid(stdout):
		return parseResult(req, gjson.ParseBytes(stdout), early)
	case ctx.Err() != nil:
		return Reply{}, hold(domain.TurnFailed, ctx.Err())
	case err != nil && !exited:
		return Reply{}, hold(domain.BadEndpoint, fmt.Errorf("run llm.command: %w", err))
	}
	return Reply{}, failure{status: http.StatusOK, text: cmp.Or(stderr+string(stdout), "the program printed nothing")}.err()
}

func (c *claude) arguments(req Request, early bool) []string {
	args := []string{"-p", "--tools", "", "--no-session-persistence", "--model", c.cfg.Model, "--output-format", "json"}
	schema, system := string(encode(answerSchema(req.Tools))), req.System+"\n\n"+answerAdvice(req.Tools)
	if !early {
		return append(args, "--safe-mode", "--system-prompt", system, "--json-schema", schema)
	}
	// Given --json-schema, these versions answer an API error or plain words by asking again, without end.
	return append(args, "--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands", "--max-turns", "2",
		"--system-prompt", system+" Reply with nothing but that JSON object. Its schema: "+schema)
}

func (c *claude) run(ctx context.Context, req Request, early bool) (stdout []byte, stderr string, err error) {
	// An empty folder has no project settings or instructions to pick up.
	folder, err := os.MkdirTemp("", "tacit-model-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(folder)

	out, errOut := &capped{limit: MaxReplyBytes}, &capped{limit: MaxReplyBytes}
	cmd := exec.CommandContext(ctx, c.cfg.Command, c.arguments(req, early)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = folder, strings.NewReader(claudePrompt(req)), out, errOut
	cmd.WaitDelay = time.Second
	killTogether(cmd)
	// With CLAUDECODE the program refuses to start; with attachments, an @path would send that file.
	cmd.Env = append(
		slices.DeleteFunc(cmd.Environ(), func(v string) bool { return strings.HasPrefix(v, "CLAUDECODE=") }),
		"TACIT_INTERNAL=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1")
	err = cmd.Run()
	return out.data.Bytes(), errOut.data.String(), err
}

// capped collects output and breaks the pipe once it is past its limit.
type capped struct {
	data  bytes.Buffer
	limit int
}

func (c *capped) Write(p []byte) (int, error) {
	if c.data.Len() > c.limit {
		return 0, errors.New("output is over the limit")
	}
	return c.data.Write(p)
}

// answerSchema is the one tool's own schema, or for several tools a list of calls under each name.
func answerSchema(tools []Tool) Schema {
	if len(tools) == 1 {
		return tools[0].Parameters
	}
	lists := make([]Property, len(tools))
	for i, tool := range tools {
		lists[i] = Optional(tool.Name, Array(tool.Description, tool.Parameters))
	}
	return Object(lists...)
}

func answerAdvice(tools []Tool) string {
	if len(tools) == 1 {
		return fmt.Sprintf("Your structured output is the call to %s.", tools[0].Name)
	}
	return "You call tools through your structured output: under each tool's name, list the arguments of each call. " +
		"With no call to make, give {} in place of words."
}

// claudePrompt starts with Tacit's own words, because a prompt that starts with / runs as a command.
func claudePrompt(req Request) string {
	var out strings.Builder
	out.WriteString("Input:\n" + req.Prompt)
	for _, round := range req.Rounds {
		fmt.Fprintf(&out, "\n\nYou answered:\n%s\n\n%s", round.Reply.replay, round.text())
	}
	return out.String()
}
