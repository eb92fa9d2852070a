package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/place"
)

func (c *cli) projectCommand() *cobra.Command {
	list := c.withSession(func(ctx context.Context, s session, _ []string) error {
		projects, err := s.Ledger.Projects(ctx)
		if err != nil {
			return err
		}
		return emitEach(c, projects, "Tacit has seen no project yet.", func(p domain.Project) string {
			return fmt.Sprintf("%s  %-20s  %s", p.ID, p.Name, cmp.Or(p.Remote, p.Root))
		})
	})
	cmd := &cobra.Command{Use: "project", Short: "List or merge projects", Example: "  tacit project", Args: takes(0, 0), RunE: list}
	cmd.AddCommand(&cobra.Command{Use: "list", Short: "List the projects", Args: takes(0, 0), RunE: list}, c.mergeCommand())
	return cmd
}

func (c *cli) mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "merge FROM [INTO]",
		Short:   "Move everything of one project into another, by default this one",
		Long:    "A project is named by its id, its name, its remote or one of its folders, even one that is gone.",
		Example: "  tacit project merge ../shop-old\n  tacit project merge p_0c4f6e1b9a2d7835 shop",
		Args:    takes(1, 2),
		RunE: c.inProject(func(ctx context.Context, h here, args []string) error {
			from, err := h.findProject(ctx, args[0])
			if err != nil {
				return err
			}
			into, err := h.findProject(ctx, append(args, h.scope.ProjectID)[1])
			if err != nil {
				return err
			}
			if from.ID == into.ID {
				return errors.New("those are one project already")
			}
			shared, err := h.Ledger.IsShared(ctx, into.ID)
			if err != nil {
				return err
			}
			if shared {
				c.notef("%s is shared, so the cards and unread conversations of %s go to the team too.", into.Name, from.Name)
			}
			if err := c.confirm(fmt.Sprintf("Merge %s (%s) into %s (%s)? This cannot be undone.", from.Name, from.Root, into.Name, into.Root)); err != nil {
				return err
			}
			if err := h.Ledger.MergeProjects(ctx, from.ID, into.ID); err != nil {
				return err
			}
			return c.emit(into, "Merged %s into %s.", from.Name, into.Name)
		}),
	}
}

// findProject returns the one project that an id, name, remote or folder stands for.
func (s session) findProject(ctx context.Context, name string) (domain.Project, error) {
	projects, err := s.Ledger.Projects(ctx)
	if err != nil {
		return domain.Project{}, err
	}
	named := slices.DeleteFunc(projects, func(p domain.Project) bool {
		return p.ID != name && p.Name != name && (p.Remote == "" || p.Remote != place.NormaliseRemote(name))
	})
	if len(named) == 1 {
		return named[0], nil
	} else if len(named) > 1 {
		return domain.Project{}, fmt.Errorf("%d projects are called %s; `tacit project` lists their ids", len(named), name)
	}
	unknown := fmt.Errorf("there is no project %s; `tacit project` lists them", name)
	folder, err := filepath.Abs(name)
	if err != nil {
		return domain.Project{}, err
	}
	where := place.Of(folder)
	workspace, err := s.Ledger.Workspace(ctx, where)
	if err != nil {
		return domain.Project{}, err
	}
	project, err := s.Ledger.Project(ctx, workspace.ProjectID)
	// A mistyped name is a missing folder inside this project, and must not stand for it.
	if errors.Is(err, domain.ErrNotFound) || where.Gone && workspace.Path != "" {
		return domain.Project{}, unknown
	}
	return project, err
}
