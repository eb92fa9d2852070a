package steering_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/llm"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/internal/team"
	"github.com/tacit-memory/tacit/repo"
	"github.com/tacit-memory/tacit/repo/repotest"
	"github.com/tacit-memory/tacit/test/scripted"
)

const (
	runTests  = "Run the tests before you say that a change works."
	smallDiff = "Touch only what the task needs."
)

var (
	analysing  = scripted.Offers("report")
	distilling = scripted.Offers("set_directives")
	redactor   = redact.New()
)

// rig is the service on a real ledger, with a scripted model and a clock that moves on at each look.
type rig struct {
	*steering.Service
	t      testing.TB
	ctx    context.Context
	ledger *repo.Ledger
	model  *scripted.Model
	log    strings.Builder
	clock  atomic.Int64
	ids    atomic.Int64
}

func newRig(t testing.TB, ledger *repo.Ledger, configure ...func(*config.Config)) *rig {
	r := &rig{t: t, ctx: t.Context(), ledger: ledger, model: scripted.New(t)}
	r.setClock(time.Date(2026, 6, 3, 12, 0, 0, 0, time.Local))
	ledger.Now = func() time.Time { return time.UnixMilli(r.clock.Add(1)) }
	cfg := config.Default()
	cfg.LLM.BaseURL, cfg.LLM.Model = r.model.URL, scripted.Name
	for _, change := range configure {
		change(&cfg)
	}
	log := slog.New(slog.NewTextHandler(&r.log, nil))
	r.Service = steering.New(ledger, llm.New(cfg, ledger), redactor, team.NewExchange(ledger, cfg, log), cfg, log)
	r.model.When(analysing, reportOf("Missing context"))
	r.distills(scripted.Args{"text": runTests})
	return r
}

func each(t *testing.T, test func(*testing.T, *rig), configure ...func(*config.Config)) {
	t.Parallel()
	repotest.Each(t, func(t *testing.T, ledger *repo.Ledger) { test(t, newRig(t, ledger, configure...)) })
}

func reportOf(kind string) scripted.Reply {
	return scripted.Call("report", scripted.Args{
		"problems":        []scripted.Args{{"kind": kind, "severity": "High", "what": "wanted tests run", "why": "they said so"}},
		"improved_prompt": "fix it and test it", "explanation": "They expect tests.",
	})
}

func (r *rig) distills(directives ...scripted.Args) {
	r.model.When(distilling, scripted.Call("set_directives", scripted.Args{"directives": directives}))
}

func (r *rig) setClock(now time.Time) { r.clock.Store(now.UnixMilli()) }

// conversation begins one in a folder that is its own project.
func (r *rig) conversation(folder string) domain.Conversation {
	workspace, err := r.ledger.EnterWorkspace(r.ctx, domain.Place{Folder: folder, Root: folder, Main: folder})
	require.NoError(r.t, err)
	c := domain.Conversation{ID: fmt.Sprint("s_", r.ids.Add(1)), PersonID: domain.Self, Workspace: workspace, Folder: folder}
	require.NoError(r.t, r.ledger.TouchConversation(r.ctx, c))
	return c
}

// open delivers a conversation's steering text and returns it.
func (r *rig) open(c domain.Conversation, how steering.Opening) string {
	st, err := r.Open(r.ctx, c, how)
	require.NoError(r.t, err)
	require.NoError(r.t, r.Delivered(r.ctx, c, st))
	return st.Text
}

func clean(prompt string) domain.Digest {
	return domain.Digest{TurnText: domain.TurnText{Prompt: prompt, FinalAnswer: "Done."}, ModelSteps: 1, InputTokens: 100, Ended: domain.EndedCompleted}
}

func messy(prompt string) domain.Digest {
	d := clean(prompt)
	d.ToolErrors = 1
	return d
}

func corrected(d domain.Digest, correction string) domain.Digest {
	d.Corrected, d.Followed, d.Reply, d.Correction = true, true, correction, correction
	return d
}

// capture stores turns as the reader would, and returns them with their ids.
func (r *rig) capture(c domain.Conversation, digests ...domain.Digest) []domain.Digest {
	var events []domain.Event
	for i, d := range digests {
		if d.ID == "" {
			digests[i].ID, digests[i].StartedAt = fmt.Sprint("t_", r.ids.Add(1)), r.ledger.Now()
		}
		if d.Correction != "" {
			events = append(events, domain.Event{ID: "e" + digests[i].ID, Role: domain.RoleUser, Kind: domain.EventText, Text: d.Correction})
		}
	}
	path := fmt.Sprint("/transcripts/", r.ids.Add(1))
	transcript := domain.Transcript{ID: domain.TranscriptID(path), Path: path}
	require.NoError(r.t, r.ledger.NoteTranscripts(r.ctx, transcript))
	require.NoError(r.t, r.ledger.CaptureChunk(r.ctx, transcript, domain.Chunk{Position: "end"}, repo.Capture{Conversation: c, Events: events, Digests: digests}))
	return digests
}

// play captures turns and does all the work that follows.
func (r *rig) play(c domain.Conversation, digests ...domain.Digest) []domain.Digest {
	defer r.work(1)
	return r.capture(c, digests...)
}

// work runs steering's due jobs until none is left. Each worker grades without a lease, as a timed-out one would.
func (r *rig) work(workers int) {
	handlers := map[domain.JobKind]func(context.Context, domain.Job) error{
		domain.JobGrade: r.Grade, domain.JobAnalyze: r.AnalyzeTurn, domain.JobDistill: r.Distill, domain.JobLearn: r.LearnQueued,
	}
	var running sync.WaitGroup
	for range workers - 1 {
		running.Go(func() {
			if err := r.Grade(r.ctx, domain.Job{JobKey: domain.JobKey{Subject: domain.Self}}); !errors.As(err, new(*domain.SnoozeError)) {
				assert.NoError(r.t, err)
			}
		})
	}
	for {
		running.Wait()
		jobs, err := r.ledger.Ring(r.ctx, domain.Self, workers)
		require.NoError(r.t, err)
		if len(jobs) == 0 {
			return
		}
		for _, job := range jobs {
			running.Go(func() {
				job, claimed, err := r.ledger.Claim(r.ctx, job.JobKey, time.Minute)
				if !assert.NoError(r.t, err) || !claimed {
					return
				}
				if handler := handlers[job.Kind]; handler != nil {
					err = handler(r.ctx, job)
				}
				job, finishErr := r.ledger.Finish(r.ctx, job, err)
				assert.NoError(r.t, finishErr)
				assert.NotEqual(r.t, domain.AttemptRetryable, job.Reason, err)
			})
		}
	}
}

func (r *rig) directives() []steering.Directive {
	directives, err := r.Directives(r.ctx, domain.Self)
	require.NoError(r.t, err)
	return directives
}

// teach has three corrections distilled.
func (r *rig) teach(folder string) {
	c := r.conversation(folder)
	for i := range 3 {
		r.play(c, corrected(clean(fmt.Sprint("fix bug ", i)), "no, run make test first"))
	}
}

func repeat(n int, d domain.Digest) []domain.Digest {
	digests := make([]domain.Digest, n)
	for i := range digests {
		digests[i] = d
	}
	return digests
}
