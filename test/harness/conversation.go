package harness

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"
)

const hookDeadline = 180 * time.Millisecond

// object is a piece of a client's JSON.
type object = map[string]any

// Conversation plays Claude Code: it writes a transcript as that client does, and runs the real hooks.
type Conversation struct {
	*Laptop
	Session, Transcript string
	// Clock dates the records.
	Clock func() time.Time
	// Out, if set, takes the records in place of the file.
	Out io.Writer
	// A hook gives up in silence on a machine that is too busy. It is then run again, up to
	// Retries times, so that a test sees the answer and not the load.
	Retries int

	subagent bool
}

// Conversation begins one in the laptop's folder. No hook has run yet.
func (l *Laptop) Conversation() *Conversation {
	session := rand.Text()
	path := filepath.Join(l.HOME, ".claude", "projects", filepath.Base(l.Dir), session+".jsonl")
	require.NoError(l.T, os.MkdirAll(filepath.Dir(path), 0o700))
	return &Conversation{Laptop: l, Session: session, Transcript: path, Clock: time.Now, Retries: 10}
}

// Subagent begins one that c has started, with a transcript of its own.
func (c *Conversation) Subagent() *Conversation {
	sub := *c
	sub.subagent, sub.Transcript = true, filepath.Join(filepath.Dir(c.Transcript), c.Session, "subagents", "agent-"+rand.Text()+".jsonl")
	require.NoError(c.T, os.MkdirAll(filepath.Dir(sub.Transcript), 0o700))
	return &sub
}

// Reply is what a hook printed.
type Reply struct {
	Output struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
	Notice string `json:"systemMessage"`
}

// Payload is a hook's input, with more keys and their values after the usual ones.
func (c *Conversation) Payload(event string, more ...string) []byte {
	payload := map[string]string{"session_id": c.Session, "transcript_path": c.Transcript, "cwd": c.Dir, "hook_event_name": event}
	body, err := json.Marshal(pairs(payload, more))
	require.NoError(c.T, err)
	return body
}

// Hook runs tacit-hook, which must exit 0 and print nothing but a reply.
func (c *Conversation) Hook(kind, event string, more ...string) (reply Reply) {
	c.T.Helper()
	var result Result
	for try := 0; try <= c.Retries; try++ {
		cmd, began := c.Command("tacit-hook", kind), time.Now()
		cmd.Stdin = bytes.NewReader(c.Payload(event, more...))
		result = c.Finish(cmd)
		require.Equal(c.T, Result{Stdout: result.Stdout}, result)
		if result.Stdout != "" || time.Since(began) < hookDeadline {
			break
		}
	}
	if result.Stdout != "" {
		require.NoError(c.T, json.Unmarshal([]byte(result.Stdout), &reply), result.Stdout)
	}
	return reply
}

// Start runs the session-start hook for a source such as "startup" or "compact", and returns the context that it gave.
func (c *Conversation) Start(source string) string {
	return c.Hook("session-start", "SessionStart", "source", source).Output.Context
}

// Prompt runs the prompt hook, records the prompt, and returns the context that the hook gave.
func (c *Conversation) Prompt(text string) string {
	context := c.Hook("prompt", "UserPromptSubmit", "prompt", text).Output.Context
	c.User(text)
	return context
}

// Stop runs the stop hook.
func (c *Conversation) Stop() { require.Zero(c.T, c.Hook("stop", "Stop")) }

// Turn plays a whole turn without tools, and returns the context that its prompt was given.
func (c *Conversation) Turn(prompt, answer string) string {
	context := c.Prompt(prompt)
	c.Assistant(answer)
	c.Stop()
	return context
}

// User records a typed message.
func (c *Conversation) User(text string) { c.record("user", object{"role": "user", "content": text}) }

// Assistant records a response that ends the turn.
func (c *Conversation) Assistant(text string) { c.respond(object{"type": "text", "text": text}) }

// Shell records a command and its output.
func (c *Conversation) Shell(command, output string, failed bool) {
	id := "toolu_" + rand.Text()
	c.respond(object{"type": "tool_use", "id": id, "name": "Bash", "input": object{"command": command}})
	c.record("user", object{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}}})
}

func (c *Conversation) respond(block object) {
	c.record("assistant", object{
		"id": "msg_" + rand.Text(), "role": "assistant", "model": "scripted", "content": []object{block},
		"usage": object{"input_tokens": 100, "output_tokens": 10},
	})
}

func (c *Conversation) record(kind string, message object) {
	out := c.Out
	if out == nil {
		file, err := os.OpenFile(c.Transcript, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
		require.NoError(c.T, err)
		defer file.Close()
		out = file
	}
	require.NoError(c.T, json.NewEncoder(out).Encode(object{
		"type": kind, "uuid": rand.Text(), "sessionId": c.Session, "cwd": c.Dir, "gitBranch": "main", "version": "2.1.50",
		"isSidechain": c.subagent, "timestamp": c.Clock().UTC().Format(time.RFC3339Nano), "message": message,
	}))
}
