package gemini

import "github.com/tacit-memory/tacit/internal/agent"

// record is the fields that Tacit reads of a header, a message or an edit.
type record struct {
	SessionID   string `json:"sessionId"`
	Kind        string `json:"kind"`
	ProjectHash string `json:"projectHash"`

	ID             string     `json:"id"`
	Timestamp      agent.Raw  `json:"timestamp"`
	Type           string     `json:"type"`
	Content        agent.Raw  `json:"content"`
	DisplayContent agent.Raw  `json:"displayContent"`
	Model          string     `json:"model"`
	ToolCalls      []toolCall `json:"toolCalls"`
	Tokens         *struct {
		Input  int `json:"input"`
		Output int `json:"output"`
	} `json:"tokens"`

	// Edits are noted but never applied: they erase the cancelled and failed turns.
	Set struct {
		SessionID string `json:"sessionId"`
	} `json:"$set"`
	Patch *struct{} `json:"$patch"`
}

type toolCall struct {
	ID     string    `json:"id"`
	Name   string    `json:"name"`
	Args   agent.Raw `json:"args"`
	Status string    `json:"status"`
	Result agent.Raw `json:"result"`
}

// fromModel tells a response from a message that the client wrote in the model's name.
func (r *record) fromModel() bool {
	return r.Type == "gemini" && (r.Model != "" || r.Tokens != nil || len(r.ToolCalls) > 0)
}
