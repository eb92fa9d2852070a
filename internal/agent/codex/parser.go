package codex

import (
	"cmp"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

// parser holds the state of one task: a turn, or a command such as /compact.
type parser struct {
	// running says that the task's start was read and its end was not. The oldest rollouts mark neither.
	running bool
	turnID  string
	model   string
	// promptForm is the kind of record that held the prompt; a version may write it in two.
	promptForm string
	// early counts the compactions before the prompt.
	early    int
	lastSaid string
	worked   bool
	failed   bool

	steps steps
	tools tools
}

// NewParser implements agent.Client.
func (Client) NewParser(string) agent.Parser { return &parser{} }

func (p *parser) Carrying() bool { return p.running }

func (p *parser) Parse(data []byte, fold *agent.Fold) error {
	var r record
	if err := agent.Decode(data, &r); err != nil {
		return err
	}
	p.stamp(r.Timestamp.Time(), fold)
	switch body := &r.Payload; r.Type {
	case "session_meta":
		describe(body, fold)
	case "turn_context":
		p.model = body.Model
	case "event_msg":
		p.event(body, fold)
	case "response_item":
		p.item(body, fold)
	case "token_usage_record":
		p.steps.record(agent.Step{Model: cmp.Or(body.Model, p.model)}, body.Usage, fold)
	case "compacted":
		p.steps.held = nil
		fold.Compact(p.promptForm != "")
		if p.promptForm == "" {
			p.early++
		}
	}
	return nil
}

func (p *parser) stamp(at time.Time, fold *agent.Fold) {
	if !p.running {
		fold.Stamp("", at)
		return
	}
	fold.Stamp(p.turnID, at)
	// Forks and subagents of older versions copy a turn under its id, but at a new time.
	if id, err := uuid.Parse(p.turnID); err == nil && id.Version() == 7 {
		fold.KeyIsDated()
	}
}

func describe(meta *payload, fold *agent.Fold) {
	if fold.ID != "" {
		return // a copy of the parent's
	}
	fold.ID, fold.Folder, fold.Version = meta.ID.Text(), meta.Folder.Text(), meta.Version
	fold.Remote, fold.Branch, fold.Provider = meta.Git.Remote, meta.Git.Branch, meta.Provider
	fold.Headless = meta.Source.Text() == "exec"
	if fold.Subagent = meta.Source.Get("subagent").Exists(); fold.Subagent {
		fold.ID = cmp.Or(meta.SessionID.Text(), meta.Source.Get("subagent.thread_spawn.parent_thread_id").Str, fold.ID)
	}
}

func (p *parser) event(e *payload, fold *agent.Fold) {
	switch e.Type {
	case "task_started":
		*p = parser{running: true, turnID: e.TurnID}
	case "user_message":
		p.message(e.Type, e.Message.Text(), fold)
	case "agent_message":
		p.say(e.Message.Text(), fold)
	case "item_completed":
		p.completed(e, fold)
	case "exec_command_end", "patch_apply_end":
		p.toolEnded(e.TurnID, e.CallID, e.Status.Text(), fold)
	case "token_count":
		p.steps.runningSum(agent.Step{Model: p.model}, e, fold)
	case "error":
		p.failed = true
	case "turn_aborted":
		if p.stop(fold) {
			fold.Cancel()
		}
	case "task_complete":
		p.complete(e, fold)
	}
}

func (p *parser) completed(e *payload, fold *agent.Fold) {
	switch item := e.Item; item.Type {
	case "UserMessage":
		p.message(item.Type, item.Content.Text(), fold)
	case "AgentMessage":
		p.say(item.Content.Text(), fold)
	case "Plan":
		p.say(item.Text, fold)
	case "CommandExecution", "FileChange", "McpToolCall":
		p.toolEnded(e.TurnID, item.ID, item.Status.Text(), fold)
	}
}

func (p *parser) message(form, text string, fold *agent.Fold) {
	if fold.Subagent {
		return // the parent's words, or a copy of the user's
	}
	kind, request, context := sortPrompt(text)
	switch {
	case !p.running:
		*p = parser{promptForm: form}
		fold.Prompt(kind, request)
	case p.promptForm == "":
		p.promptForm = form
		fold.Prompt(kind, request)
		for range p.early {
			fold.Compact(true)
		}
	case p.promptForm == form:
		fold.Interject(request)
	default:
		return
	}
	fold.Context(domain.RoleTool, context)
}

// sortPrompt parts the user's request from what the editor and the desktop app put before it.
func sortPrompt(text string) (kind agent.PromptKind, request, context string) {
	if before, after, ok := strings.Cut(text, "## My request for Codex:"); ok && strings.HasPrefix(strings.TrimSpace(text), "# ") {
		context, text = before, strings.TrimSpace(after)
	}
	if strings.HasPrefix(text, "PLEASE IMPLEMENT THIS PLAN:") || strings.HasPrefix(text, "A previous agent produced the plan below") {
		return agent.Plan, text, context
	}
	return agent.Typed, text, context
}

func (p *parser) say(text string, fold *agent.Fold) {
	if text == p.lastSaid {
		return
	}
	p.lastSaid = text
	p.respond(fold)
	fold.Say(text)
	if !p.running {
		fold.Answered()
	}
}

func (p *parser) respond(fold *agent.Fold) {
	p.worked, p.failed = true, false
	p.steps.respond(fold)
	fold.Respond("")
}

func (p *parser) complete(e *payload, fold *agent.Fold) {
	if !p.stop(fold) {
		return
	}
	switch {
	case e.Error != "", p.failed && e.Answer == "":
		fold.End(domain.EndedAPIError)
	case e.Answer != "":
		p.say(e.Answer, fold)
		fold.End(domain.EndedCompleted)
	default:
		fold.End(domain.EndedCompleted)
	}
}

// stop ends the task, and reports whether it was part of a turn.
func (p *parser) stop(fold *agent.Fold) bool {
	p.running = false
	if p.promptForm == "" && !p.worked {
		return false
	}
	p.steps.release(fold)
	return true
}
