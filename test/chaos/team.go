package chaos

import (
	"fmt"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

// startTeam replaces the laptop by a member's that has no model, and returns the team's host.
func (s *System) startTeam(env []string) *harness.Laptop {
	s.Postgres = harness.NewPostgres(s.T)
	team := harness.NewTeam(s.T, s.Postgres.URL, 2, env...)
	s.Redis, s.Workers, s.Scheduler, s.Server, s.Laptop = team.Redis, team.Workers, team.Scheduler, team.Server, team.Sharer("ada")
	return team.Host
}

// snapshot is that of the ledger where the work is done and, in a team, of the laptop's copy too.
func (s *System) snapshot() (snapshot, error) {
	taken, err := takeSnapshot(s.db)
	if err != nil || s.Server == nil {
		return taken, err
	}
	for _, card := range harness.JSON[domain.Card](s.Laptop, "export") {
		taken["copies"] = append(taken["copies"], fmt.Sprintln(card.Title, card.Version, card.Active(), len(card.Quotes)))
	}
	slices.Sort(taken["copies"])
	return taken, nil
}

// RestartPostgres crashes a team's database under its clients, and lets it recover a moment later.
func RestartPostgres(s *System) func() {
	s.Postgres.Crash()
	time.Sleep(s.upTo(time.Second))
	s.Postgres.Start()
	return nil
}
