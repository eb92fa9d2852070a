package server_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/internal/team/server"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
)

const shop = "example.com/acme/shop"

// world is a real server on PostgreSQL, without workers.
type world struct {
	t      testing.TB
	ledger *repo.Ledger
	url    string
	// database is the address of the ledger.
	database string
	// loseAnswers makes the server do what it is asked, and the answer never arrive.
	loseAnswers atomic.Bool
	// unmanned makes the server know that it has no worker.
	unmanned atomic.Bool
}

func newWorld(t testing.TB, change ...func(*config.Config)) *world {
	database := repotest.PostgresURL(t)
	w := &world{t: t, ledger: repotest.PostgresAt(t, database), database: database}
	cfg := config.Default()
	cfg.Pool.RequestsPerSecond = 100_000
	for _, apply := range change {
		apply(&cfg)
	}
	api := &server.Server{
		Ledger: w.ledger, Config: cfg, Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
		Ring: func(context.Context, string) error { return nil },
		Slots: func() int {
			if w.unmanned.Load() {
				return 0
			}
			return 1
		},
	}
	go api.Watch(t.Context())
	handler := api.Handler()
	listening := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if !w.loseAnswers.Load() {
			handler.ServeHTTP(rw, r)
			return
		}
		handler.ServeHTTP(httptest.NewRecorder(), r)
		rw.WriteHeader(http.StatusBadGateway)
	}))
	t.Cleanup(listening.Close)
	w.url = listening.URL
	return w
}

func (w *world) token(name string) string {
	token, err := server.AddMember(w.t.Context(), w.ledger, name)
	require.NoError(w.t, err)
	return token
}

// laptop is a member's real SQLite ledger and exchange, without a daemon.
type laptop struct {
	*team.Exchange
	t      testing.TB
	token  string
	memory memory.Service
	scope  domain.Scope
}

func newLaptop(t testing.TB, joined config.Team, project string) *laptop {
	ledger, cfg := repotest.SQLite(t), config.Default()
	cfg.Team = joined
	return &laptop{
		Exchange: team.NewExchange(ledger, cfg, slog.New(slog.DiscardHandler)), t: t, token: joined.Token,
		memory: memory.Service{Ledger: ledger, Scrub: func(s string) string { return s }},
		scope:  domain.Scope{PersonID: domain.Self, ProjectID: domain.TeamProjectID(project)},
	}
}

func (w *world) laptop(name, project string) *laptop {
	l := newLaptop(w.t, config.Team{URL: w.url, Token: w.token(name)}, project)
	l.share(project)
	return l
}

func (l *laptop) steering() *steering.Service {
	return steering.New(l.Ledger, nil, redact.New(), l.Exchange, l.Config, l.Log)
}

// poolDirectives makes these ada's directives in the pool, and fills the free slots.
func (w *world) poolDirectives(directives ...*domain.Directive) {
	_, err := w.ledger.ChangePlaybook(w.t.Context(), repo.PlaybookChange{
		PersonID: domain.MemberID("ada"), Rules: domain.DefaultSteeringRules(),
		Apply: func(book *domain.Playbook, _ time.Time) error {
			book.Directives = directives
			return nil
		},
	})
	require.NoError(w.t, err)
}

// grade does a worker's part in a member's trials.
func (w *world) grade(name string) {
	worker := steering.New(w.ledger, nil, nil, nil, config.Default(), nil)
	require.NoError(w.t, worker.Grade(w.t.Context(), domain.Job{JobKey: domain.JobKey{Subject: domain.MemberID(name)}}))
}

func (l *laptop) share(project string) {
	id := domain.TeamProjectID(project)
	require.NoError(l.t, l.Client.Join(l.t.Context(), project))
	require.NoError(l.t, l.Ledger.Share(l.t.Context(), domain.Project{ID: id}, id))
}

// sync exchanges until nothing is left to send.
func (l *laptop) sync() {
	l.t.Helper()
	for {
		err := l.Sync(l.t.Context(), domain.Job{})
		if snooze, ok := errors.AsType[*domain.SnoozeError](err); !ok {
			require.NoError(l.t, err, "%v", errors.Unwrap(err))
			return
		} else if snooze.After > 0 {
			return
		}
	}
}

func syncAll(laptops ...*laptop) {
	for range 2 {
		for _, l := range laptops {
			l.sync()
		}
	}
}

func decision(title string) domain.Card {
	return domain.Card{
		Bucket: domain.Decision, Title: title, Fields: domain.Fields{Rationale: "it is simpler"}, Origin: domain.ByUser,
		Quotes: []domain.Quote{{Role: domain.RoleUser, Text: "we decided: " + title}},
	}
}

func (l *laptop) add(card domain.Card) domain.Card {
	l.t.Helper()
	filing, err := l.memory.Add(l.t.Context(), l.scope, card)
	require.NoError(l.t, err)
	return filing.Card
}

// load imports cards under their own ids.
func (l *laptop) load(cards ...domain.Card) {
	l.t.Helper()
	drafts := make([]memory.Draft, len(cards))
	for i, card := range cards {
		drafts[i].Card, drafts[i].Line = card, i+1
	}
	_, err := l.memory.Import(l.t.Context(), l.scope, drafts)
	require.NoError(l.t, err)
}

func withID(id string, card domain.Card) domain.Card {
	card.ID = id
	return card
}

func cardsOf(t testing.TB, ledger *repo.Ledger, projectID string) (all []domain.Card) {
	for cards, err := range ledger.ProjectCards(t.Context(), projectID) {
		require.NoError(t, err)
		all = append(all, cards...)
	}
	slices.SortFunc(all, func(a, b domain.Card) int { return strings.Compare(a.ID, b.ID) })
	return all
}

func (l *laptop) cards() []domain.Card { return cardsOf(l.t, l.Ledger, l.scope.ProjectID) }

// titles returns those of the active cards, sorted.
func (l *laptop) titles() (titles []string) {
	for _, card := range l.cards() {
		if card.Active() {
			titles = append(titles, card.Title)
		}
	}
	slices.Sort(titles)
	return titles
}

func (l *laptop) reviews() []domain.Review {
	reviews, err := l.Ledger.PendingReviews(l.t.Context(), l.scope.ProjectID)
	require.NoError(l.t, err)
	return reviews
}
