package scripted

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// anthropicPath is where Claude Code sends its requests. They get the same scripted answers.
const anthropicPath = "/v1/messages"

// ClaudeEnv returns the variables that point a real Claude Code at m, and at nothing else.
func (m *Model) ClaudeEnv() []string {
	return []string{
		"ANTHROPIC_BASE_URL=" + m.server.URL, "ANTHROPIC_API_KEY=scripted-key",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=0",
	}
}

// parseAnthropic gives each message its text, and each tool result a message of its own.
func parseAnthropic(header http.Header, body []byte) Request {
	root := gjson.ParseBytes(body)
	req := Request{Header: header, Body: string(body), stream: Reply.events}
	req.Messages = []Message{{Role: "system", Content: blockText(root.Get("system"))}}
	for _, message := range root.Get("messages").Array() {
		results := message.Get(`content.#(type=="tool_result")#`).Array()
		for _, result := range results {
			req.Messages = append(req.Messages, Message{"tool", blockText(result.Get("content")), result.Get("tool_use_id").Str})
		}
		if text := blockText(message.Get("content")); text != "" || len(results) == 0 {
			req.Messages = append(req.Messages, Message{Role: message.Get("role").Str, Content: text})
		}
	}
	for _, name := range root.Get("tools.#.name").Array() {
		req.Tools = append(req.Tools, name.Str)
	}
	return req
}

func blockText(content gjson.Result) string {
	texts := []string{content.Str}
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// events returns r as the stream of the Messages API.
func (r Reply) events(req Request) string {
	var out eventStream
	index := 0
	block := func(start, delta Args) {
		out.send("content_block_start", Args{"index": index, "content_block": start})
		out.send("content_block_delta", Args{"index": index, "delta": delta})
		out.send("content_block_stop", Args{"index": index})
		index++
	}
	out.send("message_start", Args{"message": Args{
		"id": "msg_" + rand.Text(), "type": "message", "role": "assistant", "model": json.RawMessage(gjson.Get(req.Body, "model").Raw),
		"content": []Args{}, "usage": Args{"input_tokens": cmp.Or(r.InputTokens, len(req.Body)/4), "output_tokens": 1},
	}})
	if r.Text != "" {
		block(Args{"type": "text", "text": ""}, Args{"type": "text_delta", "text": r.Text})
	}
	stop := "end_turn"
	for _, call := range r.Calls {
		stop = "tool_use"
		block(Args{"type": "tool_use", "id": "toolu_" + rand.Text(), "name": call.Name, "input": Args{}},
			Args{"type": "input_json_delta", "partial_json": call.Arguments})
	}
	out.send("message_delta", Args{"delta": Args{"stop_reason": cmp.Or(r.Finish, stop)}, "usage": Args{"output_tokens": cmp.Or(r.OutputTokens, 10)}})
	out.send("message_stop", Args{})
	return out.String()
}
