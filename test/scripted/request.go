package scripted

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// Request is one request as the model received it.
type Request struct {
	Header   http.Header
	Body     string
	Messages []Message
	// Tools holds the names of the tools offered.
	Tools []string

	// stream writes a reply in the format of the coding agent that asked, if one did.
	stream func(Reply, Request) string
}

// Message is one message of a request.
type Message struct {
	Role       string `json:"role"`
	Content    string `json:"content"`
	ToolCallID string `json:"tool_call_id"`
}

func parseRequest(header http.Header, body []byte) (Request, error) {
	var wire struct {
		Messages []Message
		Tools    []struct{ Function struct{ Name string } }
	}
	err := json.Unmarshal(body, &wire)
	req := Request{Header: header, Body: string(body), Messages: wire.Messages}
	for _, tool := range wire.Tools {
		req.Tools = append(req.Tools, tool.Function.Name)
	}
	return req, err
}

// Said returns the content of each message in role, such as "tool" for the results so far.
func (r Request) Said(role string) []string {
	var said []string
	for _, message := range r.Messages {
		if message.Role == role {
			said = append(said, message.Content)
		}
	}
	return said
}

// Prompt returns the first user message.
func (r Request) Prompt() string { return append(r.Said("user"), "")[0] }

// Round counts the model's earlier replies in this turn.
func (r Request) Round() int { return len(r.Said("assistant")) }

// Match picks requests.
type Match func(Request) bool

// Offers matches a request that offers the tool.
func Offers(tool string) Match {
	return func(r Request) bool { return slices.Contains(r.Tools, tool) }
}

// Contains matches a request with text in any of its messages.
func Contains(text string) Match {
	return func(r Request) bool {
		return slices.ContainsFunc(r.Messages, func(m Message) bool { return strings.Contains(m.Content, text) })
	}
}

// InRound matches the nth request of a turn, counting from 0.
func InRound(n int) Match {
	return func(r Request) bool { return r.Round() == n }
}

// All matches a request that passes every match.
func All(matches ...Match) Match {
	return func(r Request) bool {
		return !slices.ContainsFunc(matches, func(match Match) bool { return !match(r) })
	}
}
