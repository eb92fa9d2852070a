package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/team"
)

const shareNotice = `Sharing %s with the team at %s, which knows it as %s.

To every member of the project, with your name:
  its decision, gotcha and world_update cards with their quotes: %d now, and each new one
To the server and its model, for you alone:
  its preference and workflow_habit cards: %d now, and each new one
  its conversations, with secrets removed: %d that no model has finished reading, and all from now on
  your drafts for ` + "`tacit improve`" + ` in it, if this machine has no model
Never sent:
  other projects, conversations that were already read here, and your own directives and global cards
`

func (c *cli) shareCommand() *cobra.Command {
	var as string
	cmd := &cobra.Command{
		Use:     "share",
		Short:   "Give this project to the team, or join it there",
		Long:    "Members meet in a project by its remote or, if it has none, by its folder's name.",
		Example: "  tacit team share\n  tacit team share --as github.com/acme/shop   # from a fork",
		Args:    takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			shares, err := h.shares(ctx)
			if err != nil {
				return err
			}
			project, err := h.Ledger.Project(ctx, h.scope.ProjectID)
			if err != nil {
				return err
			}
			if slices.Contains(shares, project.ID) {
				c.notef("%s is shared already.", project.Name)
			} else if err := c.share(ctx, h, project, cmp.Or(teamKey(as), h.place.Remote, project.Remote, project.Name)); err != nil {
				return err
			}
			return c.sync(ctx, h.session)
		}),
	}
	cmd.Flags().StringVar(&as, "as", "", "the `remote` or name that the team knows it by")
	return cmd
}

func (c *cli) share(ctx context.Context, h here, project domain.Project, key string) error {
	id := domain.TeamProjectID(key)
	if other, err := h.Ledger.Project(ctx, id); err == nil && id != project.ID {
		return fmt.Errorf("on this machine %s is another project, in %s; `tacit project merge %s %s` makes them one", key, other.Root, project.ID, id)
	}
	held, err := h.Ledger.Holdings(ctx, project.ID)
	if err != nil {
		return err
	}
	notice := fmt.Sprintf(shareNotice, project.Name, h.Config.Team.URL, key, held.Cards, held.PersonalCards, held.Conversations)
	if c.json {
		c.notef("%s", notice)
	} else {
		c.printf("%s", notice)
	}
	if err := c.confirm("Share it?"); err != nil {
		return err
	}
	if err := h.Exchange.Client.Join(ctx, key); errors.Is(err, domain.ErrNotInProject) {
		return fmt.Errorf("%s is closed to you; whoever runs the server can let you in with `tacit team admit`", key)
	} else if err != nil {
		return err
	}
	return h.Ledger.Share(ctx, project, id)
}

// teamKey spells a project's remote, with or without a scheme, as its clones do. A name or a path stays as it is.
func teamKey(typed string) string {
	key := place.NormaliseRemote(typed)
	if host, _, isPath := strings.Cut(key, "/"); isPath && strings.Index(host, ".") > 0 {
		return strings.ToLower(key)
	}
	return key
}

// shares returns the ids of the shared projects, on a laptop that is in a team.
func (s session) shares(ctx context.Context) (ids []string, err error) {
	if s.Config.DatabaseURL != "" {
		return nil, errors.New("this is for a laptop, but TACIT_DATABASE_URL is set")
	}
	shares, err := s.Ledger.Shares(ctx)
	for _, share := range shares {
		ids = append(ids, share.ProjectID)
	}
	if err == nil && len(ids) == 0 && s.Config.Team.URL == "" {
		err = team.ErrNoTeam
	}
	return ids, err
}

const leaveHelp = "Your teammates' cards leave this machine, and your conversations, preferences and reports leave\n" +
	"the server. The team keeps the cards that you gave it, unless you `tacit forget` them first."

func (c *cli) unshareCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unshare", Short: "Make this project yours alone again", Long: leaveHelp, Example: "  tacit team unshare", Args: takes(0, 0),
		RunE: c.inProject(func(ctx context.Context, h here, _ []string) error {
			shares, err := h.shares(ctx)
			if err != nil || !slices.Contains(shares, h.scope.ProjectID) {
				return cmp.Or(err, errors.New("this project is not shared"))
			}
			if err := c.unshare(ctx, h.session, h.scope.ProjectID); err != nil {
				return err
			}
			return c.emit(domain.Share{ProjectID: h.scope.ProjectID}, "This project is no longer shared.")
		}),
	}
}

func (c *cli) leaveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "leave", Short: "Leave the team, and stop sharing every project", Long: leaveHelp, Example: "  tacit team leave", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			shares, err := s.shares(ctx)
			if err != nil {
				return err
			}
			if err := c.unshare(ctx, s, shares...); err != nil {
				return err
			}
			if err := config.Save(s.Home.Config(), func(cfg *config.Config) { cfg.Team = config.Team{} }); err != nil {
				return err
			}
			return c.emit(struct {
				Left string `json:"left"`
			}{s.Config.Team.URL}, "Left the team. Your own cards stay here.")
		}),
	}
}

// unshare exchanges a last time, so that forgetting reaches the team and the pool's results reach the laptop.
func (c *cli) unshare(ctx context.Context, s session, projectIDs ...string) error {
	if len(projectIDs) == 0 {
		return nil
	}
	if _, err := s.daemon.Settle(ctx, s.Ledger, nil); err != nil {
		return err
	}
	client := s.Exchange.Client
	if _, err := client.Hello(ctx); err != nil && !errors.Is(err, domain.ErrRemoved) {
		c.notef("%v\nThe server will keep what it has of yours, even what you have forgotten since the last exchange.", err)
		client = nil
	}
	for _, id := range projectIDs {
		if client != nil {
			if err := client.Leave(ctx, id); err != nil && !errors.Is(err, domain.ErrNotInProject) && !errors.Is(err, domain.ErrRemoved) {
				return err
			}
		}
		if err := s.Ledger.Unshare(ctx, id); err != nil {
			return err
		}
	}
	return nil
}
