package scripted

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Answer is a Reply, or a Func that makes one from the request.
type Answer interface {
	reply(Request) Reply
}

// Func answers with what it returns. It may block, and may run beside other requests.
type Func func(Request) Reply

func (f Func) reply(req Request) Reply { return f(req) }

// Reply is one response.
type Reply struct {
	Text  string
	Calls []ToolCall
	// Finish overrides the finish_reason.
	Finish string
	// InputTokens and OutputTokens default to a quarter of the bytes; NoUsage leaves them out.
	InputTokens, OutputTokens int
	NoUsage                   bool
	Delay                     time.Duration

	// Body, when set, is sent as it is in place of all the above.
	Body   string
	Status int
	Header http.Header
}

func (r Reply) reply(Request) Reply { return r }

// ToolCall is one call in a reply.
type ToolCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

// Args are a tool's arguments.
type Args map[string]any

// Say answers in words.
func Say(text string) Reply { return Reply{Text: text} }

// Call answers with a tool call. A string is sent as it is, valid or not; anything else as JSON.
func Call(tool string, arguments any) Reply { return Reply{}.And(tool, arguments) }

// And adds another call to r.
func (r Reply) And(tool string, arguments any) Reply {
	text, ok := arguments.(string)
	if !ok {
		text = marshal(arguments)
	}
	r.Calls = append(slices.Clip(r.Calls), ToolCall{tool, text})
	return r
}

// Fail answers with an HTTP error in OpenAI's form.
func Fail(status int, message string) Reply {
	return Reply{Status: status, Body: marshal(Args{"error": Args{"message": message}})}
}

// TooLong answers that the request does not fit the context.
func TooLong() Reply {
	return Fail(http.StatusBadRequest, "This model's maximum context length is 4096 tokens.")
}

// After delays r.
func (r Reply) After(delay time.Duration) Reply {
	r.Delay = delay
	return r
}

func (r Reply) write(ctx context.Context, w http.ResponseWriter, req Request) {
	select {
	case <-time.After(r.Delay):
	case <-ctx.Done():
		return
	}
	w.Header().Set("Content-Type", "application/json")
	switch {
	case r.Body != "" || r.Status != 0:
	case req.stream != nil:
		w.Header().Set("Content-Type", "text/event-stream")
		r.Body = req.stream(r, req)
	default:
		r.Body = r.completion(req)
	}
	maps.Copy(w.Header(), r.Header)
	w.WriteHeader(cmp.Or(r.Status, http.StatusOK))
	_, _ = io.WriteString(w, r.Body) // the client may have gone
}

func (r Reply) completion(req Request) string {
	message, finish := Args{"role": "assistant", "content": r.Text}, "stop"
	var calls []Args
	for i, call := range r.Calls {
		calls = append(calls, Args{"id": fmt.Sprintf("call_%d_%d", req.Round(), i), "type": "function", "function": call})
		message["tool_calls"], finish = calls, "tool_calls"
	}
	body := Args{"choices": []Args{{"index": 0, "message": message, "finish_reason": cmp.Or(r.Finish, finish)}}}
	if !r.NoUsage {
		body["usage"] = Args{
			"prompt_tokens":     cmp.Or(r.InputTokens, len(req.Body)/4),
			"completion_tokens": cmp.Or(r.OutputTokens, len(marshal(message))/4),
		}
	}
	return marshal(body)
}

// eventStream is a body of server-sent events.
type eventStream struct{ strings.Builder }

func (s *eventStream) send(kind string, event Args) {
	event["type"] = kind
	fmt.Fprintf(s, "event: %s\ndata: %s\n\n", kind, marshal(event))
}

func marshal(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
