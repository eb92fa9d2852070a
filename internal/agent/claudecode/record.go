package claudecode

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/internal/agent"
)

// record is the fields of a transcript's line that Tacit reads.
type record struct {
	Type        string    `json:"type"`
	Subtype     string    `json:"subtype"`
	UUID        string    `json:"uuid"`
	Timestamp   agent.Raw `json:"timestamp"`
	SessionID   string    `json:"sessionId"`
	Folder      string    `json:"cwd"`
	Branch      string    `json:"gitBranch"`
	Version     agent.Raw `json:"version"`
	Entrypoint  string    `json:"entrypoint"`
	IsSidechain bool      `json:"isSidechain"`
	Message     message   `json:"message"`

	IsMeta           bool      `json:"isMeta"`
	IsCompactSummary bool      `json:"isCompactSummary"`
	Origin           agent.Raw `json:"origin"`
	PromptSource     string    `json:"promptSource"`
	CallingRecord    string    `json:"sourceToolAssistantUUID"`
	ToolDenialKind   string    `json:"toolDenialKind"`
	ToolCallEnded    agent.Raw `json:"toolCallEnded"`
	UserFeedback     string    `json:"userFeedback"`

	IsAPIError    bool   `json:"isApiErrorMessage"`
	RequestDigest string `json:"requestDigest"`
	Compaction    struct {
		Trigger string `json:"trigger"`
	} `json:"compactMetadata"`

	Operation  string    `json:"operation"`
	Reason     agent.Raw `json:"reason"`
	Content    agent.Raw `json:"content"`
	Attachment struct {
		Type        string    `json:"type"`
		Prompt      agent.Raw `json:"prompt"`
		CommandMode string    `json:"commandMode"`
		Origin      agent.Raw `json:"origin"`
		IsMeta      bool      `json:"isMeta"`
	} `json:"attachment"`
}

type message struct {
	ID         string    `json:"id"`
	Model      string    `json:"model"`
	StopReason string    `json:"stop_reason"`
	Content    agent.Raw `json:"content"`
	Usage      struct {
		Input         int `json:"input_tokens"`
		CacheCreation int `json:"cache_creation_input_tokens"`
		CacheRead     int `json:"cache_read_input_tokens"`
		Output        int `json:"output_tokens"`
	} `json:"usage"`
}

type block struct {
	Type, Text string
	// ID is that of a tool call, or of the call that a result answers.
	ID, Name string
	Input    string
	IsError  bool
}

// blocks returns the content, which is a list or one string. It copies no more of a large record than it must.
func (m message) blocks() (blocks []block, err error) {
	content := gjson.Parse(string(m.Content))
	if content.Type == gjson.String {
		return []block{{Type: "text", Text: content.Str}}, nil
	}
	if !content.IsArray() {
		return nil, errors.New("a message has no content")
	}
	for _, element := range content.ForEach {
		b := block{Type: element.Get("type").Str}
		switch b.Type {
		case "text":
			b.Text = element.Get("text").Str
		case "tool_use":
			b.ID, b.Name, b.Input = element.Get("id").Str, element.Get("name").Str, element.Get("input").Raw
		case "tool_result":
			b.ID, b.IsError = element.Get("tool_use_id").Str, element.Get("is_error").Bool()
			b.Text = agent.TextOf(element.Get("content"))
		default:
			continue
		}
		blocks = append(blocks, b)
	}
	return blocks, nil
}

func textOf(blocks []block) string {
	var texts []string
	for _, b := range blocks {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}
