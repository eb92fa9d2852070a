package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/team"
)

func (c *cli) teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "team", Short: "Share projects with a team, or run its server", Args: takes(0, 0),
		Example: "  tacit team join https://tacit.example.com\n  tacit team share",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	addGroup(cmd, "On a laptop", c.joinCommand(), c.shareCommand(), c.syncCommand(), c.teamStatusCommand(), c.unshareCommand(), c.leaveCommand())
	addGroup(cmd, "On the server", c.teamServeCommand(), c.addMemberCommand(), c.removeMemberCommand(), c.membersCommand())
	return cmd
}

func (c *cli) joinCommand() *cobra.Command {
	var caFile string
	cmd := &cobra.Command{
		Use:     "join URL",
		Short:   "Join a team, with the token in TACIT_TEAM_TOKEN or at a prompt",
		Long:    "Joining sends nothing of yours. `tacit team share` gives a project to the team.",
		Example: "  tacit team join https://tacit.example.com",
		Args:    takes(1, 1),
		RunE: c.withSession(func(ctx context.Context, s session, args []string) (err error) {
			joined := config.Team{URL: strings.TrimRight(strings.TrimSpace(args[0]), "/"), CAFile: cmp.Or(caFile, s.Config.Team.CAFile)}
			shares, err := s.Ledger.Shares(ctx)
			if was := s.Config.Team.URL; err != nil || len(shares) > 0 && was != "" && was != joined.URL {
				return cmp.Or(err, fmt.Errorf("this machine shares projects with %s; `tacit team leave` first, or if that server has only moved, change team.url in %s", was, s.Home.Config()))
			}
			if joined.CAFile != "" {
				if joined.CAFile, err = filepath.Abs(joined.CAFile); err != nil {
					return err
				}
			}
			if joined.Token, err = c.teamToken(); err != nil {
				return err
			}
			hello, err := team.NewClient(joined).Hello(ctx)
			if err != nil {
				return err
			}
			if err := errors.Join(config.Save(s.Home.Config(), func(cfg *config.Config) { cfg.Team = joined }), os.Chmod(s.Home.Config(), 0o600)); err != nil {
				return err
			}
			return c.emit(hello, "Joined %s as %s. Nothing leaves this machine until you run `tacit team share` in a project.", joined.URL, hello.Name)
		}),
	}
	cmd.Flags().StringVar(&caFile, "ca-file", "", "also trust the certificates in this PEM `file`")
	return cmd
}

func (c *cli) teamToken() (string, error) {
	token := c.env.Get("TACIT_TEAM_TOKEN")
	if token == "" {
		fmt.Fprint(c.stderr, "Your token: ")
		if isTerminal(c.stdin) {
			typed, _ := term.ReadPassword(int(c.stdin.(*os.File).Fd()))
			token = string(typed)
		} else {
			token, _ = bufio.NewReader(c.stdin).ReadString('\n')
		}
		fmt.Fprintln(c.stderr)
	}
	if token = strings.TrimSpace(token); token == "" {
		return "", errors.New("no token was given; set TACIT_TEAM_TOKEN to the one that `tacit team add-member` printed")
	}
	return token, nil
}

const shareNotice = `Sharing %s with the team at %s, which knows it as %s.

To every member of the project, with your name:
  its decision, gotcha and world_update cards with their quotes: %d now, and each new one
To the server and its model, for you alone:
  its preference and workflow_habit cards: %d now, and each new one
  its conversations, with secrets removed: %d that no model has finished reading, and all from now on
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
			} else if err := c.share(ctx, h, project, cmp.Or(place.NormaliseRemote(as), h.place.Remote, project.Remote, project.Name)); err != nil {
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
	if err := h.Exchange().Client.Join(ctx, key); errors.Is(err, domain.ErrNotInProject) {
		return fmt.Errorf("you have been removed from %s; whoever runs the server can let you back in", key)
	} else if err != nil {
		return err
	}
	return h.Ledger.Share(ctx, project, id)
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

func (c *cli) syncCommand() *cobra.Command {
	return &cobra.Command{
		Use: "sync", Short: "Exchange with the team now, and wait for the pool's results", Example: "  tacit team sync", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			if _, err := s.shares(ctx); err != nil {
				return err
			}
			return c.sync(ctx, s)
		}),
	}
}

func (c *cli) sync(ctx context.Context, s session) error {
	left, err := s.daemon.Settle(ctx, s.Ledger, nil)
	if err != nil {
		return err
	}
	// The daemon keeps only a reason; asking once more gives the cause.
	hello, err := s.Exchange().Client.Hello(ctx)
	if err != nil {
		return fmt.Errorf("%w; nothing of yours is lost", err)
	}
	for _, jobs := range left {
		if jobs.Kind == domain.JobSync && jobs.Reason != domain.TeamWaiting {
			return fmt.Errorf("the exchange failed: %s", jobs.Reason.Advice())
		}
	}
	return c.emit(unsettled{len(hello.Backlog) == 0, hello.Backlog}, "%s", strings.TrimSpace("In step with the team.\n"+poolText(hello, "")))
}

// poolText says what the pool has yet to do for a member. Its model and budgets are not theirs to mend.
func poolText(hello team.Hello, idle string) string {
	var lines []string
	for _, jobs := range hello.Backlog {
		state := "queued or running"
		if jobs.Reason != "" {
			state = fmt.Sprintf("waiting (%s)", jobs.Reason)
		}
		lines = append(lines, fmt.Sprintf("In the pool, %s: %s", count(jobs.Jobs, jobs.Kind.Noun()), state))
	}
	if len(lines) > 0 && hello.Slots == 0 {
		lines = append(lines, "No worker is running; tell whoever runs the server.")
	}
	return cmp.Or(strings.Join(lines, "\n"), idle)
}

func (c *cli) teamStatusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Say what is shared, and what the pool is doing for you", Example: "  tacit team status", Args: takes(0, 0),
		RunE: c.withSession(func(ctx context.Context, s session, _ []string) error {
			shares, err := s.shares(ctx)
			if err != nil {
				return err
			}
			projects, err := s.Ledger.Projects(ctx)
			if err != nil {
				return err
			}
			projects = slices.DeleteFunc(projects, func(p domain.Project) bool { return !slices.Contains(shares, p.ID) })
			rows := []string{"Server\t" + s.Config.Team.URL}
			for _, p := range projects {
				rows = append(rows, "Shared\t"+p.Name+" in "+p.Root)
			}
			hello, unreachable := s.Exchange().Client.Hello(ctx)
			if unreachable == nil {
				rows = append(rows, "Member\t"+hello.Name, "Work\t"+strings.ReplaceAll(poolText(hello, "all settled"), "\n", "\n\t"))
			}
			return errors.Join(c.emit(struct {
				URL    string           `json:"url"`
				Shared []domain.Project `json:"shared"`
				team.Hello
			}{s.Config.Team.URL, projects, hello}, "%s", table(rows...)), unreachable)
		}),
	}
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
	client := s.Exchange().Client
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
