package gemini

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

type parser struct {
	path    string
	reload  reload
	written written
	project project
}

// written is what has been seen of the turn's latest response, which is written again as its tools progress.
type written struct {
	id    string
	said  bool
	ended []bool // of each call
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
	if p.project.hash = cmp.Or(p.project.hash, r.ProjectHash); fold.Folder == "" {
		fold.Folder = p.project.rootIn(data)
	}
	for _, message := range p.reload.filter(&r, len(p.written.ended) > 0, fold) {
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
	if m.Tokens != nil { // without them, it is the rest of a response that was written before
		fold.Count(agent.Step{ID: m.ID, Model: m.Model, InputTokens: m.Tokens.Input, OutputTokens: m.Tokens.Output})
	}
	if text != "" && !p.written.said {
		p.written.said = true
		fold.Say(text)
	}
	for i, call := range m.ToolCalls {
		if i == len(p.written.ended) {
			p.written.ended = append(p.written.ended, false)
			fold.Call(agent.Call{ID: call.ID, Name: call.Name, Input: string(call.Args)})
		}
		p.written.ended[i] = p.written.ended[i] || settle(call, fold)
	}
	fold.Answered()
}

// settle records what came of a call, and reports whether it has ended.
func settle(call toolCall, fold *agent.Fold) bool {
	response := call.Result.Get("0.functionResponse.response")
	output := response.Get("output")
	if output.String() == "" {
		output = response.Get("error")
	}
	result := agent.Result{CallID: call.ID, Text: output.String(), Structured: output.IsObject() || output.IsArray()}
	switch {
	case call.Status == "error", call.Status == "success" && commandFailed(call.Name, result.Text):
		result.Outcome = agent.Failed
	case call.Status == "cancelled" && (strings.Contains(result.Text, "User denied") || strings.Contains(result.Text, "User did not allow")):
		result.Outcome = agent.Rejected
	case call.Status == "cancelled":
		result.Outcome = agent.Stopped
	case call.Status != "success":
		return false
	}
	fold.Result(result)
	if call.Status == "cancelled" {
		fold.Cancel() // older versions say so before they write the call
	}
	return true
}
