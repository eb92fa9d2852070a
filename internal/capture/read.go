// Package capture moves transcripts into the ledger. Raw text stops here.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/spool"
	"github.com/tacit-memory/tacit/repo"
)

var errOffLimits = errors.New("the conversation is in a folder that is never read")

// Service reads transcripts, on the machine that has them.
type Service struct {
	Ledger    *repo.Ledger
	Reader    agent.Reader
	Spool     spool.Spool
	Unwritten *Unwritten
	// Verbatim says that there is no model, so intents become cards as they are.
	Verbatim bool
	// NeverRead are the folders whose conversations are left alone.
	NeverRead []string
}

// Read is the handler of domain.JobRead: it takes in a transcript's new records.
func (s Service) Read(ctx context.Context, job domain.Job) error {
	t, err := s.Ledger.Transcript(ctx, job.Subject)
	if errors.Is(err, domain.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	// A file that is not there yet is left to Watch.
	stamp := Stamp(t.Path)
	client, known := clients.Named(t.Client)
	if !known || stamp == "" || stamp == t.Stamp {
		return nil
	}
	switch err := s.readChunks(ctx, client, t); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errOffLimits):
		return nil
	case errors.Is(err, fs.ErrPermission):
		return &domain.HoldError{Reason: domain.Unreadable, Cause: err}
	case errors.Is(err, repo.ErrPositionMoved):
		return &domain.SnoozeError{}
	case err != nil:
		return err
	}
	return s.Ledger.MarkRead(ctx, t.ID, stamp)
}

func (s Service) readChunks(ctx context.Context, client agent.Client, t domain.Transcript) error {
	for chunk, err := range s.Reader.Read(client, t.Path, t.Position) {
		if err != nil {
			return err
		}
		if s.OffLimits(chunk.Session.Folder) || s.OffLimits(t.Folder) {
			return errOffLimits
		}
		capture, err := s.captureOf(ctx, t, chunk)
		if err != nil {
			return err
		}
		if err := s.Ledger.CaptureChunk(ctx, t, chunk, capture); err != nil {
			return err
		}
		t.Position = chunk.Position
	}
	return nil
}

func (s Service) captureOf(ctx context.Context, t domain.Transcript, chunk domain.Chunk) (repo.Capture, error) {
	session := cmp.Or(t.Session, chunk.Session.ID, t.ID)
	where := whereStarted(t, chunk.Session)
	capture := repo.Capture{Events: chunk.Events, Digests: chunk.Digests, Verbatim: s.Verbatim, Conversation: domain.Conversation{
		ID: domain.ConversationID(t.Client, session), PersonID: domain.Self, Client: t.Client, Session: session,
		Folder: where.Folder, History: t.HookedAt.IsZero(), CompactedAt: chunk.Session.Compacted,
	}}
	if len(chunk.Events)+len(chunk.Digests) == 0 {
		return capture, nil
	}
	branch := s.Reader.Name(where.Branch)
	for i, e := range capture.Events {
		if i == 0 {
			capture.Conversation.StartedAt = e.At
		}
		if !t.HookedAt.IsZero() { // today's branch says nothing about old history
			capture.Events[i].Branch = cmp.Or(e.Branch, branch)
		}
	}
	var err error
	capture.Conversation.Workspace, err = s.Ledger.EnterWorkspace(ctx, where)
	return capture, err
}

// whereStarted trusts the transcript first, because a hook's folder follows the agent's cd.
func whereStarted(t domain.Transcript, session domain.Session) domain.Place {
	where := place.Of(session.Folder)
	if where.Gone && t.Folder != "" {
		where = place.Of(t.Folder)
	}
	if session.Folder == "" && t.Folder == "" { // clients keep each project's transcripts in a folder of their own
		folder := filepath.Dir(t.Path)
		where = domain.Place{Folder: folder, Root: folder, Main: folder}
	}
	if where.Gone && where.Birth == "" {
		where.Remote = place.NormaliseRemote(session.Remote)
	}
	return where
}

// OffLimits reports whether folder is, or is below, one that the user has told Tacit never to read.
// A worktree goes with its repository.
func (s Service) OffLimits(folder string) bool {
	if len(s.NeverRead) == 0 || folder == "" {
		return false
	}
	where := place.Of(folder)
	inMain := filepath.Join(where.Main, strings.TrimPrefix(where.Folder, where.Root))
	return slices.ContainsFunc(s.NeverRead, func(never string) bool {
		never = place.Of(never).Folder
		return slices.ContainsFunc([]string{where.Folder, inMain}, func(path string) bool {
			rel, err := filepath.Rel(never, path)
			return err == nil && filepath.IsLocal(rel)
		})
	})
}

// Stamp changes whenever the file at path does. It is empty unless that is a regular file.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return fmt.Sprintf("%d@%d", info.Size(), info.ModTime().UnixNano())
}
