package agent

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	fast "github.com/goccy/go-json"

	"github.com/tacit-memory/tacit/internal/jsonscan"
)

// MaxContextBytes is the most injected text that every client takes whole.
const MaxContextBytes = 9999

// Hook is one call of a hook, in any client. Its texts are not yet scrubbed.
type Hook struct {
	// Event is the client's name for it.
	Event      string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Folder     string `json:"cwd"`
	// Source says why a session starts: startup, resume, compact, clear or fork.
	Source string `json:"source"`
	// Prompt is only what a human typed.
	Prompt string `json:"prompt"`
	// Subagent says that the reply goes to a subagent.
	Subagent bool `json:"-"`
	// Failure is the error of a tool that failed. It is empty after an interrupt, and for Tacit's own tools.
	Failure string `json:"-"`
}

// DecodeHook reads the fields that all clients share, and decodes the payload into rest for the others.
func DecodeHook(payload []byte, rest any) (Hook, error) {
	payload = bytes.Trim(payload, jsonscan.Blank)
	if length, depth := jsonscan.Object(payload); length != len(payload) || depth > MaxRecordDepth {
		return Hook{}, fmt.Errorf("read hook input: it is not one object, nested at most %d deep", MaxRecordDepth)
	}
	payload = cutLists(payload)
	var hook Hook
	if err := errors.Join(fast.Unmarshal(payload, &hook), fast.Unmarshal(payload, rest)); err != nil {
		return Hook{}, fmt.Errorf("read hook input: %w", err)
	}
	hook.SessionID, hook.Prompt = label(hook.SessionID), TypedWords(hook.Prompt)
	return hook, nil
}

// Reply is what a hook prints to give context to the model and a notice to the user.
// It is nil if there is neither. Codex drops a reply that has any other key.
func Reply(hook Hook, context, userNotice string) []byte {
	type output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	}
	var reply struct {
		Output output `json:"hookSpecificOutput,omitzero"`
		Notice string `json:"systemMessage,omitempty"`
	}
	if context == "" && userNotice == "" {
		return nil
	}
	if reply.Notice = userNotice; context != "" {
		reply.Output = output{hook.Event, context}
	}
	return jsonLine(reply)
}

// jsonLine encodes a value made of strings, which cannot fail. It leaves <, > and & as they are.
func jsonLine(value any) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return line.Bytes()
}
