package config

// LLM chooses the model that does Tacit's background work.
type LLM struct {
	// Backend is "openai" for any compatible endpoint or "claude" for the user's own program.
	// Left empty, it is "openai" once an endpoint is set.
	Backend    string `toml:"backend"`
	BaseURL    string `toml:"base_url"`
	Model      string `toml:"model"`
	APIKey     string `toml:"api_key"`
	APIKeyFile string `toml:"api_key_file"`
	// ContextTokens is the size that requests are fitted to.
	ContextTokens int `toml:"context_tokens"`
}

func defaultLLM() LLM {
	return LLM{ContextTokens: 32000}
}

func (l LLM) validate() error {
	return atLeast("llm.context_tokens", l.ContextTokens, 2000)
}
