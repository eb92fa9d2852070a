package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/daemon"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/repo"
)

// declinedShown is how long status tells of a declined intent. It asks nothing of the user, as a deferred one does.
const declinedShown = 7 * 24 * time.Hour

type status struct {
	Running bool   `json:"running"`
	Home    string `json:"home"`
	daemon.Info
	repo.Totals
	Backlog  []domain.Backlog `json:"backlog"`
	Pauses   []domain.Pause   `json:"pauses,omitempty"`
	Deferred []domain.Intent  `json:"deferred_intents,omitempty"`
	Declined []domain.Intent  `json:"declined_intents,omitempty"`

	// paused says each of Pauses in words.
	paused []string
}

func (c *cli) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Say what the daemon is doing, and what waits and why",
		Example: "  tacit status",
		Args:    takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) (err error) {
			st := status{Home: string(s.Home), Running: true}
			if st.Info, err = daemon.Describe(ctx, s.Home); errors.Is(err, daemon.ErrNotRunning) {
				st.Running, st.Model = false, s.ModelName()
			} else if err != nil {
				return err
			}
			var errs [4]error
			var intents []domain.Intent
			st.Totals, errs[0] = s.Ledger.Totals(ctx)
			st.Backlog, errs[1] = s.Ledger.Backlog(ctx)
			intents, errs[2] = s.Ledger.IntentsWithoutCard(ctx)
			st.Pauses, errs[3] = s.Ledger.OpenPauses(ctx)
			if err := errors.Join(errs[:]...); err != nil {
				return err
			}
			st.Backlog = append([]domain.Backlog{}, st.Backlog...) // prints as [], not null
			for _, intent := range slices.Backward(intents) {
				if intent.State == domain.IntentDeferred {
					st.Deferred = append(st.Deferred, intent)
				} else if time.Since(intent.CreatedAt) < declinedShown {
					st.Declined = append(st.Declined, intent)
				}
			}
			for _, pause := range st.Pauses {
				st.paused = append(st.paused, s.pauseText(ctx, pause))
			}
			return c.emit(st, "%s", st)
		}),
	}
}

func (s status) String() string {
	state := "not running; the next hook starts it"
	if s.Running {
		state = fmt.Sprintf("running as process %d for %s, version %s", s.PID, time.Since(s.Started).Round(time.Second), s.Version)
	}
	rows := []string{
		"Daemon\t" + state,
		"Home\t" + s.Home,
		"Model\t" + cmp.Or(s.Model, "none; `tacit init` sets one"),
		fmt.Sprintf("Ledger\t%s from %s in %s", report.Count(s.Cards, "card"), report.Count(s.Conversations, "conversation"), report.Count(s.Projects, "project")),
		"Work\t" + strings.ReplaceAll(backlogText(s.Backlog, "all settled"), "\n", "\n\t"),
	}
	for _, pause := range s.paused {
		rows = append(rows, "Paused\t"+pause)
	}
	if s.PendingReviews > 0 {
		rows = append(rows, "Review\t"+report.Count(s.PendingReviews, "suggestion")+"; see `tacit review` in each project")
	}
	if s.UnreadableRecords > 0 {
		rows = append(rows, "Skipped\t"+unreadableText(s.UnreadableRecords, "transcript record"))
	}
	return table(slices.Concat(rows, intentRows("Deferred", s.Deferred, "review"), intentRows("Declined", s.Declined, "review --declined"))...)
}

// intentRows shows the last few of some intents, and names the command that lists them all.
func intentRows(label string, intents []domain.Intent, command string) (rows []string) {
	const shown = 3
	short := func(text string) string { return domain.Clip(domain.OneLine(text), 200) }
	earlier := max(len(intents)-shown, 0)
	for _, intent := range intents[earlier:] {
		why := cmp.Or(intent.Reason, "the model never answered")
		rows = append(rows, fmt.Sprintf("%s\t“%s”: %s\n\t`tacit review accept %s` keeps it as it is", label, short(intent.Text), short(why), intent.ID))
	}
	if earlier > 0 {
		rows = append(rows, fmt.Sprintf("%s\t%d more; see `tacit %s` in each project", label, earlier, command))
	}
	return rows
}
