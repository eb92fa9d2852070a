package app

import "github.com/tacit-memory/tacit/internal/briefing"

// Briefer returns what answers this machine's hooks.
func (a *App) Briefer() *briefing.Briefer {
	return &briefing.Briefer{Ledger: a.Ledger, Memory: a.Memory, Library: a.Library, Capture: a.Capture, Steering: a.Steering, Config: a.Config}
}
