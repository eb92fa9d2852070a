package llm_test

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

// fixture is a client with a scripted endpoint and a real ledger.
type fixture struct {
	*llm.Client
	t      *testing.T
	model  *scripted.Model
	ledger *notingLedger
}

// notingLedger is a real ledger that notes the id of each run.
type notingLedger struct {
	*repo.Ledger
	mu  sync.Mutex
	ids []string
}

func (l *notingLedger) FinishRun(ctx context.Context, run domain.Run) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ids = append(l.ids, run.ID)
	return l.Ledger.FinishRun(ctx, run)
}

func newFixture(t *testing.T, changes ...func(*config.LLM)) fixture {
	f := fixture{t: t, model: scripted.New(t), ledger: &notingLedger{Ledger: repotest.SQLite(t)}}
	cfg := config.Default()
	cfg.LLM.BaseURL, cfg.LLM.Model = f.model.URL, scripted.Name
	for _, change := range changes {
		change(&cfg.LLM)
	}
	f.Client = llm.New(cfg, f.ledger)
	return f
}

var (
	caller = llm.Caller{PersonID: domain.Self, Purpose: domain.ForAnalysis, Subject: "turn"}
	note   = llm.Tool{Name: "note", Description: "Take a note.", Parameters: llm.Object(llm.Required("text", llm.String("")))}
)

func request() llm.Request {
	return llm.Request{Caller: caller, System: "Be brief.", Prompt: "Hello <you>.", Tools: []llm.Tool{note}}
}

// complete sends the usual request and has it answered so.
func (f fixture) complete(answers ...scripted.Answer) (llm.Reply, error) {
	f.model.Next(answers...)
	return f.Complete(f.t.Context(), request())
}

func (f fixture) lastBody() string {
	requests := f.model.Requests()
	return requests[len(requests)-1].Body
}

func (f fixture) runs() (runs []domain.Run) {
	for _, id := range f.ledger.ids {
		run, err := f.ledger.Run(f.t.Context(), id)
		require.NoError(f.t, err)
		runs = append(runs, run)
	}
	return runs
}

func raw(status int, body string) scripted.Reply { return scripted.Reply{Status: status, Body: body} }

// class names a failure as a run's record does.
func class(err error) string {
	hold, held := errors.AsType[*domain.HoldError](err)
	switch {
	case held:
		return string(hold.Reason)
	case errors.Is(err, llm.ErrTooLarge):
		return string(domain.RunTooLarge)
	case errors.Is(err, llm.ErrRefused):
		return string(domain.RunRefused)
	case err != nil:
		return err.Error()
	}
	return string(domain.RunOK)
}
