package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/capture"
	"github.com/tacit-memory/tacit/internal/observer"
	"github.com/tacit-memory/tacit/internal/report"
)

// tokensPerMB is about twice the observer's measured first requests (docs/measurements.md), to allow for further rounds.
const tokensPerMB = 20_000

type estimate struct {
	capture.Survey
	Tokens int64   `json:"estimated_tokens"`
	Cost   float64 `json:"estimated_cost,omitempty"`
}

func (e estimate) String() string {
	text := fmt.Sprintf("%s found, %s with something new (%.1f MB). Learning from them takes about %s model tokens",
		report.Count(e.Transcripts, "transcript"), report.Whole(e.New), float64(e.NewBytes)/1e6, report.Whole(int(e.Tokens)))
	if e.Cost > 0 {
		text += fmt.Sprintf(", or $%.2f", e.Cost)
	}
	if text += ", outside the daily budget."; e.Skipped > 0 {
		text += fmt.Sprintf(" Skipped %s of no known client, or from a folder that is never read.", report.Count(e.Skipped, "file"))
	}
	return text
}

func (c *cli) ingestCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "ingest [PATH...]",
		Short: "Learn from past transcripts",
		Long: "Reads the transcripts in the given files and folders, by default those of your coding agents.\n" +
			"It gives an estimate first. If you interrupt it, the daemon carries on.",
		Example: "  tacit ingest --dry-run\n  tacit ingest ~/.claude/projects/-home-me-shop --yes",
		RunE: c.withSession(func(ctx context.Context, s session, paths []string) error {
			if len(paths) == 0 {
				paths = c.transcriptFolders()
			}
			survey, err := s.Capture.Survey(ctx, paths)
			if err != nil {
				return err
			}
			// However short a transcript is, it takes one request.
			e := estimate{Survey: survey, Tokens: survey.NewBytes*tokensPerMB/1e6 + int64(survey.New*observer.OpeningTokens())}
			if e.Cost = float64(e.Tokens) * s.Config.LLM.InputPrice / 1e6; dryRun {
				return c.emit(e, "%s", e)
			}
			if c.notef("%s", e); survey.New > 0 {
				if err := c.confirm("Go ahead?"); err != nil {
					return err
				}
			}
			return c.ingest(ctx, s, survey)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "give the estimate and do nothing")
	return cmd
}

func (c *cli) transcriptFolders() []string {
	var folders []string
	for _, client := range clients.All() {
		folders = append(folders, client.Folders(c.env)...)
	}
	return slices.DeleteFunc(folders, func(folder string) bool {
		_, err := os.Stat(folder)
		return errors.Is(err, os.ErrNotExist)
	})
}

func (c *cli) ingest(ctx context.Context, s session, survey capture.Survey) error {
	before, err := s.Ledger.Totals(ctx)
	if err != nil {
		return err
	}
	if err := s.Ledger.NoteTranscripts(ctx, survey.Unread...); err != nil {
		return err
	}
	// Each transcript is two steps: reading it, and observing its conversation.
	bar := c.progress("Learning", max(2*survey.New, 1))
	left, err := s.daemon.Settle(ctx, s.Ledger, func(backlog []domain.Backlog) {
		_ = bar.Set(max(2*survey.New-stepsLeft(backlog), 0))
	})
	if err := errors.Join(err, bar.Finish()); err != nil {
		return err
	}
	after, err := s.Ledger.Totals(ctx)
	if err != nil {
		return err
	}
	result := struct {
		Transcripts int `json:"transcripts"`
		Events      int `json:"events"`
		Turns       int `json:"turns"`
		Cards       int `json:"cards"`
		Unreadable  int `json:"unreadable_records"`
		unsettled
	}{
		survey.New, after.Events - before.Events, after.Turns - before.Turns, after.Cards - before.Cards,
		after.UnreadableRecords - before.UnreadableRecords, unsettled{len(left) == 0, left},
	}
	text := fmt.Sprintf("Read %s: %s, %s, %s.", report.Count(result.Transcripts, "transcript"),
		report.Count(result.Turns, "new turn"), report.Count(result.Events, "new event"), report.Count(result.Cards, "new card"))
	if result.Unreadable > 0 {
		text += " Skipped " + unreadableText(result.Unreadable, "record") + "."
	}
	return c.emit(result, "%s\n%s", text, backlogText(left, "All work has settled."))
}

func stepsLeft(backlog []domain.Backlog) (steps int) {
	for _, jobs := range backlog {
		if jobs.Kind == domain.JobRead {
			steps += 2 * jobs.Jobs
		} else if jobs.Kind == domain.JobObserve && !jobs.Reason.Waits() {
			steps += jobs.Jobs
		}
	}
	return steps
}
