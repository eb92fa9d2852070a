package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/install"
)

const (
	newestTried = 3
	lately      = 30 * 24 * time.Hour
	// A conversation that was opened and left has a few records and no word.
	fewRecords = 10
	// enoughRecords is as much of one transcript as is tried.
	enoughRecords = 5000
)

// transcripts reads the client's newest transcripts, since an update may change their format without a word.
func (d Doctor) transcripts(ctx context.Context, target install.Target) Finding {
	paths := d.newest(ctx, target)
	var faults []string
	for _, path := range paths {
		if err := makesSense(target.Client, path); err != nil {
			faults = append(faults, fmt.Sprintf("%s: %v", path, err))
		}
	}
	switch {
	case len(paths) == 0:
		return Finding{Check: "transcripts", Status: OK, Detail: "there is none yet"}
	case len(faults) == 0:
		return Finding{Check: "transcripts", Status: OK, Detail: "the newest make sense"}
	}
	finding := Finding{
		Check: "transcripts", Status: Warn, Detail: "the reader cannot make sense of " + strings.Join(faults, "; "),
		Fix: fmt.Sprintf("%s may have changed its format: update Tacit, or report it with that version", target),
	}
	if len(faults) == len(paths) {
		finding.Status = Fail
	}
	return finding
}

// hooked returns the transcripts that the client's hooks have named lately.
func (d Doctor) hooked(ctx context.Context, target install.Target) (paths []string) {
	transcripts, _ := d.Ledger.HookedTranscripts(ctx, d.Ledger.Now().Add(-lately)) // the check of work reports a broken ledger
	for _, transcript := range transcripts {
		if transcript.Client == target.Name() {
			paths = append(paths, transcript.Path)
		}
	}
	return paths
}

func (d Doctor) newest(ctx context.Context, target install.Target) []string {
	changed := map[string]time.Time{}
	note := func(path string) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			changed[path] = info.ModTime()
		}
	}
	for _, path := range d.hooked(ctx, target) {
		note(path)
	}
	for _, folder := range target.Folders(d.Launcher.Env) {
		_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, _ error) error {
			if filepath.Ext(name) == ".jsonl" {
				note(filepath.Join(folder, name))
			}
			return nil
		})
	}
	paths := slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return changed[b].Compare(changed[a]) })
	return paths[:min(len(paths), newestTried)]
}

func makesSense(client agent.Client, path string) error {
	// Only counts leave here, so nothing needs scrubbing.
	reader := agent.Reader{
		Scrub:     func(text string) string { return text },
		ScrubJSON: func(input []byte) string { return string(input) },
		ScrubEnds: func(text []byte, n int) string { return string(text[:min(len(text), n)]) },
		Corrects:  func(domain.Exchange) bool { return false },
	}
	var records, unreadable, events, turns, steps int
	for chunk, err := range reader.Read(client, path, "") {
		if err != nil {
			return err
		}
		records, unreadable, events = records+chunk.Records, unreadable+chunk.Unreadable, events+len(chunk.Events)
		for _, digest := range chunk.Digests {
			turns, steps = turns+1, steps+digest.ModelSteps
		}
		if records >= enoughRecords {
			break
		}
	}
	_, err := agent.Recognise(path, []agent.Client{client})
	switch {
	case unreadable > 1 && unreadable*5 > records:
		return fmt.Errorf("%d of %d records are unreadable", unreadable, records)
	case errors.Is(err, agent.ErrNotTranscript), events == 0 && records >= fewRecords:
		return fmt.Errorf("no message was found in %d records", records)
	case turns >= 3 && steps == 0:
		return fmt.Errorf("no response was found in %d turns", turns)
	}
	return nil
}
