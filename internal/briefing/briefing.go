// Package briefing answers hooks from what is already stored. Whatever an answer changes
// in the ledger is written after the hook has printed it, off the agent's path.
package briefing

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/capture"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/hook"
	"github.com/tacit-memory/tacit/internal/memory"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/recall"
	"github.com/tacit-memory/tacit/internal/spool"
	"github.com/tacit-memory/tacit/internal/steering"
	"github.com/tacit-memory/tacit/repo"
)

// touchPatience bounds the one write that a session-start makes before it answers.
const touchPatience = 50 * time.Millisecond

// Briefer composes the answers to hooks.
type Briefer struct {
	Ledger   *repo.Ledger
	Memory   memory.Service
	Library  *recall.Library
	Capture  capture.Service
	Steering *steering.Service
	Config   config.Config
	// QueueDown says that no work can run, because the Redis server cannot be used.
	QueueDown atomic.Bool
	// Mistake, if set, is why a change to the settings has not been taken up.
	Mistake atomic.Pointer[error]

	unrecorded unrecorded
	files      memory.Files
	standing   atomic.Pointer[candidates]
	// steered holds an *unsaved for each conversation whose steering is not yet on record.
	steered sync.Map
}

// Answer is one hook's answer while it is composed, printed and recorded.
type Answer struct {
	request      hook.Request
	hook         agent.Hook
	conversation domain.Conversation
	// place is where the conversation starts, if the ledger has yet to hear of it.
	place *domain.Place
	now   time.Time
	// warn tells the hook that the answer will take up to this long.
	warn func(time.Duration)

	steer    steering.Steer
	sections []string
	notice   string
	opened   bool
	// records are run once the hook has printed, and releases whether it did or not.
	records  []func(context.Context) error
	releases []func()
	// matched are the whispers that this prompt called for. If the hook does not print them, they go with the next.
	matched []domain.Whisper
}

// Response is what the hook should do.
func (a *Answer) Response() hook.Response {
	return hook.Response{Print: string(agent.Reply(a.hook, strings.Join(a.sections, "\n\n"), a.notice)), Opened: a.opened}
}

// room is how many more bytes the client will take.
func (a *Answer) room() int {
	room := agent.MaxContextBytes
	for _, section := range a.sections {
		room -= len(section) + len("\n\n")
	}
	return room
}

// Answer composes the answer to a hook. Unless it fails, the caller must pass the answer to Done.
func (b *Briefer) Answer(ctx context.Context, request hook.Request, warn func(time.Duration)) (*Answer, error) {
	client, ok := clients.Named(request.Client)
	if !ok {
		return nil, fmt.Errorf("there is no client %q", domain.Clip(request.Client, 40))
	}
	call, err := client.ParseHook(request.Payload)
	if err != nil {
		return nil, errors.New("the hook's input cannot be read") // the cause could quote it
	}
	a := &Answer{request: request, hook: call, now: b.Ledger.Now(), warn: warn}
	if b.Capture.OffLimits(call.Folder) {
		return &Answer{opened: true}, nil
	}
	reading := context.WithoutCancel(ctx) // it is short, and a context that can be cancelled costs every query two goroutines
	if a.conversation, err = b.conversationOf(reading, a); err != nil {
		return nil, err
	}
	if err := b.compose(reading, a, client); err != nil {
		a.release()
		return nil, err
	}
	if request.Kind == hook.Prompt {
		b.addEnrichment(ctx, a)
	}
	return a, nil
}

func (b *Briefer) compose(ctx context.Context, a *Answer, client agent.Client) error {
	c := a.conversation
	switch a.request.Kind {
	case hook.SessionStart:
		defer b.loadIndex(ctx, a)
		if a.hook.Subagent {
			return b.addSteering(ctx, a, client)
		}
		if !a.request.Opening || client.OpensOnPrompt() {
			return nil
		}
		return b.open(ctx, a, client)
	case hook.Prompt:
		// Such a client has no hook for compaction, so its transcript tells.
		compacted := client.OpensOnPrompt() && c.CompactedAt.After(c.OpenedAt)
		if a.request.Opening || compacted {
			if err := b.open(ctx, a, client); err != nil {
				return err
			}
		} else if err := b.addWithdrawal(ctx, a); err != nil {
			return err
		}
		return b.whisperForPrompt(ctx, a)
	case hook.ToolFailure:
		return b.whisperForFailure(ctx, a)
	}
	return nil
}

// loadIndex has the index made ready for the first prompt, which sees any error. A session-start that started
// the daemon spends a quarter of its time on that, since a prompt may follow at once and cannot wait as long.
func (b *Briefer) loadIndex(ctx context.Context, a *Answer) {
	if !a.request.Patient {
		_ = b.Library.Prepare(ctx, a.conversation.ProjectID)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, b.Config.Hook.StartTimeout.Duration/4-b.Ledger.Now().Sub(a.now))
	defer cancel()
	_, _ = b.Library.Index(ctx, a.conversation.ProjectID)
}

// open adds what a conversation is given when it starts, and again when it is compacted.
func (b *Briefer) open(ctx context.Context, a *Answer, client agent.Client) error {
	a.opened = true
	if a.request.Source == "compact" {
		a.conversation.CompactedAt = a.now
		// The next prompt should see this. If the ledger is too busy now, Done writes it.
		touch, cancel := context.WithTimeout(ctx, touchPatience)
		defer cancel()
		_ = b.Ledger.TouchConversation(touch, a.conversation)
	} else if err := b.addStallNotice(ctx, a); err != nil {
		return err
	}
	if err := b.addSteering(ctx, a, client); err != nil || !a.steer.Allows(domain.LaneStanding) {
		return err
	}
	return b.addStanding(ctx, a)
}

// conversationOf finds or imagines the hook's conversation, without writing.
func (b *Briefer) conversationOf(ctx context.Context, a *Answer) (domain.Conversation, error) {
	id := domain.ConversationID(a.request.Client, a.hook.SessionID)
	c, err := b.Ledger.Conversation(ctx, id)
	if !errors.Is(err, domain.ErrNotFound) {
		c.History = false
		return c, err
	}
	where := place.Of(a.hook.Folder)
	c = domain.Conversation{ID: id, PersonID: domain.Self, Client: a.request.Client, Session: a.hook.SessionID, Folder: where.Folder}
	if a.request.Source == "resume" || a.request.Source == "fork" {
		c.LiveSince = a.now
	}
	c.Workspace, err = b.Ledger.Workspace(ctx, where)
	a.place = &where
	return c, err
}

// Done records the hook's visit and, if it printed the answer, what was delivered, or else what is still owed.
func (b *Briefer) Done(ctx context.Context, a *Answer, printed bool) error {
	defer a.release()
	if a.conversation.ID == "" { // the hook was none of Tacit's business
		return nil
	}
	var errs []error
	if a.place != nil {
		_, err := b.Ledger.EnterWorkspace(ctx, *a.place)
		errs = append(errs, err)
	}
	if printed && a.opened {
		a.conversation.OpenedAt = a.now
	}
	errs = append(errs, b.Ledger.TouchConversation(ctx, a.conversation))
	if printed {
		for _, record := range a.records {
			errs = append(errs, record(ctx))
		}
	} else {
		errs = append(errs, b.Ledger.RecordWhispers(ctx, a.matched, nil))
	}
	if a.request.Kind != hook.ToolFailure {
		note := spool.Note{Client: a.request.Client, Session: a.hook.SessionID, Path: a.hook.Transcript, Folder: a.hook.Folder}
		errs = append(errs, b.Capture.Note(ctx, note))
	}
	return errors.Join(errs...)
}

func (a *Answer) release() {
	for _, release := range a.releases {
		release()
	}
}

// addStallNotice gives the user one line when work has stalled, so that capture never stops in silence.
func (b *Briefer) addStallNotice(ctx context.Context, a *Answer) error {
	if b.Capture.Unwritten.Any() { // a ledger that takes no write cannot record that either
		a.notice = "Tacit is not capturing: " + domain.AttemptRetryable.Advice() + "."
		return nil
	}
	if b.QueueDown.Load() {
		a.notice = "Tacit is not capturing: its Redis server cannot be used; `tacit wait` says why."
		return nil
	}
	if mistake := b.Mistake.Load(); mistake != nil { // the change may have been meant to keep this folder out
		a.notice = "Tacit keeps its earlier settings: " + domain.OneLine((*mistake).Error())
		return nil
	}
	backlog, err := b.Ledger.Backlog(ctx)
	for _, held := range backlog {
		if held.Stalled(a.now, b.Config.Capture.NoticeAfter.Duration) {
			a.notice = fmt.Sprintf("Tacit has work waiting since %s: %s.", held.HeldSince.Local().Format("Jan 2"), held.Reason.Advice())
			break
		}
	}
	return err
}
