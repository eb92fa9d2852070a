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
	"regexp"
	"slices"
	"strconv"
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
	// noSafeMode remembers that the installed version lacks --safe-mode.
	noSafeMode atomic.Bool
}

func (c *claude) complete(ctx context.Context, req Request) (Reply, error) {
	stdout, stderr, err := c.run(ctx, req)
	if err != nil && strings.Contains(stderr, "unknown option '--safe-mode'") {
		c.noSafeMode.Store(true)
		stdout, stderr, err = c.run(ctx, req)
	}
	_, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case len(stdout) > MaxReplyBytes:
		return Reply{}, errReplyLimit()
	case json.Valid(stdout):
		return parseResult(req, gjson.ParseBytes(stdout))
	case ctx.Err() != nil:
		return Reply{}, hold(domain.TurnFailed, ctx.Err())
	case err != nil && !exited:
		return Reply{}, hold(domain.BadEndpoint, fmt.Errorf("run llm.command: %w", err))
	}
	return Reply{}, failure{status: http.StatusOK, text: cmp.Or(stderr+string(stdout), "the program printed nothing")}.err()
}

func (c *claude) run(ctx context.Context, req Request) (stdout []byte, stderr string, err error) {
	args := []string{"-p", "--safe-mode"}
	if c.noSafeMode.Load() {
		args = []string{"-p", "--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands"}
	}
	args = append(args, "--tools", "", "--no-session-persistence", "--model", c.cfg.Model, "--output-format", "json",
		"--system-prompt", claudeSystem(req), "--json-schema", string(encode(answerSchema(req.Tools))))
	// An empty folder has no project settings or instructions to pick up.
	folder, err := os.MkdirTemp("", "tacit-model-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(folder)

	out, errOut := &capped{limit: MaxReplyBytes}, &capped{limit: MaxReplyBytes}
	cmd := exec.CommandContext(ctx, c.cfg.Command, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = folder, strings.NewReader(claudePrompt(req)), out, errOut
	cmd.WaitDelay = time.Second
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

func claudeSystem(req Request) string {
	if len(req.Tools) == 1 {
		return fmt.Sprintf("%s\n\nYour structured output is the call to %s.", req.System, req.Tools[0].Name)
	}
	return req.System + "\n\nCall tools through your structured output: under each tool's name, list the arguments of each call. To call none, give {}."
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

func parseResult(req Request, result gjson.Result) (Reply, error) {
	if result.IsArray() { // every message, when the user has set verbose
		result = result.Get(`#(type=="result")`)
	}
	count := func(name string) int { return int(result.Get("usage." + name + "_tokens").Int()) }
	used := domain.Usage{
		Input:  count("input") + count("cache_creation_input") + count("cache_read_input"),
		Cached: count("cache_read_input"), Output: count("output"),
	}
	var reply Reply
	if used != (domain.Usage{}) {
		reply.usage = &used
	}
	if cost := result.Get("total_cost_usd").Float(); cost > 0 {
		reply.cost = &cost
	}
	answer := result.Get("structured_output")
	if result.Get("is_error").Bool() || !answer.IsObject() {
		return reply, resultError(result)
	}
	reply.replay = json.RawMessage(answer.Raw)
	if len(req.Tools) == 1 {
		reply.Calls = []Call{{Name: req.Tools[0].Name, Arguments: answer.Raw}}
		return reply, nil
	}
	for name, calls := range answer.ForEach {
		for _, arguments := range calls.Array() {
			reply.Calls = append(reply.Calls, Call{Name: name.Str, Arguments: arguments.Raw})
		}
	}
	return reply, nil
}

func resultError(result gjson.Result) error {
	if !result.Get("is_error").Bool() {
		return hold(domain.TurnFailed, errors.New("the program gave no structured output"))
	}
	f := failure{
		status: cmp.Or(int(result.Get("api_error_status").Int()), http.StatusOK),
		text:   cmp.Or(result.Get("result").String(), result.Get("errors").String(), result.Get("subtype").String()),
	}
	if status := regexp.MustCompile(`API Error: (\d{3})`).FindStringSubmatch(f.text); status != nil {
		f.status, _ = strconv.Atoi(status[1])
	}
	switch {
	case result.Get("stop_reason").String() == "refusal" || f.says("usage policy"):
		return ErrRefused
	case f.says("hit your") && f.says("limit"), f.says("usage limit reached"):
		return f.hold(domain.ProviderQuota, time.Hour)
	}
	return f.err()
}
