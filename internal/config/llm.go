package config

import (
	"errors"
	"fmt"
	"time"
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
