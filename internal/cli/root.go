package cli

import (
	"github.com/spf13/cobra"

	"github.com/tacit-memory/tacit/internal/build"
)

func (c *cli) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "tacit",
		Short: "Never say a thing twice to a coding agent",
		Long: "Tacit keeps what you tell your coding agents as quoted memory cards, learns directives\n" +
			"from your corrections, and hands both back when they matter.",
		Example: "  tacit init                                 register the hooks and choose a model\n" +
			"  tacit ingest                               learn from past conversations\n" +
			"  tacit remember \"we deploy on Fridays\"\n" +
			"  tacit search deploy",
		Version: build.Version(), SilenceUsage: true, SilenceErrors: true,
	}
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print one JSON object a line")
	root.PersistentFlags().BoolVarP(&c.yes, "yes", "y", false, "answer yes to every question")
	root.SetFlagErrorFunc(explainFlag)
	addGroup(root, "Setting up",
		c.initCommand(),
		c.doctorCommand(),
		c.ingestCommand(),
		c.modelCommand(),
		c.digestCommand(),
		c.uninstallCommand(),
	)
	addGroup(root, "Memory",
		c.searchCommand(),
		c.showCommand(),
		c.historyCommand(),
		c.rememberCommand(),
		c.correctCommand(),
		c.forgetCommand(),
		c.reviewCommand(),
		c.importCommand(),
		c.exportCommand(),
		c.projectCommand(),
	)
	addGroup(root, "Steering",
		c.directivesCommand(),
		c.learnCommand(),
		c.turnsCommand(),
		c.analyzeCommand(),
		c.patternsCommand(),
		c.improveCommand(),
		c.trendCommand(),
		c.proveCommand(),
	)
	addGroup(root, "Running",
		c.uiCommand(),
		c.teamCommand(),
		c.statusCommand(),
		c.waitCommand(),
		c.pauseCommand(),
		c.resumeCommand(),
		c.serveCommand(),
		c.stopCommand(),
		c.mcpCommand(),
		hookCommand(),
	)
	addGroup(root, "Operating",
		c.healthCommand(),
		c.statsCommand(),
		c.reportCommand(),
		c.queuesCommand(),
		c.backupCommand(),
	)
	return root
}

func addGroup(parent *cobra.Command, title string, commands ...*cobra.Command) {
	parent.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		parent.AddCommand(command)
	}
}

// hookCommand only documents `tacit hook`, which Run has taken before cobra sees it.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook session-start|prompt|stop|tool-failure [--client NAME]",
		Short: "Run a hook, as tacit-hook does but slower to start",
		Long:  "Coding agents run this with their payload on standard input. It always exits 0.",
		Run:   func(*cobra.Command, []string) {},
	}
}
