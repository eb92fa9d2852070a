package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

type parser struct {
	path    string
	reload  reload
	written written
}

// written is what has been seen of the turn's latest response, which is written again as its tools progress.
type written struct {
	id    string
	said  bool
	calls map[string]bool // by id: whether it has ended
}

// NewParser implements agent.Client.
func (Client) NewParser(path string) agent.Parser { return &parser{path: path} }

func (p *parser) Carrying() bool { return p.reload.active }

func (p *parser) Parse(data []byte, fold *agent.Fold) error {
	var r record
	if err := agent.Decode(data, &r); err != nil {
		return err
	}
	p.describe(&r, fold)
	for _, message := range p.reload.filter(&r, p.written.calls != nil, fold) {
		p.message(message, fold)
	}
	return nil
}

func (p *parser) describe(header *record, fold *agent.Fold) {
	fold.Provider = "google"
	chats := filepath.Dir(p.path)
	if header.SessionID != "" && fold.ID == "" {
		fold.ID = header.SessionID
		fold.Folder = cmp.Or(fold.Folder, projectRoot(chats), projectRoot(filepath.Dir(chats)))
	}
	if header.Kind == "subagent" {
		fold.Subagent = true
		if filepath.Base(filepath.Dir(chats)) == "chats" {
			fold.ID = filepath.Base(chats) // the parent's
		}
	}
}

// projectRoot reads the note that Gemini CLI leaves beside a project's chats.
func projectRoot(chats string) string {
	if filepath.Base(chats) != "chats" {
		return ""
	}
	folder, _ := os.ReadFile(filepath.Join(filepath.Dir(chats), ".project_root"))
	return strings.TrimSpace(string(folder))
}

func (p *parser) message(m *record, fold *agent.Fold) {
	fold.Stamp(m.ID, m.Timestamp.Time())
	switch text := m.Content.Text(); {
	case m.Type == "user":
		p.user(m, text, fold)
	case m.fromModel(), m.Type == "gemini" && strings.HasPrefix(string(m.Content), `"`):
		p.response(m, text, fold)
	case m.Type == "info" && strings.HasPrefix(text, "Request cancelled"):
		fold.Cancel()
	case m.Type == "error" && strings.HasPrefix(text, "[API Error"):
		fold.End(domain.EndedAPIError)
	}
}

func (p *parser) user(m *record, text string, fold *agent.Fold) {
	if strings.HasPrefix(text, "<session_context>") {
		_, folders, _ := strings.Cut(text, "**Workspace Directories:**\n  - ")
		first, _, _ := strings.Cut(folders, "\n")
		fold.Folder = cmp.Or(fold.Folder, first)
		return
	}
	prompt := promptOf(cmp.Or(m.DisplayContent.Text(), text))
	if prompt == "" || m.Content.Get("#.functionResponse").Get("0").Exists() {
		return
	}
	p.written = written{}
	if agent.IsCommand(prompt) {
		fold.Prompt(agent.Command, prompt)
	} else {
		fold.Prompt(agent.Typed, prompt)
	}
}

// promptOf returns what is left of a user message without the client's additions.
func promptOf(text string) string {
	text, _, _ = strings.Cut(text, "\n--- Content from referenced files ---")
	var kept strings.Builder
	for text != "" {
		before, after, _ := strings.Cut(text, "<hook_context>")
		kept.WriteString(before)
		_, text, _ = strings.Cut(after, "</hook_context>")
	}
	text = strings.TrimSpace(kept.String())
	for _, lead := range []string{
		"System: ", "<state_snapshot>", "I ran the following shell command:",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
	} {
		if strings.HasPrefix(text, lead) {
			return ""
		}
	}
	return text
}

func (p *parser) response(m *record, text string, fold *agent.Fold) {
	if m.ID != p.written.id || m.ID == "" {
		p.written = written{id: m.ID}
	}
	fold.Respond(m.ID)
	step := agent.Step{ID: m.ID, Model: m.Model}
	if m.Tokens != nil {
		step.InputTokens, step.OutputTokens = m.Tokens.Input, m.Tokens.Output
	}
	fold.Count(step)
	if text != "" && !p.written.said {
		p.written.said = true
		fold.Say(text)
	}
	for _, call := range m.ToolCalls {
		p.call(call, fold)
	}
	fold.Answered()
}

func (p *parser) call(call toolCall, fold *agent.Fold) {
	if p.written.calls == nil {
		p.written.calls = map[string]bool{}
	}
	ended, seen := p.written.calls[call.ID]
	if !seen {
		p.written.calls[call.ID] = false
		fold.Call(agent.Call{ID: call.ID, Name: call.Name, Input: string(call.Args)})
	}
	if ended {
		return
	}
	response := call.Result.Get("0.functionResponse.response")
	result := agent.Result{CallID: call.ID, Text: cmp.Or(response.Get("output").String(), response.Get("error").String())}
	switch {
	case call.Status == "error", call.Status == "success" && commandFailed(call.Name, result.Text):
		result.Outcome = agent.Failed
	case call.Status == "cancelled" && (strings.Contains(result.Text, "User denied") || strings.Contains(result.Text, "User did not allow")):
		result.Outcome = agent.Rejected
	case call.Status == "cancelled":
		result.Outcome = agent.Stopped
	case call.Status != "success":
		return
	}
	p.written.calls[call.ID] = true
	fold.Result(result)
	if call.Status == "cancelled" {
		fold.Cancel() // older versions say so before they write the call
	}
}
