package cli

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/report"
	"github.com/tacit-memory/tacit/internal/team"
)

func (c *cli) teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "team", Short: "Share projects with a team, or run its server", Args: takes(0, 0),
		Example: "  tacit team join https://tacit.example.com\n  tacit team share",
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	addGroup(cmd, "On a laptop", c.joinCommand(), c.shareCommand(), c.syncCommand(), c.teamStatusCommand(), c.unshareCommand(), c.leaveCommand())
	addGroup(cmd, "On the server", c.teamServeCommand(), c.addMemberCommand(), c.removeMemberCommand(), c.restrictCommand(), c.admitCommand(), c.membersCommand())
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
			if err := team.CheckURL(joined.URL); err != nil {
				return err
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
			if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); untrusted {
				return fmt.Errorf("%w; if your team signs its own certificate, pass it with --ca-file", err)
			} else if err != nil {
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

func (c *cli) teamToken() (token string, err error) {
	if token = c.env.Get("TACIT_TEAM_TOKEN"); token == "" {
		if token, err = c.askSecret("Your token: "); err != nil && !errors.Is(err, io.EOF) {
			return "", err
		}
	}
	if token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff")); token == "" {
		return "", errors.New("no token was given; set TACIT_TEAM_TOKEN to the one that `tacit team add-member` printed")
	}
	return token, nil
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
	hello, err := s.Exchange.Client.Hello(ctx)
	if err != nil {
		return fmt.Errorf("%w; nothing of yours is lost", err)
	}
	for _, jobs := range left {
		if jobs.Kind == domain.JobSync && jobs.Reason != domain.TeamWaiting {
			return fmt.Errorf("the exchange failed: %w", cmp.Or(s.Exchange.Flush(ctx), errors.New(jobs.Reason.Advice())))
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
		lines = append(lines, fmt.Sprintf("In the pool, %s: %s", report.Count(jobs.Jobs, jobs.Kind.Noun()), state))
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
			hello, unreachable := s.Exchange.Client.Hello(ctx)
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
