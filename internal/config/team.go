package config

import "errors"

// Team is a laptop's way to its team. `tacit team join` writes it.
type Team struct {
	URL   string `toml:"url"`
	Token string `toml:"token"`
	// CAFile holds the certificates to trust for the server, besides the system's.
	CAFile string `toml:"ca_file"`
}

// Pool sets a team's server and workers.
type Pool struct {
	// DailyTokens caps the calls of all members together for each day in UTC: the background calls,
	// and apart from them those that members ask for, and those for old history.
	DailyTokens int `toml:"daily_tokens"`
	// AskedTokens caps what one member asks for in their local day.
	AskedTokens int `toml:"asked_tokens"`
	// ModelCalls is the most calls in flight at once, over all workers.
	ModelCalls int `toml:"model_calls"`
	// RequestsPerSecond is how fast one member may keep asking the server; a burst may be ten times as many.
	RequestsPerSecond int `toml:"requests_per_second"`
	// CertFile and KeyFile make the server speak TLS, which it must beyond loopback.
	CertFile string `toml:"cert_file"`
	KeyFile  string `toml:"key_file"`
}

func defaultPool() Pool {
	return Pool{DailyTokens: 100_000_000, AskedTokens: 1_000_000, ModelCalls: 64, RequestsPerSecond: 30}
}

func (p Pool) validate() error {
	return errors.Join(
		atLeast("pool.daily_tokens", p.DailyTokens, 0),
		atLeast("pool.asked_tokens", p.AskedTokens, 0),
		atLeast("pool.model_calls", p.ModelCalls, 1),
		atLeast("pool.requests_per_second", p.RequestsPerSecond, 1),
	)
}
