package codex

import "github.com/tacit-memory/tacit/internal/agent"

// record is the fields of a rollout's line that Tacit reads.
type record struct {
	Type      string    `json:"type"`
	Timestamp agent.Raw `json:"timestamp"`
	Payload   payload   `json:"payload"`
}

type payload struct {
	Type   string `json:"type"`
	TurnID string `json:"turn_id"`

	ID        agent.Raw `json:"id"`
	SessionID agent.Raw `json:"session_id"`
	Folder    agent.Raw `json:"cwd"`
	Version   string    `json:"cli_version"`
	Source    agent.Raw `json:"source"`
	Provider  string    `json:"model_provider"`
	Model     string    `json:"model"`
	Git       struct {
		Branch string `json:"branch"`
		Remote string `json:"repository_url"`
	} `json:"git"`

	Message agent.Raw `json:"message"`
	Answer  string    `json:"last_agent_message"`
	Error   agent.Raw `json:"error"`
	Status  agent.Raw `json:"status"`
	Item    struct {
		Type    string    `json:"type"`
		ID      string    `json:"id"`
		Status  agent.Raw `json:"status"`
		Content agent.Raw `json:"content"`
		Text    string    `json:"text"`
	} `json:"item"`

	CallID    string    `json:"call_id"`
	Name      string    `json:"name"`
	Namespace string    `json:"namespace"`
	Arguments agent.Raw `json:"arguments"`
	Input     agent.Raw `json:"input"`
	Output    agent.Raw `json:"output"`

	Usage usage `json:"usage"`
	Info  struct {
		Last  usage `json:"last_token_usage"`
		Total usage `json:"total_token_usage"`
	} `json:"info"`
}

type usage struct {
	Input  int `json:"input_tokens"`
	Output int `json:"output_tokens"`
}
