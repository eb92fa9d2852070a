package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/agent"
	"github.com/tacit-memory/tacit/internal/agent/clients"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/redact"
	"github.com/tacit-memory/tacit/internal/report"
)

type digestLine struct {
	File string `json:"file"`
	domain.Digest
	ToolNames []string `json:"tool_names"`
	Messy     bool     `json:"messy"`
}

func newDigestLine(file string, d domain.Digest) digestLine {
	line := digestLine{File: file, Digest: d, ToolNames: []string{}, Messy: d.Messy()}
	for _, call := range d.Calls {
		line.ToolNames = append(line.ToolNames, call.Name)
	}
	// A list with nothing in it prints as [], not null.
	line.Calls = append([]domain.ToolCall{}, d.Calls...)
	line.MidTurnMessages = append([]string{}, d.MidTurnMessages...)
	line.RejectionFeedback = append([]string{}, d.RejectionFeedback...)
	return line
}

func (d digestLine) String() string {
	facts := []string{string(cmp.Or(d.Ended, "unfinished")), report.Count(d.ModelSteps, "step")}
	for _, figure := range []struct {
		n    int
		noun string
	}{
		{d.ToolCalls, "tool call"}, {d.ToolErrors, "tool error"}, {d.ToolRejections, "rejection"},
		{d.Retries, "repeated request"}, {d.Compactions, "compaction"}, {d.InputTokens + d.OutputTokens, "token"},
	} {
		if figure.n > 0 {
			facts = append(facts, report.Count(figure.n, figure.noun))
		}
	}
	if d.Messy {
		facts = append(facts, "messy")
	}
	if d.Corrected {
		facts = append(facts, "corrected")
	}
	text := fmt.Sprintf("  > %s\n    %s", domain.Clip(domain.OneLine(d.Prompt), 110), strings.Join(facts, ", "))
	if d.FinalAnswer != "" {
		text += "\n    < " + domain.Clip(domain.OneLine(d.FinalAnswer), 110)
	}
	return text
}

func (c *cli) digestCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "digest FILE...",
		Short:   "Print what each turn of a transcript comes to, storing nothing",
		Example: "  tacit digest ~/.claude/projects/-home-me-shop/*.jsonl\n  tacit digest --json rollout.jsonl | jq 'select(.corrected)'",
		Args:    takes(1, -1),
		RunE: func(_ *cobra.Command, paths []string) error {
			dir, cfg, err := c.settings()
			if dir == "" { // it stores nothing, so it needs no home
				cfg, err = config.Default(), nil
			} else if err != nil {
				return err
			}
			reader := app.NewReader(redact.New(), cfg)
			reader.DigestsOnly = true
			for _, path := range paths {
				err = errors.Join(err, c.digest(reader, path))
			}
			return err
		},
	}
}

func (c *cli) digest(reader agent.Reader, path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil
	}
	client, err := clients.Recognise(path)
	if err != nil {
		return err
	}
	if !c.json {
		c.printf("%s (%s)", path, client.Name())
	}
	unreadable := 0
	for chunk, err := range reader.Read(client, path, "") {
		if err != nil {
			return err
		}
		unreadable += chunk.Unreadable
		for _, digest := range chunk.Digests {
			line := newDigestLine(path, digest)
			if err := c.emit(line, "%s", line); err != nil {
				return err
			}
		}
	}
	if unreadable > 0 {
		c.notef("%s: skipped %s", path, unreadableText(unreadable, "record"))
	}
	return nil
}
