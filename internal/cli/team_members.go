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
	"github.com/tacit-memory/tacit/internal/app"
	"github.com/tacit-memory/tacit/internal/team/server"
	"github.com/tacit-memory/tacit/repo"
)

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
	var remote string
	cmd := &cobra.Command{
		Use:   "remove-member NAME",
		Short: "Revoke a member's token, or bar them from one project",
		Long: "Their laptop erases its teammates' cards as soon as it hears of it, and the server erases what\n" +
			"only they could see. The team keeps the cards that they gave it. `add-member` lets them back\n" +
			"into the team, and `admit` into a project.",
		Example: "  tacit team remove-member ada\n  tacit team remove-member ada --project github.com/acme/payroll",
		Args:    takes(1, 1),
	}
	cmd.RunE = c.onServer(func(ctx context.Context, a *app.App, args []string) error {
		member, err := findMember(ctx, a, args[0])
		if err != nil {
			return err
		}
		from := "the team"
		if !cmd.Flags().Changed("project") { // an empty variable in a script must not remove them from everything
			err = a.Ledger.RemoveMember(ctx, member.ID)
		} else {
			from, err = bar(ctx, a, member, remote)
		}
		if err != nil {
			return err
		}
		return c.emit(member, "Removed %s from %s.", member.Name, from)
	})
	cmd.Flags().StringVar(&remote, "project", "", "only bar them from the project with this `remote` or name")
	return cmd
}

// bar takes a member out of a project, and returns its key.
func bar(ctx context.Context, a *app.App, member domain.Person, remote string) (string, error) {
	project, err := teamProject(remote)
	if err != nil {
		return "", err
	}
	if _, err := a.Ledger.Project(ctx, project.ID); errors.Is(err, domain.ErrNotFound) {
		return "", fmt.Errorf("the team has no project %s; `tacit team members` lists them", project.Remote)
	} else if err != nil {
		return "", err
	}
	return project.Remote, a.Ledger.LeaveProject(ctx, domain.Scope{PersonID: member.ID, ProjectID: project.ID}, true)
}

func teamProject(remote string) (domain.Project, error) {
	key := teamKey(remote)
	if key == "" {
		return domain.Project{}, errors.New("name the project by its remote, as in github.com/acme/shop")
	}
	return domain.TeamProject(key), nil
}

func findMember(ctx context.Context, a *app.App, name string) (domain.Person, error) {
	members, err := a.Ledger.Members(ctx)
	i := slices.IndexFunc(members, func(m repo.Member) bool { return m.ID == domain.MemberID(strings.TrimSpace(name)) })
	if i < 0 {
		return domain.Person{}, cmp.Or(err, fmt.Errorf("there is no member %s; `tacit team members` lists them", name))
	}
	return members[i].Person, nil
}

func (c *cli) restrictCommand() *cobra.Command {
	var off bool
	cmd := &cobra.Command{
		Use:   "restrict REMOTE",
		Short: "Let only admitted members join a project",
		Long: "Any member may join a project by its remote, unless it is restricted. Those who are in it stay.\n" +
			"A project can be restricted before anyone has shared it.",
		Example: "  tacit team restrict github.com/acme/payroll\n  tacit team admit ada github.com/acme/payroll",
		Args:    takes(1, 1),
		RunE: c.onServer(func(ctx context.Context, a *app.App, args []string) error {
			project, err := teamProject(args[0])
			if err != nil {
				return err
			}
			if err := a.Ledger.Restrict(ctx, project, !off); err != nil {
				return err
			}
			if off {
				return c.emit(project, "Any member who is not barred may join %s.", project.Remote)
			}
			members, err := a.Ledger.Members(ctx)
			var names []string
			for _, m := range members {
				if slices.Contains(m.Projects, project.Remote) {
					names = append(names, m.Name)
				}
			}
			return errors.Join(err, c.emit(project, "Only admitted members may join %s. In it now: %s.", project.Remote, cmp.Or(strings.Join(names, ", "), "nobody")))
		}),
	}
	cmd.Flags().BoolVar(&off, "off", false, "open the project to every member again")
	return cmd
}

func (c *cli) admitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "admit NAME REMOTE",
		Short:   "Let a member join a restricted project, or one that they were barred from",
		Example: "  tacit team admit ada github.com/acme/payroll",
		Args:    takes(2, 2),
		RunE: c.onServer(func(ctx context.Context, a *app.App, args []string) error {
			member, memberErr := findMember(ctx, a, args[0])
			project, projectErr := teamProject(args[1])
			if err := cmp.Or(memberErr, projectErr); err != nil {
				return err
			}
			if err := a.Ledger.Admit(ctx, member.ID, project); err != nil {
				return err
			}
			return c.emit(member, "%s may now run `tacit team share` in %s.", member.Name, project.Remote)
		}),
	}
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
