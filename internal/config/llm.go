package config

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode"
)

// The model back ends.
const (
	BackendOpenAI = "openai" // any OpenAI-compatible endpoint
	BackendClaude = "claude" // the user's own logged-in program
)

// LLM chooses the model that does Tacit's background work.
type LLM struct {
	// Backend is BackendOpenAI or BackendClaude. Left empty, it is "openai" once an endpoint is set.
	Backend    string `toml:"backend"`
	BaseURL    string `toml:"base_url"`
	Model      string `toml:"model"`
	APIKey     string `toml:"api_key"`
	APIKeyFile string `toml:"api_key_file"`
	// Command is the program that the "claude" back end runs.
	Command string `toml:"command"`

	// ContextTokens is the size that requests are fitted to, OutputTokens of it kept for the reply.
	ContextTokens int `toml:"context_tokens"`
	OutputTokens  int `toml:"output_tokens"`
	// Timeout bounds one whole call.
	Timeout Duration `toml:"timeout"`
	// ReasoningEffort is sent with every request. Left empty, only one-shot questions ask for "low".
	ReasoningEffort string `toml:"reasoning_effort"`
	// Headers and ExtraBody, a JSON object, are added to each request to an endpoint.
	Headers   map[string]string `toml:"headers"`
	ExtraBody string            `toml:"extra_body"`

	// Prices are in US dollars for a million tokens. CachedPrice defaults to InputPrice.
	InputPrice  float64 `toml:"input_price"`
	CachedPrice float64 `toml:"cached_price"`
	OutputPrice float64 `toml:"output_price"`
}

func defaultLLM() LLM {
	return LLM{Command: "claude", ContextTokens: 32000, OutputTokens: 8000, Timeout: Duration{3 * time.Minute}}
}

// Configured reports whether a model is chosen. A key or a model's name alone chooses none.
func (l LLM) Configured() bool {
	return l.Backend == BackendClaude || l.BaseURL != "" && l.Model != ""
}

// Key returns the endpoint's key, if it has one. It reads the key's file, so that a mended or rotated key needs no restart.
func (l LLM) Key() (string, error) {
	key := []byte(l.APIKey)
	if l.APIKey == "" && l.APIKeyFile != "" {
		var err error
		if key, err = readText(l.APIKeyFile); err != nil {
			return "", fmt.Errorf("read llm.api_key_file: %w", err)
		}
	}
	if key = bytes.TrimSpace(key); bytes.ContainsFunc(key, unicode.IsControl) {
		return "", errors.New("the key must be one line of text")
	}
	return string(key), nil
}

// Endpoint returns the base URL. Its error does not quote it, since it may hold a key.
func (l LLM) Endpoint() (*url.URL, error) {
	base, err := url.Parse(strings.TrimSpace(l.BaseURL))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return &url.URL{}, errors.New("llm.base_url must start with http:// or https:// and a host, as in http://localhost:11434/v1")
	}
	return base, nil
}

// MovedFrom reports whether a key that was meant for before would reach another host, or lose its encryption, with l.
func (l LLM) MovedFrom(before LLM) bool {
	old, _ := before.Endpoint()
	now, _ := l.Endpoint()
	return before.BaseURL != "" && (!strings.EqualFold(old.Host, now.Host) || old.Scheme == "https" && now.Scheme != "https")
}

// DropKeyOf takes out the key and headers that l has kept from before, if it has moved. It reports whether there were any.
func (l *LLM) DropKeyOf(before LLM) bool {
	if !l.MovedFrom(before) {
		return false
	}
	dropped := l.APIKeyFile != "" || len(l.Headers) > 0
	if l.APIKeyFile, l.Headers = "", nil; l.APIKey != "" && l.APIKey == before.APIKey {
		l.APIKey, dropped = "", true
	}
	return dropped
}

// tidy reads names in any letter case, and ~ in paths.
func (l *LLM) tidy() {
	l.Backend, l.APIKeyFile, l.Command = strings.ToLower(l.Backend), expandHome(l.APIKeyFile), expandHome(l.Command)
}

func (l LLM) validate() error {
	var backend error
	if l.Backend != "" && l.Backend != BackendOpenAI && l.Backend != BackendClaude {
		backend = fmt.Errorf("llm.backend must be %q or %q, not %q", BackendOpenAI, BackendClaude, l.Backend)
	}
	return errors.Join(
		backend,
		atLeast("llm.context_tokens", l.ContextTokens, 2000),
		atLeast("llm.output_tokens", l.OutputTokens, 100),
		atLeast("llm.timeout", l.Timeout.Duration, 100*time.Millisecond),
		atLeast("llm.input_price", l.InputPrice, 0),
		atLeast("llm.cached_price", l.CachedPrice, 0),
		atLeast("llm.output_price", l.OutputPrice, 0),
	)
}
