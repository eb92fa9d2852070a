package doctor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/hook"
	"github.com/tacit-memory/tacit/internal/install"
)

const runInit = "run `tacit init`"

func (d Doctor) settings(ctx context.Context, target install.Target, unregistered Status) []Finding {
	state, err := target.Inspect()
	switch {
	case err != nil:
		return []Finding{{Check: "hooks", Status: Fail, Detail: err.Error(), Fix: "mend the file, then " + runInit}}
	case state.HooksOff:
		return []Finding{{Check: "hooks", Status: Fail, Detail: "all hooks are turned off", Fix: "remove " + target.HooksOff.Path + " from " + target.HooksFile}}
	case len(state.Hooks) == 0 && state.Plugin:
		if err := d.probe(ctx, "tacit hook prompt --client "+target.Name()); err != nil {
			return []Finding{{Check: "hooks", Status: Fail, Detail: "the plugin cannot run tacit: " + err.Error(), Fix: "put tacit on the PATH, or " + runInit}}
		}
		return []Finding{{Check: "hooks", Status: OK, Detail: "the plugin is on, and tacit answers on the PATH"}}
	case len(state.Hooks) == 0:
		return []Finding{{Check: "hooks", Status: unregistered, Detail: "none is registered in " + target.HooksFile, Fix: runInit}}
	}
	return []Finding{d.hooks(ctx, target, state.Hooks), server(state)}
}

func (d Doctor) hooks(ctx context.Context, target install.Target, registered []install.Registration) Finding {
	failure := func(format string, args ...any) Finding {
		return Finding{Check: "hooks", Status: Fail, Detail: fmt.Sprintf(format, args...), Fix: runInit}
	}
	known := target.Known()
	for _, r := range registered {
		isEvent := func(e agent.Event) bool { return e.Name == r.Event }
		if target.Version != "" && slices.ContainsFunc(target.Events, isEvent) && !slices.ContainsFunc(known, isEvent) {
			return failure("%s does not know the event %s, and may ignore all of %s", target, r.Event, target.HooksFile)
		}
		// The stop hook never prints, so its program is tried as a prompt hook.
		if err := d.probe(ctx, strings.Replace(r.Command, " stop --client", " prompt --client", 1)); err != nil {
			return failure("the %s hook does not work: %v", r.Event, err)
		}
	}
	for _, event := range known {
		if !slices.ContainsFunc(registered, func(r install.Registration) bool { return r.Event == event.Name }) {
			return failure("there is no hook for %s in %s", event.Name, target.HooksFile)
		}
	}
	ok := Finding{Check: "hooks", Status: OK, Detail: fmt.Sprintf("all %d hooks of %s reach the daemon", len(registered), target)}
	if target.Advice != "" && len(d.hooked(ctx, target)) == 0 {
		ok.Status, ok.Detail, ok.Fix = Warn, ok.Detail+", but it has run none lately", target.Advice
	}
	return ok
}

// probe runs a hook's command through a shell, as the client does.
func (d Doctor) probe(ctx context.Context, command string) error {
	const tries = 5 // a hook gives up soon on a busy machine
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for range tries {
		var complaint bytes.Buffer
		cmd := exec.CommandContext(ctx, cmp.Or(lookPath("sh"), "/bin/sh"), "-c", command)
		cmd.Env, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = d.Launcher.Env, strings.NewReader(hook.Probe), &complaint, time.Second
		switch answer, err := cmd.Output(); {
		case string(answer) == string(d.Home):
			return nil
		case complaint.Len() > 0:
			return errors.New(domain.Clip(domain.OneLine(complaint.String()), 300))
		case err != nil:
			return err
		case len(answer) > 0:
			return fmt.Errorf("it answers from %s, not from %s", domain.Clip(string(answer), 300), d.Home)
		}
	}
	return errors.New("the daemon's answer does not come back in time")
}

// lookPath returns nothing for a program that cannot be run.
func lookPath(program string) string {
	path, _ := exec.LookPath(program)
	return path
}

func server(state install.State) Finding {
	switch {
	case state.Server == "" && !state.Plugin:
		return Finding{Check: "mcp", Status: Warn, Detail: "the MCP server is not registered, so the agent cannot search", Fix: runInit}
	case state.Server != "" && lookPath(state.Server) == "":
		return Finding{Check: "mcp", Status: Fail, Detail: "the MCP server's program is gone: " + state.Server, Fix: runInit}
	}
	return Finding{Check: "mcp", Status: OK, Detail: "the MCP server is registered"}
}
