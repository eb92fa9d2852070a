package main

import (
	"context"
	"crypto/rand"
	"fmt"
	mathrand "math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/internal/team/server"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/test/harness"
	"github.com/tacit-memory/tacit/test/scripted"
)

// pool is a team's whole stack, with the model and the simulated developers on the same machine.
type pool struct {
	*harness.Team
	t      harness.T
	ledger *repo.Ledger
	model  *scripted.Model
}

// developer uploads as a laptop does, in a project of ten members.
type developer struct {
	*team.Client
	projectID string
}

func (b *bench) team() {
	b.withPool(1, time.Second, func(p *pool) {
		developers := p.developers(8)
		one := p.rate(developers, 6)
		p.AddWorkers(3)
		four := p.rate(developers, 24)
		report("a model of 1 s a call: batches a second, 1 worker and 4", "%.1f and %.1f (%.2fx)", one, four, four/one)
	})
	b.withPool(2, 0, func(p *pool) {
		report("an instant model, 200 developers, 2 workers: batches a second", "%.0f", p.rate(p.developers(200), 10))
	})
	b.withPool(2, time.Second, func(p *pool) {
		developers := p.developers(2)
		alone := p.slowestLiveBatch(developers[1])
		for range 10_000 / domain.MaxUploadItems {
			require.NoError(p.t, developers[0].upload(domain.MaxUploadItems))
		}
		report("a live batch settles, at worst: alone, and behind 10,000 of another", "%s and %s", ms(alone), ms(p.slowestLiveBatch(developers[1])))
	})
	b.withPool(3, 0, func(p *pool) {
		ada, bo := p.Sharer("ada"), p.Sharer("bo")
		report("from a decision on one laptop to its whisper on another", "%s", ms(medianOf(21, func(int) {
			said := lesson()
			ada.Conversation().Turn(said, "Understood.")
			harness.Await(p.t, "the whisper", func() bool { return strings.Contains(bo.Conversation().Prompt(said), said) })
		})))
	})
}

// withPool runs measure on a new stack whose model takes latency for each call.
func (b *bench) withPool(workers int, latency time.Duration, measure func(*pool)) {
	t := &harness.Program{}
	defer t.Close()
	p := &pool{t: t, model: scripted.Start()}
	t.Cleanup(p.model.Close)
	p.model.Always(scripted.Func(func(req scripted.Request) scripted.Reply {
		_, rest, found := strings.Cut(req.Prompt(), "user: "+lessonOpening)
		if !found {
			return scripted.Say("Nothing to record.").After(latency)
		}
		title, _, _ := strings.Cut(rest, "\n")
		return scripted.Call("propose_decision", req.Citing(scripted.Args{"title": title, "rationale": "it is simpler"}, "user: "+lessonOpening)).After(latency)
	}))
	database := harness.NewPostgres(t)
	p.Team = harness.NewTeam(t, database.URL, workers, append(p.model.Env(), "TACIT_BUDGET_DAILY_TOKENS=1000000000")...)
	var err error
	p.ledger, err = repo.OpenPostgres(context.Background(), database.URL)
	require.NoError(t, err)
	defer p.ledger.Close()
	measure(p)
}

func (p *pool) developers(n int) []developer {
	all := make([]developer, n)
	for i := range all {
		token, err := server.AddMember(context.Background(), p.ledger, fmt.Sprint("developer ", i))
		require.NoError(p.t, err)
		key := fmt.Sprint("example.com/acme/project", i/10)
		all[i] = developer{team.NewClient(config.Team{URL: p.URL, Token: token}), domain.TeamProjectID(key)}
		require.NoError(p.t, all[i].Join(context.Background(), key))
	}
	return all
}

// rate has every developer upload batches, a request each, and returns how many settled in a second from the first request on.
func (p *pool) rate(developers []developer, each int) float64 {
	calls := len(p.model.Requests())
	took := timed(func() {
		var uploading errgroup.Group
		for _, d := range developers {
			uploading.Go(func() (err error) {
				for i := 0; i < each && err == nil; i++ {
					err = d.upload(1)
				}
				return err
			})
		}
		require.NoError(p.t, uploading.Wait())
		for backlog := []domain.Backlog{{}}; len(backlog) > 0; time.Sleep(50 * time.Millisecond) {
			var err error
			backlog, err = p.ledger.Backlog(context.Background())
			require.NoError(p.t, err)
		}
	})
	batches := len(developers) * each
	require.GreaterOrEqual(p.t, len(p.model.Requests())-calls, batches, "every batch should reach the model")
	return float64(batches) / took.Seconds()
}

func (p *pool) slowestLiveBatch(d developer) (slowest time.Duration) {
	for range 5 {
		slowest = max(slowest, timed(func() {
			require.NoError(p.t, d.upload(1))
			harness.Await(p.t, "a live batch", func() bool {
				time.Sleep(30 * time.Millisecond)
				hello, err := d.Hello(context.Background())
				return err == nil && !slices.ContainsFunc(hello.Backlog, func(jobs domain.Backlog) bool { return jobs.Kind == domain.JobObserve })
			})
		}))
	}
	return slowest
}

const lessonOpening = "We decided that "

// lesson is a decision in words that no other has.
func lesson() string {
	word := func() string { return strings.ToLower(rand.Text()[:8]) }
	return fmt.Sprintf("%s%s and %s go through %s", lessonOpening, word(), word(), word())
}

// upload sends n live conversations of one turn, each a batch that is read at once. One in five holds a decision.
func (d developer) upload(n int) error {
	var up domain.Upload
	for range n {
		id, now := rand.Text(), time.Now()
		prompt, answer := "Always run the invoice tests after a change to rounding", "They pass now. "+strings.Repeat("I changed how totals are rounded. ", 8)
		if mathrand.IntN(5) == 0 {
			prompt = lesson()
		}
		talk := domain.Talk{ConversationID: id, StartedAt: now, Digests: []domain.Digest{{
			ID: id, TurnText: domain.TurnText{Prompt: prompt, FinalAnswer: answer}, ModelSteps: 2, ToolCalls: 1, Ended: domain.EndedCompleted, StartedAt: now, EndedAt: now,
		}}}
		for line, e := range []domain.Event{
			{Role: domain.RoleUser, Kind: domain.EventText, Text: prompt},
			{Role: domain.RoleAssistant, Kind: domain.EventToolCall, Tool: "Bash", Text: `{"command":"go test ./invoice/..."}`},
			{Role: domain.RoleTool, Kind: domain.EventToolResult, Tool: "Bash", Text: strings.Repeat("ok  \tacme/invoice\t0.412s\n", 40)},
			{Role: domain.RoleAssistant, Kind: domain.EventText, Text: answer},
		} {
			e.ID, e.TurnID, e.Line, e.At = fmt.Sprint(id, line), id, line+1, now
			talk.Events = append(talk.Events, e)
		}
		up.Talk = append(up.Talk, talk)
	}
	_, err := d.Upload(context.Background(), d.projectID, up)
	return err
}
