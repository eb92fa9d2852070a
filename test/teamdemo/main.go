// Command teamdemo starts a team's stack from local programs and walks two scratch homes through it.
// Its pool uses the model that the TACIT_LLM_ variables name, if any.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/test/harness"
)

const (
	said  = "Remember that invoice totals are stored as integer cents, never as floats"
	asked = "Add a discount to the invoice totals. Are they floats or cents?"
)

func main() {
	harness.Main(func(p *harness.Program) {
		model := slices.DeleteFunc(os.Environ(), func(pair string) bool { return !strings.HasPrefix(pair, "TACIT_LLM_") })
		team := harness.NewTeam(p, harness.NewPostgres(p).URL, 3, model...)
		fmt.Printf("PostgreSQL, Redis, a scheduler and three workers are running, and the team's server at %s.\n", team.URL)
		ada, bo := team.Member("ada", team.URL), team.Member("bo", team.URL)
		fmt.Println("Ada and Bo have joined, each in a scratch home with a clone of the same repository.")
		show("ada", ada, "team", "share", "--yes")
		bo.Run("team", "share", "--yes")
		show("server", team.Host, "team", "members")

		fmt.Printf("\nAda tells her agent:\n\n    %s\n", said)
		ada.Conversation().Turn(said, "Noted.")
		start := time.Now()
		harness.Await(p, "a card on Bo's laptop", func() bool { return bo.Run("export") != "" && ada.Run("export") != "" })
		fmt.Printf("\n%.1f s later Bo's laptop has the card. The server goes down, and Bo types:\n\n    %s\n", time.Since(start).Seconds(), asked)
		team.Server.Stop()
		bo.Run("search", asked) // returns once the index is ready, however slow the machine
		whisper := bo.Conversation().Prompt(asked)
		require.Contains(p, whisper, "teammate ada")
		fmt.Printf("\nHis agent is handed:\n\n%s\n", whisper)

		fmt.Println("\nAda has the card forgotten while the server is still down. Then it comes back.")
		for _, card := range harness.JSON[domain.Card](ada, "export") {
			show("ada", ada, "forget", "--yes", card.ID)
		}
		team.Server.Start()
		harness.Await(p, "forgetting on Bo's laptop", func() bool { return len(bo.FilesHolding("integer cents")) == 0 })
		show("bo", bo, "search", "invoice totals")
	})
}

func show(who string, l *harness.Laptop, args ...string) {
	fmt.Printf("\n%s$ tacit %s\n%s", who, strings.Join(args, " "), l.Run(args...))
}
