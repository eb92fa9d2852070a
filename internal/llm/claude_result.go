package llm

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

func parseResult(req Request, result gjson.Result, early bool) (Reply, error) {
	if result.IsArray() { // every message, when the user has set verbose
		result = result.Get(`#(type=="result")`)
	}
	count := func(name string) int { return tokenCount(result.Get("usage." + name + "_tokens")) }
	used := domain.Usage{
		Input:  count("input") + count("cache_creation_input") + count("cache_read_input"),
		Cached: count("cache_read_input"), Output: count("output"),
	}
	var reply Reply
	if used != (domain.Usage{}) {
		reply.usage = &used
	}
	if cost := result.Get("total_cost_usd").Float(); cost > 0 && cost < 1e6 {
		reply.cost = &cost
	}
	answer, words := result.Get("structured_output"), result.Get("result").Str
	if inWords := embeddedJSON(words); !answer.IsObject() && json.Valid([]byte(inWords)) {
		answer = gjson.Parse(inWords)
	}
	switch {
	case result.Get("is_error").Bool():
		return reply, resultError(result)
	case !answer.IsObject() && early && words != "":
		reply.Text, reply.replay = words, encode(words)
		return reply, nil
	case !answer.IsObject():
		return reply, hold(domain.TurnFailed, errors.New("the program gave no structured output"))
	}
	reply.replay = json.RawMessage(answer.Raw)
	if len(req.Tools) == 1 {
		reply.Calls = []Call{{Name: req.Tools[0].Name, Arguments: answer.Raw}}
		return reply, nil
	}
	if reply.Calls = writtenCalls(answer.Raw, req.Tools); len(reply.Calls) > 0 {
		return reply, nil
	}
	for name, calls := range answer.ForEach {
		if len(reply.Calls)+int(calls.Get("#").Int()) > maxReplyCalls {
			return reply, errCallLimit()
		}
		for _, arguments := range calls.Array() {
			reply.Calls = append(reply.Calls, Call{Name: name.Str, Arguments: arguments.Raw})
		}
	}
	return reply, nil
}

func resultError(result gjson.Result) error {
	f := failure{
		status: cmp.Or(int(result.Get("api_error_status").Int()), http.StatusOK),
		text:   cmp.Or(result.Get("result").String(), result.Get("errors").String(), result.Get("subtype").String()),
	}
	if status := regexp.MustCompile(`API Error: (\d{3})`).FindStringSubmatch(f.text); status != nil {
		f.status, _ = strconv.Atoi(status[1])
	}
	switch {
	case result.Get("stop_reason").String() == "refusal" || f.says("usage policy"):
		return ErrRefused
	case f.says("hit your") && f.says("limit"), f.says("usage limit reached"):
		return f.hold(domain.ProviderQuota, time.Hour)
	}
	return f.err()
}
