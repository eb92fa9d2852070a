// Package doctor finds what is wrong with an installation by trying its parts for real.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/embed"
	"github.com/tacit-memory/tacit/internal/home"
	"github.com/tacit-memory/tacit/internal/install"
	"github.com/tacit-memory/tacit/internal/llm"
)

// Status says how a check went. After a Warn, Tacit still does its job in part.
type Status string

// The statuses.
const (
	OK   Status = "ok"
	Warn Status = "warn"
	Fail Status = "fail"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	Client string `json:"client,omitempty"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Doctor examines one user's installation.
type Doctor struct {
	*app.App
	Launcher home.Launcher
	Targets  []install.Target
}

// Examine runs every check, and reports each as it ends.
func (d Doctor) Examine(ctx context.Context, report func(Finding)) {
	report(d.daemon(ctx))
	targets := slices.DeleteFunc(slices.Clone(d.Targets), func(t install.Target) bool { return !t.Present() })
	install.AskVersions(ctx, targets, d.Launcher.Env)
	// The user may have chosen to leave out a client, but hardly all.
	unregistered := Fail
	for _, target := range targets {
		if state, _ := target.Inspect(); state.Plugin || len(state.Hooks) > 0 {
			unregistered = Warn
		}
	}
	if len(targets) == 0 {
		report(Finding{Check: "hooks", Status: Fail, Detail: "no coding agent was found", Fix: "install one, then run `tacit init`"})
	}
	for _, target := range targets {
		for _, finding := range append(d.settings(ctx, target, unregistered), d.transcripts(ctx, target)) {
			finding.Client = target.Name()
			report(finding)
		}
	}
	report(d.model(ctx))
	report(d.embedding())
	report(d.work(ctx))
}

func (d Doctor) daemon(ctx context.Context) Finding {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	launcher := d.Launcher
	launcher.FromHook = true
	conn, err := launcher.Await(ctx, home.HookSocket)
	if err != nil {
		return Finding{Check: "daemon", Status: Fail, Detail: err.Error(), Fix: "run `tacit stop`, then `tacit serve` to watch it start"}
	}
	conn.Close()
	return Finding{Check: "daemon", Status: OK, Detail: "runs in " + string(d.Home)}
}

func (d Doctor) model(ctx context.Context) Finding {
	const fix = "run `tacit init --base-url URL --model NAME`, or `tacit init --backend claude`"
	if !d.Config.LLM.Configured() {
		missing := cmp.Or(errors.Unwrap(d.Model.Ready()), errors.New(`none is configured, so only "remember that …" makes cards`))
		return Finding{Check: "model", Status: Warn, Detail: missing.Error(), Fix: fix}
	}
	if err := d.Model.Probe(ctx, domain.Self); err != nil {
		return Finding{Check: "model", Status: Fail, Detail: llm.Explain(err), Fix: "check the endpoint, the model's name and the key; `tacit init` changes them"}
	}
	if saved, err := config.Load(d.Home.Config(), nil); err == nil && !sameBackend(saved.LLM, d.Config.LLM) {
		return Finding{
			Check: "model", Status: Warn, Fix: "run `tacit init` to save it",
			Detail: d.ModelName() + " answers, but it is set in this shell only, and a daemon that a hook starts ignores the variables",
		}
	}
	return Finding{Check: "model", Status: OK, Detail: d.ModelName() + " answers"}
}

func (d Doctor) embedding() Finding {
	switch _, err := embed.Load(d.Home.Model()); {
	case errors.Is(err, fs.ErrNotExist):
		return Finding{Check: "embedding", Status: OK, Detail: "none is pulled, so cards are found by their words"}
	case err != nil:
		return Finding{Check: "embedding", Status: Warn, Detail: err.Error(), Fix: "until `tacit model pull` has run, cards are found by their words only"}
	}
	return Finding{Check: "embedding", Status: OK, Detail: embed.Name + " loads"}
}

func sameBackend(a, b config.LLM) bool {
	return a.Backend == b.Backend && a.BaseURL == b.BaseURL && a.Model == b.Model && a.APIKey == b.APIKey &&
		(a.APIKeyFile == "") == (b.APIKeyFile == "")
}

func (d Doctor) work(ctx context.Context) Finding {
	backlog, err := d.Ledger.Backlog(ctx)
	if err != nil {
		return Finding{Check: "work", Status: Fail, Detail: err.Error()}
	}
	held, advice := 0, []string{}
	for _, jobs := range backlog {
		if jobs.Reason != "" {
			held += jobs.Jobs
			advice = append(advice, jobs.Reason.Advice())
		}
	}
	if held == 0 {
		return Finding{Check: "work", Status: OK, Detail: "nothing is held"}
	}
	slices.Sort(advice)
	return Finding{Check: "work", Status: Warn, Detail: fmt.Sprintf("jobs held or waiting: %d", held), Fix: strings.Join(slices.Compact(advice), "; ")}
}
