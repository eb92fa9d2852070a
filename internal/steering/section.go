package steering

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/tacit-memory/tacit/domain"
)

// Steer is what steering has for one hook's answer. Nothing in it counts until Delivered is called.
type Steer struct {
	Text    string
	heldOut []domain.Lane
	// section is set if the conversation's record must change.
	section *domain.Section
}

// Allows reports whether the conversation gets a lane's whispers, which a proof may hold out.
func (st Steer) Allows(lane domain.Lane) bool {
	return !slices.Contains(st.heldOut, lane) && !slices.Contains(st.heldOut, domain.AllLanes)
}

// Following returns st with the lanes that an earlier answer held out, for as long as that is not on record.
func (st Steer) Following(earlier Steer) Steer {
	st.heldOut = slices.Concat(st.heldOut, earlier.heldOut)
	return st
}

// Changes reports whether Delivered has anything to record.
func (st Steer) Changes() bool { return st.section != nil }

// Opening says how a conversation comes to need its steering text.
type Opening struct {
	// Blank says that the reader has none of the earlier text: it is a subagent, or was compacted.
	Blank bool
	// Fork says that the conversation continues another.
	Fork bool
	// Parent, if set, looks for that other conversation's id. It returns nothing if it finds none.
	Parent func() string
}

// Open returns the steering text for a conversation that starts, resumes or has lost it.
// A conversation keeps the text that it started with, less what the user has withdrawn.
func (s *Service) Open(ctx context.Context, c domain.Conversation, how Opening) (Steer, error) {
	section, notice, err := s.current(ctx, c)
	fresh := errors.Is(err, domain.ErrNotFound)
	if fresh {
		section, notice, err = s.first(ctx, c, how)
	}
	if err != nil {
		return Steer{}, err
	}
	st := Steer{Text: section.Text}
	if fresh || notice != "" {
		st.section = &section
	}
	if notice != "" && !how.Blank {
		st.Text = notice
	}
	for _, g := range section.Given {
		if lane := domain.Lane(g.Subject); g.HeldOut && lane.Provable() && s.rules.Proof.Enabled {
			st.heldOut = append(st.heldOut, lane)
		}
	}
	if !s.cfg.Steering.Enabled {
		st.Text = ""
	}
	return st, nil
}

// Update returns what an open conversation must be told at its next prompt, which is usually nothing.
func (s *Service) Update(ctx context.Context, c domain.Conversation) (Steer, error) {
	news, err := s.ledger.SectionNews(ctx, c.ID)
	if news.Stale && s.cfg.Steering.Enabled {
		return s.Open(ctx, c, Opening{})
	}
	if !s.rules.Proof.Enabled {
		return Steer{}, err
	}
	return Steer{heldOut: news.HeldOut}, err
}

// Delivered records that the hook has printed st. c is the conversation as it stood when st was made.
func (s *Service) Delivered(ctx context.Context, c domain.Conversation, st Steer) error {
	if st.section == nil {
		return nil
	}
	return s.ledger.SaveSection(ctx, c, *st.section)
}

// current returns a conversation's section as it now stands, and the notice of any change.
func (s *Service) current(ctx context.Context, c domain.Conversation) (domain.Section, string, error) {
	section, err := s.ledger.Section(ctx, c.ID)
	if err != nil {
		return section, "", err
	}
	return s.revise(ctx, c, section)
}

func (s *Service) revise(ctx context.Context, c domain.Conversation, section domain.Section) (domain.Section, string, error) {
	book, lineage, err := s.applicable(ctx, c, section.Given)
	if err != nil {
		return section, "", err
	}
	section, notice := book.Revise(section, lineage)
	return section, notice, nil
}

// first chooses the section of a conversation that has had none.
func (s *Service) first(ctx context.Context, c domain.Conversation, how Opening) (domain.Section, string, error) {
	var parent string
	if how.Parent != nil {
		parent = how.Parent()
	}
	if how.Fork || parent != "" {
		section, err := s.inherited(ctx, c, parent)
		if err == nil {
			return s.revise(ctx, c, section)
		} else if !errors.Is(err, domain.ErrNotFound) {
			return section, "", err
		}
	}
	book, lineage, err := s.applicable(ctx, c, nil)
	if err != nil {
		return domain.Section{}, "", err
	}
	if slices.ContainsFunc(book.Directives, func(d *domain.Directive) bool {
		return !d.NotSeenSince.IsZero() && slices.Contains(lineage, d.WorkspaceID)
	}) {
		if book, err = s.regain(ctx, c.PersonID, lineage); err != nil {
			return domain.Section{}, "", err
		}
	}
	if !s.cfg.Steering.Enabled {
		book.Directives = nil
	}
	return book.NewSection(c.ID, lineage), "", nil
}

// inherited returns the section of a fork's parent, whose text is in the fork's history already.
// An unknown parent is most likely the workspace's latest conversation. Since that is a guess,
// the fork then counts toward nothing.
func (s *Service) inherited(ctx context.Context, c domain.Conversation, parent string) (domain.Section, error) {
	if parent != "" {
		return s.ledger.Section(ctx, parent)
	}
	parent, err := s.ledger.LatestSteered(ctx, c)
	if err != nil {
		return domain.Section{}, err
	}
	section, err := s.ledger.Section(ctx, parent)
	for i := range section.Given {
		section.Given[i].TrialID, section.Given[i].ProofID = "", ""
	}
	return section, err
}

// applicable returns a person's standing directives with those given, and the workspaces whose directives apply in c.
func (s *Service) applicable(ctx context.Context, c domain.Conversation, given []domain.Given) (*domain.Playbook, []string, error) {
	book, err := s.ledger.StandingPlaybook(ctx, c.PersonID, s.rules, given)
	if err != nil {
		return nil, nil, err
	}
	known, err := s.ledger.Workspaces(ctx, c.PersonID, book.Workspaces())
	return book, domain.Lineage(c, filepath.ToSlash(c.Folder), known), err
}
