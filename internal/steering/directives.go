package steering

import (
	"context"
	"slices"
	"time"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/repo"
)

// Changed is a directive after the user changed it.
type Changed struct {
	Directive
	// Displaced holds the learned directives that gave way to it in a full scope.
	Displaced []string `json:"displaced,omitempty"`
}

// Add makes the user's own sentence an active directive, in a workspace or, given none, everywhere.
func (s *Service) Add(ctx context.Context, personID, text, workspaceKey string) (Changed, error) {
	text = s.redactor.Text(text)
	return s.act(ctx, repo.PlaybookChange{PersonID: personID}, func(book *domain.Playbook, now time.Time) (string, error) {
		d, err := book.Add(text, workspaceKey, now)
		if err != nil {
			return "", err
		}
		return d.ID, nil
	})
}

// Edit rewords a directive, which makes it the user's own.
func (s *Service) Edit(ctx context.Context, personID, id, text string) (Changed, error) {
	text = s.redactor.Text(text)
	return s.actOn(ctx, personID, id, func(book *domain.Playbook, now time.Time) error { return book.Edit(id, text, now) })
}

// Start approves a queued directive. Its trial starts once its scope's slot is free.
func (s *Service) Start(ctx context.Context, personID, id string) (Changed, error) {
	return s.actOn(ctx, personID, id, func(book *domain.Playbook, now time.Time) error { return book.Start(id, now) })
}

// SwitchOn undoes SwitchOff, which leaves a former candidate queued, and makes a retired directive active.
func (s *Service) SwitchOn(ctx context.Context, personID, id string) (Changed, error) {
	return s.act(ctx, repo.PlaybookChange{PersonID: personID, KeepSlots: true}, func(book *domain.Playbook, _ time.Time) (string, error) {
		return id, book.SwitchOn(id)
	})
}

// SwitchOff withdraws a directive until it is switched on. Open conversations are told at their next prompt.
func (s *Service) SwitchOff(ctx context.Context, personID, id string) (Changed, error) {
	return s.actOn(ctx, personID, id, func(book *domain.Playbook, _ time.Time) error { return book.SwitchOff(id) })
}

// Remove withdraws a directive for good. It is not proposed again.
func (s *Service) Remove(ctx context.Context, personID, id string) (Changed, error) {
	return s.actOn(ctx, personID, id, func(book *domain.Playbook, now time.Time) error { return book.Remove(id, now) })
}

// Move gives a directive to another workspace or, given none, makes it global.
func (s *Service) Move(ctx context.Context, personID, id, workspaceKey string) (Changed, error) {
	return s.actOn(ctx, personID, id, func(book *domain.Playbook, _ time.Time) error { return book.Move(id, workspaceKey) })
}

// Workspaces returns the workspaces where a person has had a conversation.
func (s *Service) Workspaces(ctx context.Context, personID string) ([]domain.WorkspaceInfo, error) {
	keys, err := s.ledger.WorkspaceKeys(ctx, personID)
	if err != nil {
		return nil, err
	}
	return s.ledger.Workspaces(ctx, personID, keys)
}

func (s *Service) actOn(ctx context.Context, personID, id string, action func(*domain.Playbook, time.Time) error) (Changed, error) {
	return s.act(ctx, repo.PlaybookChange{PersonID: personID}, func(book *domain.Playbook, now time.Time) (string, error) {
		return id, action(book, now)
	})
}

// act runs an action, which returns the id of the directive that it changed.
func (s *Service) act(ctx context.Context, change repo.PlaybookChange, action func(*domain.Playbook, time.Time) (string, error)) (Changed, error) {
	var id string
	var before []*domain.Directive
	change.Rules = s.rules
	change.Apply = func(book *domain.Playbook, now time.Time) (err error) {
		before = slices.Clone(book.Directives)
		id, err = action(book, now)
		return err
	}
	book, err := s.ledger.ChangePlaybook(ctx, change)
	if err != nil {
		return Changed{}, err
	}
	names, err := s.workspacesOf(ctx, book)
	var changed Changed
	for _, d := range book.Directives {
		if d.ID == id {
			changed.Directive = s.show(d, names)
		}
	}
	for _, d := range before {
		if !slices.Contains(book.Directives, d) {
			changed.Displaced = append(changed.Displaced, d.Text)
		}
	}
	return changed, err
}
