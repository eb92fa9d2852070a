package steering

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tacit-memory/tacit/domain"
)

// Receipt says where a directive came from and what it cost. It holds no prompt text.
type Receipt struct {
	Directive
	UpdatedAt  time.Time          `json:"updated_at"`
	Reports    []domain.ReportRef `json:"reports"`
	Run        *domain.Run        `json:"run,omitempty"`
	ApprovedAt time.Time          `json:"approved_at,omitzero"`
	VerdictAt  time.Time          `json:"verdict_at,omitzero"`
}

// Receipt returns a directive's receipt.
func (s *Service) Receipt(ctx context.Context, personID, id string) (Receipt, error) {
	book, err := s.ledger.Playbook(ctx, personID, s.rules)
	if err != nil {
		return Receipt{}, err
	}
	d, err := book.Find(id)
	if err != nil {
		return Receipt{}, err
	}
	workspaces, err := s.workspacesOf(ctx, book)
	r := Receipt{
		Directive: s.show(d, workspaces), UpdatedAt: d.Receipt.UpdatedAt, ApprovedAt: d.Receipt.ApprovedAt, VerdictAt: d.Receipt.VerdictAt,
		Reports: append([]domain.ReportRef{}, d.Receipt.Reports...), Run: d.Receipt.Run,
	}
	if err != nil || r.Run != nil || d.Receipt.RunID == "" {
		return r, err
	}
	run, err := s.ledger.Run(ctx, d.Receipt.RunID)
	if err == nil {
		r.Run = &run
	} else if !errors.Is(err, domain.ErrNotFound) {
		return r, err
	}
	return r, nil
}

// String writes the receipt for copying.
func (r Receipt) String() string {
	var b strings.Builder
	line := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&b, "%-10s%s\n", label, value)
		}
	}
	when := func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return t.Local().Format("2006-01-02 15:04 MST")
	}
	line("directive", fmt.Sprintf("%s, version %d, %s", r.ID, r.Version, r.Scope))
	line("text", r.Text)
	line("status", r.Status)
	if r.Typed {
		line("source", "typed by you")
	}
	line("updated", when(r.UpdatedAt))
	for _, report := range r.Reports {
		line("report", fmt.Sprintf("conversation %s, turn %d, %s", report.ConversationID, report.Turn, report.Trigger))
	}
	if r.Run != nil {
		line("run", fmt.Sprintf("%s, %s, %d tokens", r.Run.ID, r.Run.Model, r.Run.Tokens))
		if r.Run.Cost != nil {
			line("cost", fmt.Sprintf("$%.4f", *r.Run.Cost))
		}
	}
	line("approved", when(r.ApprovedAt))
	if t := r.Trial; t != nil {
		line("trial", fmt.Sprintf("%d/%d turns: %d corrected, %d messy; of the %d before: %d corrected, %d messy",
			t.Turns, t.Of, t.During.Corrected, t.During.Messy, t.Baseline.Turns, t.Baseline.Corrected, t.Baseline.Messy))
		if t.MarksDiffer {
			line("", "only messy turns decide it, since two detectors marked its corrections")
		}
	}
	line("verdict", when(r.VerdictAt))
	if r.Proof != nil {
		line("proof", r.Proof.Summary)
	}
	return b.String()
}
