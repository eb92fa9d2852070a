package claudecode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
)

type parser struct {
	// sessionID is from the file's name, since the records that a resumed conversation copies may keep their old id.
	sessionID string
	queue     queue
	turn      turnState
}

// turnState is forgotten at each prompt.
type turnState struct {
	// A retry shows as an error record, as a repeated request, or as both.
	apiErrors, repeats int
	lastRequest        string
	ranTacit           bool
}

// NewParser implements agent.Client.
func (Client) NewParser(path string) agent.Parser {
	if name := strings.TrimSuffix(filepath.Base(path), ".jsonl"); uuid.Validate(name) == nil {
		return &parser{sessionID: name}
	}
	return &parser{}
}

func (p *parser) Carrying() bool { return len(p.queue.waiting) > 0 }

func (p *parser) Parse(data []byte, fold *agent.Fold) error {
	var r record
	if err := agent.Decode(data, &r); err != nil {
		return err
	}
	var blocks []block
	if r.Type == "user" || r.Type == "assistant" {
		var err error
		if blocks, err = r.Message.blocks(); err != nil {
			return err
		}
	}
	p.describe(&r, fold)

	switch r.Type {
	case "user":
		p.user(&r, blocks, fold)
	case "assistant":
		assistant(&r, blocks, fold)
	case "system":
		p.system(&r, fold)
	case "api-request":
		p.request(&r, fold)
	case "queue-operation":
		p.queue.operate(&r, fold)
	case "attachment":
		p.queue.deliver(&r, fold)
	}
	return nil
}

func (p *parser) describe(r *record, fold *agent.Fold) {
	fold.Stamp(r.UUID, r.Timestamp.Time())
	fold.ID = cmp.Or(p.sessionID, fold.ID, r.SessionID)
	fold.Folder = cmp.Or(fold.Folder, r.Folder)
	fold.Version = cmp.Or(r.Version.Text(), fold.Version)
	fold.Provider, fold.Subagent = "anthropic", r.IsSidechain
	if r.Branch == "HEAD" {
		fold.Branch = ""
	} else if r.Branch != "" || r.Folder != "" {
		fold.Branch = r.Branch
	}
}

func assistant(r *record, blocks []block, fold *agent.Fold) {
	m := r.Message
	if r.IsAPIError {
		fold.End(domain.EndedAPIError)
		return
	}
	if m.Model == "<synthetic>" {
		return
	}
	fold.Respond(m.ID)
	fold.Count(agent.Step{
		ID: m.ID, Model: m.Model,
		InputTokens: m.Usage.Input + m.Usage.CacheCreation + m.Usage.CacheRead, OutputTokens: m.Usage.Output,
	})
	spoke := false
	for _, b := range blocks {
		switch b.Type {
		case "text":
			fold.Say(b.Text)
			spoke = true
		case "tool_use":
			fold.Call(agent.Call{ID: b.ID, Name: b.Name, Input: b.Input})
		}
	}
	// Older versions give no stop reason.
	if m.StopReason != "tool_use" && (spoke || m.StopReason != "") {
		fold.Answered()
	}
}

func (p *parser) system(r *record, fold *agent.Fold) {
	switch {
	case r.Subtype == "compact_boundary":
		fold.Compact(r.Compaction.Trigger == "auto")
	case r.Subtype == "api_error" && !r.IsSidechain:
		p.turn.apiErrors++
		fold.Retries(p.turn.apiErrors)
	}
}

func (p *parser) request(r *record, fold *agent.Fold) {
	if r.IsSidechain || r.RequestDigest == "" {
		return
	}
	if r.RequestDigest == p.turn.lastRequest {
		p.turn.repeats++
		fold.Retries(p.turn.repeats)
	}
	p.turn.lastRequest = r.RequestDigest
}
