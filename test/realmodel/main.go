// Command realmodel runs the observer against llama.cpp's server and a model of your choice.
// It tests the protocol and the prompt, not the model's judgement: it passes if a proposal
// became a card with exact quotes or was rejected on record.
package main

import (
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/test/harness"
)

const contextTokens = "8192"

// conversations each hold one thing worth a card, except the last.
var conversations = []func(*harness.Conversation){
	func(c *harness.Conversation) {
		c.User("We have decided to store money as integer cents, because floats drifted in the March invoices.")
		c.Assistant("Understood. I will keep amounts in cents.")
	},
	func(c *harness.Conversation) {
		c.User("Run the integration tests.")
		c.Shell("go test ./billing", "--- FAIL: TestInvoiceDue\n    due date is off by one day", true)
		c.Shell("TZ=UTC go test ./billing", "ok  shop/billing 0.4s", false)
		c.Assistant("They pass now. The root cause is the local time zone: these tests must run with TZ=UTC.")
	},
	func(c *harness.Conversation) {
		c.User("Remember that I want commit messages in the imperative mood.")
		c.Assistant("Noted.")
	},
	func(c *harness.Conversation) {
		c.User("How many lines does main.go have?")
		c.Shell("wc -l main.go", "42 main.go", false)
		c.Assistant("It has 42 lines.")
	},
}

func main() {
	model := flag.String("model", "", "the model's GGUF file; further arguments go to llama-server")
	flag.Parse()
	if *model == "" {
		fmt.Fprintln(os.Stderr, "name a model: make real-model MODEL=path/to/model.gguf")
		os.Exit(2)
	}
	harness.Main(func(p *harness.Program) {
		l := harness.New(p)
		l.Configure(fmt.Sprintf("[llm]\nbase_url = %q\nmodel = %q\ncontext_tokens = %s\ntimeout = \"20m\"\n[observer]\nrounds = 3\n",
			serve(p, *model, flag.Args()), filepath.Base(*model), contextTokens))
		proposals := 0
		for _, play := range conversations {
			c := l.Conversation()
			play(c)
			l.Run("ingest", "--yes", c.Transcript)
			proposals += report(c)
		}
		require.Positive(p, proposals, "the model proposed nothing")
	})
}

// serve starts llama.cpp's server and returns its base URL.
func serve(p *harness.Program, model string, more []string) string {
	addr := harness.FreeAddr(p)
	host, port, _ := net.SplitHostPort(addr)
	args := append([]string{"--model", model, "--host", host, "--port", port, "--ctx-size", contextTokens, "--parallel", "1", "--jinja"}, more...)
	server := harness.Background(p, exec.Command(harness.Need(p, "llama-server"), args...))
	harness.Await(p, "llama-server", func() bool {
		require.True(p, server.Running(), server.Log())
		resp, err := http.Get("http://" + addr + "/health")
		return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
	})
	return "http://" + addr + "/v1"
}

// report prints what the ledger holds of a conversation, checks its quotes, and counts its proposals.
func report(c *harness.Conversation) int {
	ctx := context.Background()
	ledger, err := repo.OpenSQLite(ctx, filepath.Join(c.Home, "ledger.db"))
	require.NoError(c.T, err)
	defer ledger.Close()
	id := domain.ConversationID("claude-code", c.Session)
	content, err := ledger.BatchContent(ctx, domain.Batch{ConversationID: id, FirstRecord: 1, LastRecord: 100})
	require.NoError(c.T, err)
	attempts, err := ledger.Attempts(ctx, id)
	require.NoError(c.T, err)
	proposals, err := ledger.Proposals(ctx, id)
	require.NoError(c.T, err)

	fmt.Printf("\n> %s\n", content.Events[0].Text)
	for _, a := range attempts {
		fmt.Printf("  attempt: %s after %d requests and %s\n", strings.TrimSpace(string(a.State)+" "+string(a.Reason)), a.Rounds, a.Duration.Round(time.Second))
	}
	for _, proposal := range proposals {
		fmt.Printf("  proposal: %s %s %s\n", proposal.Bucket, proposal.Outcome, proposal.Code)
	}
	said := map[string]string{}
	for _, e := range content.Events {
		said[e.ID] = e.Text
	}
	for _, card := range content.Written {
		fmt.Printf("  %s: %s (cues: %s)\n", card.Bucket, card.Title, strings.Join(card.Cues, "; "))
		for _, q := range card.Quotes {
			if q.ConversationID == id {
				fmt.Printf("    [%s] %q\n", q.Role, q.Text)
				require.Contains(c.T, said[q.EventID], q.Text)
			}
		}
	}
	return len(proposals)
}
