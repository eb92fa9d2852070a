package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/test/harness"
)

const commandRuns = 21

func (b *bench) commands() {
	b.timeCommands(b.laptop(100), 100)
	b.timeCommands(b.large(), largeCards)
}

func (b *bench) timeCommands(l *harness.Laptop, cards int) {
	l.Run("search", "ready")
	for _, name := range []string{"search", "show", "history", "status", "stats", "stats --days 365", "health", "trend", "directives"} {
		took := medianOf(commandRuns, func(i int) {
			args := strings.Fields(name)
			switch name {
			case "search":
				args = append(args, "--", b.corpus.Query(i, cards))
			case "show", "history":
				args = append(args, fmt.Sprintf("card-%d", b.corpus.Rand.IntN(cards)))
			}
			require.Empty(b, l.Try(args...).Stderr)
		})
		report(fmt.Sprintf("tacit %s, %d cards", name, cards), "%s", ms(took))
	}
	agent := l.MCP(context.Background())
	report(fmt.Sprintf("MCP search, %d cards", cards), "%s", ms(medianOf(commandRuns, func(i int) {
		_, failed := agent.Call("search", "query", b.corpus.Query(i, cards))
		require.False(b, failed)
	})))
}
