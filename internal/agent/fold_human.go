package agent

import (
	"strconv"

	"github.com/tacit-memory/tacit/domain"
)

// PromptKind says how a turn was started.
type PromptKind int

// Only a typed prompt can correct the turn before it.
const (
	Typed   PromptKind = iota
	Command            // a slash command and its arguments
	Plan               // the agent's own plan, handed back to it
	Shell              // a command that the user ran; a turn only if the model answers
)

// Prompt starts a turn.
func (f *Fold) Prompt(kind PromptKind, text string) {
	if f.Subagent {
		f.Context(domain.RoleAssistant, text)
		return
	}
	next := &turn{restart: f.restart, prompt: &block{raw: text}}
	next.ID, next.StartedAt = f.newID("t", "", text), f.at
	if f.turn != nil && f.turn.ID == next.ID {
		return // the record was written twice
	}
	next.Provider, next.Headless = f.reader.Name(f.Provider), f.Headless
	f.calls = nil
	if kind == Shell {
		f.tentative = next
		return
	}

	var words string
	var pasted []string
	if !f.silent && kind != Plan {
		words, pasted = separate(next.prompt.clean(f.reader))
	}
	words, isOwn := ownCommand(words)
	if kind == Typed && !isOwn {
		f.open(next, words)
	} else {
		f.open(next, "")
	}
	if kind == Plan {
		f.emit(domain.Event{Role: domain.RoleAssistant, Kind: domain.EventContext}, "", next.prompt)
	}
	f.emitWords(text, words, pasted)
}

// open hands over the open turn, which words may correct, and starts next.
func (f *Fold) open(next *turn, words string) {
	if last := f.turn; last != nil && !f.silent {
		last.Followed, last.Reply = true, next.prompt.cut(f.reader, f.reader.Digest.PromptChars)
		if last.Ended == "" && last.ModelSteps > 0 {
			last.Ended, last.EndedAt = last.cancelled(), next.StartedAt
		}
		last.judge(f.reader, words)
		f.emitDigest()
	}
	f.turn, f.tentative = next, nil
}

// Interject is a message that the human sent while the agent was at work.
func (f *Fold) Interject(text string) {
	if whole := f.remark(text, false); whole != "" {
		t := f.current()
		t.MidTurnMessages = keep(t.MidTurnMessages, whole)
	}
}

// Remark is a note that the human typed while approving a tool call.
func (f *Fold) Remark(text string) { f.remark(text, false) }

// remark emits what the human said within a turn and returns it, scrubbed.
func (f *Fold) remark(text string, faultFound bool) string {
	if f.Subagent && !faultFound {
		f.Context(domain.RoleAssistant, text)
		return ""
	}
	whole := (&block{raw: text}).clean(f.reader)
	words, pasted := separate(whole)
	f.emitWords(text, words, pasted)
	switch {
	case faultFound && words != "":
		f.current().correct(words)
	case !IsCommand(words):
		f.current().judge(f.reader, words)
	}
	return whole
}

// emitWords emits a human message that is already scrubbed and taken apart.
func (f *Fold) emitWords(raw, words string, pasted []string) {
	f.emit(domain.Event{Role: domain.RoleUser, Kind: domain.EventText}, "", &block{raw: raw, text: words, scrubbed: true})
	for i, text := range pasted {
		f.emit(domain.Event{Role: domain.RoleTool, Kind: domain.EventContext}, strconv.Itoa(i), &block{raw: text, text: text, scrubbed: true})
	}
}

// Context is text that the model was given but no human typed.
func (f *Fold) Context(role domain.Role, text string) {
	f.emit(domain.Event{Role: role, Kind: domain.EventContext}, "", &block{raw: text})
}

// Notice is a message from the client that the model will answer, within the open turn.
func (f *Fold) Notice(text string) {
	f.tentative = nil
	f.Context(domain.RoleAssistant, text)
}

// Cancel is the human stopping the turn.
func (f *Fold) Cancel() { f.End(f.current().cancelled()) }
