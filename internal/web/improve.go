package web

import (
	"cmp"
	"context"
	"net/url"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

type improveView struct {
	Projects projects
	// Rewrite is the one that is open, if any, and Diff how it differs from its draft.
	Rewrite    *domain.Rewrite
	Diff       []piece
	Earlier    []domain.Rewrite
	Patterns   []domain.Pattern
	StyleRules []string
}

func (s *Site) improve() screen {
	vote := func(vote domain.Vote, notice string) action {
		return func(ctx context.Context, r request) (outcome, error) {
			_, err := s.Steering.Vote(ctx, domain.Self, r.Query.Get("rewrite"), vote, r.field("reason"))
			return outcome{notice: notice}, err
		}
	}
	return screen{template: "improve", section: "improve", title: "Improve", load: shows(s.loadImprove), actions: map[string]action{
		"improve": func(ctx context.Context, r request) (outcome, error) {
			rewrite, err := s.Steering.Improve(ctx, own(r.field("project")), r.field("draft"))
			return outcome{to: "/improve?" + url.Values{"rewrite": {rewrite.ID}, "project": {r.field("project")}}.Encode(), anchor: "rewrite"}, err
		},
		"apply": func(ctx context.Context, r request) (outcome, error) {
			_, err := s.Steering.Apply(ctx, own(r.Query.Get("project")), r.Query.Get("rewrite"))
			return outcome{notice: "Applied. Paste it to your agent; the turn that follows shows whether it helped."}, err
		},
		"up":   vote(domain.VoteUp, "Noted."),
		"down": vote(domain.VoteDown, "Noted. Your reasons become style rules."),
	}}
}

func (s *Site) loadImprove(ctx context.Context, r request) (v improveView, err error) {
	const keptInView = 10
	var errs [4]error
	v.Projects, errs[0] = s.Ledger.Projects(ctx)
	v.Earlier, errs[1] = s.Ledger.Rewrites(ctx, domain.Self, keptInView)
	v.Patterns, errs[2] = s.Steering.Patterns(ctx, domain.Self)
	v.StyleRules, errs[3] = s.Steering.StyleRules(ctx, domain.Self)
	if i := slices.IndexFunc(v.Earlier, func(w domain.Rewrite) bool { return w.ID == r.Query.Get("rewrite") }); i >= 0 {
		open := v.Earlier[i]
		v.Rewrite, v.Diff, v.Earlier = &open, diffWords(open.Draft, open.Improved), slices.Delete(v.Earlier, i, i+1)
	}
	return v, cmp.Or(errs[:]...)
}
