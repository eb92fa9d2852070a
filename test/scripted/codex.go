package scripted

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/tidwall/gjson"
)

// responsesPath is where Codex CLI sends its requests.
const responsesPath = "/v1/responses"

// CodexConfig returns the config.toml that points a real Codex CLI at m.
func (m *Model) CodexConfig() string {
	return fmt.Sprintf("model_provider = \"scripted\"\ncheck_for_update_on_startup = false\n\n"+
		"[model_providers.scripted]\nname = \"scripted\"\nbase_url = %q\nwire_api = \"responses\"\n", m.URL)
}

func parseResponses(header http.Header, body []byte) Request {
	req := Request{Header: header, Body: string(body), stream: Reply.responseEvents}
	for _, item := range gjson.GetBytes(body, "input").Array() {
		if output := item.Get("output"); output.Exists() {
			req.Messages = append(req.Messages, Message{"tool", blockText(output), item.Get("call_id").Str})
		} else if item.Get("content").Exists() {
			req.Messages = append(req.Messages, Message{Role: item.Get("role").Str, Content: blockText(item.Get("content"))})
		}
	}
	return req
}

// responseEvents returns r as the stream of the Responses API. Arguments that are not JSON go to a free-form tool.
func (r Reply) responseEvents(req Request) string {
	var out eventStream
	id := "resp_" + rand.Text()
	out.send("response.created", Args{"response": Args{"id": id}})
	if r.Text != "" {
		out.send("response.output_item.done", Args{"item": Args{
			"type": "message", "id": "msg_" + rand.Text(), "role": "assistant", "content": []Args{{"type": "output_text", "text": r.Text}},
		}})
	}
	for _, call := range r.Calls {
		kind, key := "function_call", "arguments"
		if !json.Valid([]byte(call.Arguments)) {
			kind, key = "custom_tool_call", "input"
		}
		out.send("response.output_item.done", Args{"item": Args{"type": kind, "name": call.Name, key: call.Arguments, "call_id": "call_" + rand.Text()}})
	}
	in := len(req.Body) / 4
	out.send("response.completed", Args{"response": Args{"id": id, "usage": Args{"input_tokens": in, "output_tokens": 10, "total_tokens": in + 10}}})
	return out.String()
}
