package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/domain"
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/build"
	"github.com/tacit-memory/tacit/internal/config"
	"github.com/tacit-memory/tacit/internal/place"
	"github.com/tacit-memory/tacit/internal/queue"
	"github.com/tacit-memory/tacit/internal/service"
	"github.com/tacit-memory/tacit/internal/team/pool"
	"github.com/tacit-memory/tacit/internal/team/server"
	"github.com/tacit-memory/tacit/repo"
)

// onServer makes a cobra RunE of a command that needs the team's ledger.
func (c *cli) onServer(run func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dir := service.Home(c.env)
		cfg, err := config.Load(dir.Config(), c.env)
		if err != nil {
			return err
		}
		if cfg.DatabaseURL == "" {
			return errors.New("this runs on the team's server: set TACIT_DATABASE_URL to its PostgreSQL database")
		}
		if c.opened, err = app.Open(cmd.Context(), dir, cfg, slog.New(slog.NewJSONHandler(c.stderr, nil)).With("service", "tacit-team")); err != nil {
			return err
		}
		return run(cmd.Context(), c.opened, args)
	}
}

func (c *cli) teamServeCommand() *cobra.Command {
	var listen, cert, key string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the API that members' laptops talk to",
		Long: "It needs TACIT_DATABASE_URL and TACIT_REDIS_URL, as tacit-worker and tacit-scheduler do.\n" +
			"With TACIT_METRICS_ADDR it also serves /metrics, /healthz and /readyz there.",
		Example: "  tacit team serve --listen :8443 --tls-cert cert.pem --tls-key key.pem",
		Args:    takes(0, 0),
		RunE: c.onServer(func(ctx context.Context, a *app.App, _ []string) error {
			service.CollectSeldom()
			settings := a.Config.Pool
			settings.CertFile, settings.KeyFile = cmp.Or(cert, settings.CertFile), cmp.Or(key, settings.KeyFile)
			if a.Config.RedisURL == "" {
				return errors.New("TACIT_REDIS_URL is not set")
			}
			listener, err := server.Listen(listen, settings)
			if err != nil {
				return err
			}
			defer listener.Close()
			broker, err := queue.Connect(ctx, a.Config.RedisURL)
			if err != nil {
				return err
			}
			defer broker.Close()
			if addr := a.Config.Metrics.Addr; addr != "" {
				stop, err := a.ServeMetrics(addr, broker)
				if err != nil {
					return err
				}
				defer stop()
			}
			a.Log.Info("serving the team", "addr", listener.Addr().String(), "tls", settings.CertFile != "", "version", build.Version())
			api := server.Server{Ledger: a.Ledger, Config: a.Config, Log: a.Log, Ring: a.Bell(broker).Ring, Slots: pool.NewCapacity(broker.Redis).Slots}
			return api.Serve(ctx, listener)
		}),
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8443", "listen at `HOST:PORT`; any host but loopback needs TLS")
	cmd.Flags().StringVar(&cert, "tls-cert", "", "the certificate's PEM `file`")
	cmd.Flags().StringVar(&key, "tls-key", "", "its key's PEM `file`")
	return cmd
}

func (c *cli) addMemberCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "add-member NAME",
		Short:   "Add a member, or replace their token, and print the token",
		Example: "  tacit team add-member ada",
		Args:    takes(1, 1),
		RunE: c.onServer(func(ctx context.Context, a *app.App, args []string) error {
			name := strings.TrimSpace(args[0])
			token, err := server.AddMember(ctx, a.Ledger, name)
			if err != nil {
				return err
			}
			c.notef("%s joins with `tacit team join URL` and this token. It is shown only now, and replaces any earlier one.", name)
			return c.emit(struct {
				Name  string `json:"name"`
				Token string `json:"token"`
			}{name, token}, "%s", token)
		}),
	}
}

func (c *cli) removeMemberCommand() *cobra.Command {
	var project string
	cmd := &cobra.Command{
		Use:   "remove-member NAME",
		Short: "Revoke a member's token, or bar them from one project",
		Long: "Their laptop erases its teammates' cards as soon as it hears of it, and the server erases what\n" +
			"only they could see. The team keeps the cards that they gave it. `add-member` lets them back in.",
		Example: "  tacit team remove-member ada\n  tacit team remove-member ada --project github.com/acme/payroll",
		Args:    takes(1, 1),
		RunE: c.onServer(func(ctx context.Context, a *app.App, args []string) error {
			id, from := domain.MemberID(strings.TrimSpace(args[0])), "the team"
			members, err := a.Ledger.Members(ctx)
			i := slices.IndexFunc(members, func(m repo.Member) bool { return m.ID == id })
			switch {
			case err != nil:
			case i < 0:
				err = fmt.Errorf("there is no member %s; `tacit team members` lists them", args[0])
			case project == "":
				err = a.Ledger.RemoveMember(ctx, id)
			default:
				from = place.NormaliseRemote(project)
				if _, err = a.Ledger.Project(ctx, domain.TeamProjectID(from)); err == nil {
					err = a.Ledger.LeaveProject(ctx, domain.Scope{PersonID: id, ProjectID: domain.TeamProjectID(from)}, true)
				} else if errors.Is(err, domain.ErrNotFound) {
					err = fmt.Errorf("the team has no project %s; `tacit team members` lists them", from)
				}
			}
			if err != nil {
				return err
			}
			return c.emit(members[i].Person, "Removed %s from %s.", members[i].Name, from)
		}),
	}
	cmd.Flags().StringVar(&project, "project", "", "only bar them from the project with this `remote` or name")
	return cmd
}

func (c *cli) membersCommand() *cobra.Command {
	return &cobra.Command{
		Use: "members", Short: "List the members and their projects", Example: "  tacit team members", Args: takes(0, 0),
		RunE: c.onServer(func(ctx context.Context, a *app.App, _ []string) error {
			members, err := a.Ledger.Members(ctx)
			if err != nil {
				return err
			}
			return emitEach(c, members, "The team has no member yet.", func(m repo.Member) string {
				return strings.TrimSpace(fmt.Sprintf("%-20s  %s", m.Name, strings.Join(m.Projects, ", ")))
			})
		}),
	}
}
