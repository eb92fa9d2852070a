package llm

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

// object is JSON whose unknown parts must survive a change to the known ones.
type object map[string]json.RawMessage

func holdsError(body []byte) bool {
	for _, found := range gjson.GetManyBytes(body, "error", "0.error", "choices.0.error") {
		if found.Type != gjson.Null {
			return true
		}
	}
	return false
}

// parseReply reads the body of a 200, which is no promise of success.
func parseReply(req Request, body []byte) (Reply, error) {
	if bytes.HasPrefix(body, []byte("<")) {
		return Reply{}, hold(domain.BadEndpoint, errors.New("the endpoint answered with a web page; check llm.base_url"))
	}
	if !json.Valid(body) {
		return Reply{}, hold(domain.TurnFailed, errors.New("the reply is empty, cut off or not JSON"))
	}
	root := gjson.ParseBytes(body)
	message := root.Get("choices.0.message")
	reply := Reply{Text: contentText(message.Get("content")), usage: parseUsage(root.Get("usage"))}
	switch ending := root.Get("choices.0.finish_reason").String(); {
	case ending == "length" || req.truncated(reply):
		return reply, ErrTooLarge
	case strings.HasPrefix(ending, "content_filter") || message.Get("refusal").String() != "":
		return reply, ErrRefused
	case ending == "error" || ending == "aborted" || ending == "insufficient_system_resource":
		return reply, hold(domain.TurnFailed, fmt.Errorf("the reply ended with %q", ending))
	case !message.IsObject():
		return reply, hold(domain.TurnFailed, errors.New("the reply has no choices"))
	case message.Get("tool_calls.#").Int() > maxReplyCalls:
		return reply, errCallLimit()
	}
	if err := reply.readCalls(req, message.Raw); err != nil {
		return reply, hold(domain.TurnFailed, fmt.Errorf("read the reply's tool calls: %w", err))
	}
	// After tool results, silence is how many models say that they have finished.
	if len(req.Rounds) == 0 && len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "" {
		return reply, hold(domain.TurnFailed, errors.New("the reply is empty"))
	}
	return reply, nil
}

// contentText reads content, a string or a list of parts, without any reasoning written into it.
func contentText(content gjson.Result) string {
	parts := []string{content.Str}
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		parts = append(parts, part.Str)
	}
	text := strings.Join(parts, "")
	if _, answer, found := strings.Cut(text, "</think>"); found && strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		return answer
	}
	return text
}

// tokenCount keeps a provider's figure from lowering the day's total, or overflowing its column.
func tokenCount(figure gjson.Result) int { return int(min(max(figure.Int(), 0), 1e8)) }

func parseUsage(usage gjson.Result) *domain.Usage {
	count := func(path string) int { return tokenCount(usage.Get(path)) }
	input := count("prompt_tokens")
	// Some providers count reasoning only in the total.
	output := max(count("completion_tokens"), count("total_tokens")-input)
	if input+output == 0 {
		return nil
	}
	cached := cmp.Or(count("prompt_tokens_details.cached_tokens"), count("prompt_cache_hit_tokens"))
	return &domain.Usage{Input: input, Output: output, Cached: min(cached, input)}
}

// readCalls fills in r's calls and the message to replay. That is the one received, except that
// every call has an id of its own and arguments that parse, or the next request would fail.
func (r *Reply) readCalls(req Request, raw string) error {
	var message object
	var calls []object
	if err := json.Unmarshal([]byte(raw), &message); err != nil {
		return err
	}
	if list := gjson.Get(raw, "tool_calls"); list.Exists() {
		if err := json.Unmarshal([]byte(list.Raw), &calls); err != nil {
			return err
		}
	}
	taken := map[string]bool{"": true}
	for _, round := range req.Rounds {
		for _, call := range round.Reply.Calls {
			taken[call.id] = true
		}
	}
	for _, wire := range calls {
		if wire == nil {
			return errors.New("a call is null")
		}
		function := gjson.ParseBytes(wire["function"])
		call := Call{
			id: gjson.ParseBytes(wire["id"]).Str, Name: function.Get("name").Str,
			Arguments: cmp.Or(strings.TrimSpace(function.Get("arguments").String()), "{}"),
		}
		if taken[call.id] {
			call.id = rand.Text()[:9] // the one length that Mistral takes
		}
		taken[call.id] = true
		arguments := call.Arguments
		if arguments[0] != '{' || !json.Valid([]byte(arguments)) {
			arguments = "{}"
		}
		wire["id"], wire["function"] = encode(call.id), encode(object{"name": encode(call.Name), "arguments": encode(arguments)})
		r.Calls = append(r.Calls, call)
	}
	message["role"] = encode("assistant")
	if delete(message, "tool_calls"); len(calls) > 0 {
		message["tool_calls"] = encode(calls)
	} else {
		r.Calls, r.written = writtenCalls(r.Text, req.Tools), true
	}
	r.replay = encode(message)
	return nil
}

// writtenCalls finds calls that a model wrote into its text as {"name", "arguments"} objects,
// which happens when the server has no parser for that model's tool format.
func writtenCalls(text string, tools []Tool) []Call {
	var calls []Call
	for range 64 { // each try may scan all the text
		start := strings.IndexByte(text, '{')
		if start < 0 {
			break
		}
		var written struct {
			Name       string
			Arguments  json.RawMessage
			Parameters json.RawMessage
		}
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		if decoder.Decode(&written) != nil {
			text = text[start+1:]
			continue
		}
		text = text[start+int(decoder.InputOffset()):]
		arguments := cmp.Or(gjson.ParseBytes(written.Arguments).String(), string(written.Parameters))
		for _, tool := range tools {
			if tool.Name == written.Name && arguments != "" {
				calls = append(calls, Call{Name: tool.Name, Arguments: arguments})
			}
		}
	}
	return calls
}
