package observer_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/observer"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

type args = scripted.Args

// fixture is an observer on a real ledger, with one conversation at a time.
type fixture struct {
	*observer.Observer
	t            *testing.T
	model        *scripted.Model
	project      string
	conversation domain.Conversation
	// verbatim captures as when no model is configured.
	verbatim bool
	clock    time.Time
	turn     domain.Digest
	lines    int
}

func newFixture(t *testing.T) *fixture { return fixtureOn(t, repotest.SQLite(t)) }

func fixtureOn(t *testing.T, ledger *repo.Ledger) *fixture {
	f := &fixture{t: t, model: scripted.New(t), project: "shop", clock: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
	f.Observer = &observer.Observer{Ledger: ledger, Scrub: redact.New().Text, Search: f.search}
	f.configure(func(*config.Config) {})
	f.begin()
	return f
}

func (f *fixture) configure(change func(*config.Config)) {
	cfg := config.Default()
	cfg.LLM.BaseURL, cfg.LLM.Model = f.model.URL, scripted.Name
	change(&cfg)
	f.Model, f.Config, f.WhisperQuotes = llm.New(cfg, f.Ledger), cfg.Observer, cfg.Memory.WhisperQuotes
}

// apart moves f to a project and event ids of its own, so that fixtures can share a ledger.
func (f *fixture) apart() *fixture {
	f.project, f.lines = rand.Text(), int(time.Now().UnixNano())
	f.begin()
	return f
}

// begin starts another conversation in the same project.
func (f *fixture) begin() {
	f.conversation = domain.Conversation{ID: rand.Text(), PersonID: domain.Self, Workspace: domain.Workspace{ProjectID: f.project}}
	f.turn = domain.Digest{}
}

func (f *fixture) search(ctx context.Context, q recall.Query) ([]domain.Card, error) {
	index := recall.NewIndex()
	index.Put(f.cards()...)
	var ids []string
	for _, hit := range index.Search(q) {
		ids = append(ids, hit.ID)
	}
	return f.Ledger.Cards(ctx, ids...)
}

func (f *fixture) cards() (cards []domain.Card) {
	for page, err := range f.Ledger.ProjectCards(f.t.Context(), f.project) {
		require.NoError(f.t, err)
		cards = append(cards, page...)
	}
	return cards
}

func (f *fixture) onlyCard() domain.Card {
	f.t.Helper()
	cards := f.cards()
	require.Len(f.t, cards, 1)
	return cards[0]
}

func user(text string) domain.Event {
	return domain.Event{Role: domain.RoleUser, Kind: domain.EventText, Text: text}
}

func agent(text string) domain.Event {
	return domain.Event{Role: domain.RoleAssistant, Kind: domain.EventText, Text: text}
}

func bash(command string) domain.Event {
	return domain.Event{Role: domain.RoleAssistant, Kind: domain.EventToolCall, Tool: "Bash", Text: fmt.Sprintf(`{"command":%q}`, command)}
}

func output(text string) domain.Event {
	return domain.Event{Role: domain.RoleTool, Kind: domain.EventToolResult, Tool: "Bash", Text: text}
}

func failed(text string) domain.Event {
	return domain.Event{Role: domain.RoleTool, Kind: domain.EventToolError, Tool: "Bash", Text: text}
}

// add captures events, one a record. A user's event starts a turn, and the agent's words end it.
func (f *fixture) add(events ...domain.Event) {
	f.t.Helper()
	capture := repo.Capture{Conversation: f.conversation, Verbatim: f.verbatim}
	for _, e := range events {
		f.lines, f.clock = f.lines+1, f.clock.Add(time.Minute)
		if e.Role == domain.RoleUser {
			f.turn = domain.Digest{ID: fmt.Sprint("turn", f.lines), StartedAt: f.clock}
		}
		if f.turn.Ended = ""; e.Role == domain.RoleAssistant && e.Kind == domain.EventText {
			f.turn.Ended = domain.EndedCompleted
		}
		e.ID, e.TurnID, e.Line, e.At, e.Branch = fmt.Sprint("event", f.lines), f.turn.ID, f.lines, f.clock, "main"
		capture.Events, capture.Digests = append(capture.Events, e), append(capture.Digests, f.turn)
	}
	ctx := f.t.Context()
	require.NoError(f.t, f.Ledger.NoteTranscripts(ctx, domain.Transcript{ID: f.conversation.ID}))
	transcript, err := f.Ledger.Transcript(ctx, f.conversation.ID)
	require.NoError(f.t, err)
	require.NoError(f.t, f.Ledger.CaptureChunk(ctx, transcript, domain.Chunk{Position: transcript.Position + "+"}, capture))
}

// once runs the job one time, as the daemon would by itself or for `tacit wait`.
func (f *fixture) once(hurry bool) error {
	return f.Observe(f.t.Context(), domain.Job{JobKey: domain.JobKey{Kind: domain.JobObserve, Subject: f.conversation.ID}, Hurry: hurry})
}

// drain runs the job until it settles or is held, and returns the reason if it is.
func (f *fixture) drain() domain.Reason {
	f.t.Helper()
	for range 100 {
		err := f.once(true)
		if hold, ok := errors.AsType[*domain.HoldError](err); ok {
			return hold.Reason
		}
		if _, snoozed := errors.AsType[*domain.SnoozeError](err); !snoozed {
			require.NoError(f.t, err)
			return ""
		}
	}
	require.FailNow(f.t, "the job never ends")
	return ""
}

// observe captures events and lets the model give answers, one a request.
func (f *fixture) observe(events []domain.Event, answers ...scripted.Answer) {
	f.t.Helper()
	f.add(events...)
	f.model.Next(answers...)
	require.Empty(f.t, f.drain())
}

func events(list ...domain.Event) []domain.Event { return list }

func (f *fixture) cursor() int {
	c, err := f.Ledger.Conversation(f.t.Context(), f.conversation.ID)
	require.NoError(f.t, err)
	return c.Observed
}

// outcomes returns each proposal's outcome, or for a rejection its code.
func (f *fixture) outcomes() (outcomes []string) {
	proposals, err := f.Ledger.Proposals(f.t.Context(), f.conversation.ID)
	require.NoError(f.t, err)
	for _, p := range proposals {
		if p.Outcome == domain.Rejected {
			p.Outcome = domain.Outcome(p.Code)
		}
		outcomes = append(outcomes, string(p.Outcome))
	}
	return outcomes
}

func (f *fixture) attempts() []domain.Attempt {
	attempts, err := f.Ledger.Attempts(f.t.Context(), f.conversation.ID)
	require.NoError(f.t, err)
	return attempts
}

func (f *fixture) states() (states []domain.BatchState) {
	for _, attempt := range f.attempts() {
		states = append(states, attempt.State)
	}
	return states
}

func (f *fixture) intents(state domain.IntentState) []domain.Intent {
	intents, err := f.Ledger.IntentsWithoutCard(f.t.Context())
	require.NoError(f.t, err)
	return slices.DeleteFunc(intents, func(i domain.Intent) bool { return i.State != state })
}

func (f *fixture) lastRequest() scripted.Request {
	requests := f.model.Requests()
	return requests[len(requests)-1]
}

func decision(title string, ids ...string) args {
	return args{"title": title, "rationale": "agreed", "evidence_ids": ids}
}

func with(base args, name string, value any) args {
	base[name] = value
	return base
}

// learn files a decision from a conversation of its own, then begins another.
func (f *fixture) learn(title, words string) domain.Card {
	f.t.Helper()
	f.observe(events(user(words)), scripted.Call("propose_decision", decision(title, "e1")))
	f.begin()
	cards := f.cards()
	return cards[len(cards)-1]
}
