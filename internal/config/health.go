package config

// Metrics sets where /metrics, /healthz and /readyz are served.
type Metrics struct {
	// Addr is a host and port. Without one the daemon opens no port, and a service uses its own default.
	Addr string `toml:"addr"`
}
