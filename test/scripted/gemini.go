package scripted

import (
	"encoding/json"
	"net/http"

	"github.com/tidwall/gjson"
)

// geminiSuffix ends the path of a step of Gemini CLI's agent. Name a model when running it, or it first asks for one.
const geminiSuffix = ":streamGenerateContent"

// GeminiEnv returns the variables that point a real Gemini CLI at m.
func (m *Model) GeminiEnv() []string {
	return []string{"GOOGLE_GEMINI_BASE_URL=" + m.server.URL, "GEMINI_API_KEY=scripted-key"}
}

func parseGemini(header http.Header, body []byte) Request {
	req := Request{Header: header, Body: string(body), stream: Reply.geminiEvents}
	for _, content := range gjson.GetBytes(body, "contents").Array() {
		for _, result := range content.Get("parts.#.functionResponse").Array() {
			req.Messages = append(req.Messages, Message{"tool", result.Get("response.output").Str + result.Get("response.error").Str, result.Get("id").Str})
		}
		if text := blockText(content.Get("parts")); text != "" {
			req.Messages = append(req.Messages, Message{Role: map[string]string{"user": "user", "model": "assistant"}[content.Get("role").Str], Content: text})
		}
	}
	return req
}

func (r Reply) geminiEvents(req Request) string {
	parts := []Args{{"text": r.Text}}
	for _, call := range r.Calls {
		parts = append(parts, Args{"functionCall": Args{"name": call.Name, "args": json.RawMessage(call.Arguments)}})
	}
	in := len(req.Body) / 4
	return "data: " + marshal(Args{
		"candidates":    []Args{{"index": 0, "finishReason": "STOP", "content": Args{"role": "model", "parts": parts}}},
		"usageMetadata": Args{"promptTokenCount": in, "candidatesTokenCount": 10, "totalTokenCount": in + 10},
	}) + "\n\n"
}
