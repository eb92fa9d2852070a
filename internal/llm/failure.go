package llm

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/tacit-memory/tacit/domain"
)

const (
	maxRetryAfter  = time.Hour
	dailyQuotaWait = 3 * time.Hour
	maxCauseChars  = 500
)

// failure is a provider's no. The body says more than the status, so it is read first.
type failure struct {
	status int
	// text is the error's codes and message, without the parts that echo the request.
	text       string
	retryAfter time.Duration
}

// parseFailure reads an error body: an object under "error", a bare string there, either inside
// an array, or anything else. An error inside a 200 brings its own status.
func parseFailure(status int, header http.Header, body []byte) failure {
	f := failure{status: status, text: string(body), retryAfter: parseRetryAfter(header.Get("Retry-After"))}
	root := gjson.ParseBytes(body)
	if root.IsArray() {
		root = root.Get("0")
	}
	for _, path := range []string{"error", "choices.0.error"} {
		if found := root.Get(path); found.Type != gjson.Null {
			root = found
			break
		}
	}
	if code := int(root.Get("code").Int()); status == http.StatusOK && code >= 400 && code < 600 {
		f.status = code
	}
	if root.Get("message").Exists() {
		var parts []string
		for _, part := range root.Get("[type,code,status,param,message,metadata.raw,details]").Array() {
			parts = append(parts, part.String())
		}
		f.text = strings.Join(parts, " ")
	}
	if delay, err := time.ParseDuration(root.Get("details.#(retryDelay).retryDelay").String()); err == nil {
		f.retryAfter = max(f.retryAfter, delay)
	}
	f.retryAfter = min(f.retryAfter, maxRetryAfter)
	return f
}

func parseRetryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, maxRetryAfter.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

func (f failure) says(phrases ...string) bool {
	text := strings.ToLower(f.text)
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}

// err classes f.
func (f failure) err() error {
	switch {
	case f.status == http.StatusPaymentRequired && f.retryAfter > 0:
		return f.hold(domain.TurnFailed, f.retryAfter)
	case f.status == http.StatusPaymentRequired || f.unpaid():
		return f.hold(domain.NoCredit, 0)
	case f.status == http.StatusTooManyRequests && f.says("perday", "per-day", "per day"):
		return f.hold(domain.ProviderQuota, dailyQuotaWait)
	case f.status == http.StatusTooManyRequests:
		return f.hold(domain.TurnFailed, f.retryAfter)
	case f.overflow():
		return ErrTooLarge
	case f.says("content_filter", "content_policy", "moderation", "flagged", "content exists risk"):
		return ErrRefused
	case f.says("--jinja", "does not support tools", "support tool use", "--enable-auto-tool-choice"):
		return f.hold(domain.BadEndpoint, 0)
	case f.status >= 500 || f.status == http.StatusRequestTimeout || f.status == http.StatusConflict:
		return f.hold(domain.TurnFailed, f.retryAfter)
	case f.unknownModel():
		return f.hold(domain.UnknownModel, 0)
	case f.status == http.StatusUnauthorized || f.says("api key", "api_key", "authentication", "/login"):
		return f.hold(domain.BadKey, 0)
	case f.status == http.StatusOK:
		return f.hold(domain.TurnFailed, f.retryAfter)
	}
	return f.hold(domain.BadEndpoint, 0)
}

// unpaid avoids the bare words "quota" and "billing", which Gemini also uses for passing limits.
func (f failure) unpaid() bool {
	return f.says("insufficient_quota", "credit_balance", "credit balance", "creditserror", "insufficient balance",
		"insufficient credits", "billing_error", "billing_hard_limit", "billing_not_active", "spend_limit", "spend limit",
		"monthlylimiterror", "api usage limits")
}

func (f failure) overflow() bool {
	return f.status == http.StatusRequestEntityTooLarge || f.says(
		"context_length_exceeded", "exceed_context_size", "request_too_large", "context length", "context window",
		"context size", "context too long", "context is too long", "prompt is too long", "prompt too long", "input is too long",
		"input token count", "maximum prompt length", "reduce the length", "exceeded model token limit")
}

func (f failure) unknownModel() bool {
	return f.says("model_not_found", "modelerror", "invalid model", "unknown model", "not a valid model", "model not exist") ||
		f.says("model") && f.says("not found", "not_found", "does not exist", "may not exist")
}

func (f failure) hold(reason domain.Reason, after time.Duration) error {
	cause := errors.New(domain.Clip(f.text, maxCauseChars))
	if f.status != http.StatusOK {
		cause = fmt.Errorf("HTTP %d: %w", f.status, cause)
	}
	return &domain.HoldError{Reason: reason, After: after, Cause: cause}
}

func errReplyLimit() error { return overLimit(fmt.Sprintf("%d MiB", MaxReplyBytes>>20)) }
func errCallLimit() error  { return overLimit(fmt.Sprintf("%d tool calls", maxReplyCalls)) }

// overLimit names the limit in its own text, where a hold alone would not.
func overLimit(limit string) error {
	cause := errors.New("the model's reply is over the limit of " + limit)
	return fmt.Errorf("%s: %w", cause.Error(), hold(domain.TurnFailed, cause))
}

// printable makes a provider's text safe for one line of a terminal.
func printable(text string) string {
	return domain.OneLine(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
}
