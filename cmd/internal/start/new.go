package start

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/configvalue"
	"github.com/cairn/cairn/cmd/internal/cli/console"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/template"
	"github.com/cairn/cairn/tui"
)

// projectMaker is one run of `cairn new`.
type projectMaker struct {
	proc    *process.Process
	ask     *prompt.Asker
	console *console.Launcher

	options    auto.NewProjectOptions
	config     []string
	configPath bool
	yes        bool
	listOnly   bool
}

// New returns `cairn new`.
func (cmds Commands) New() *cobra.Command {
	m := &projectMaker{proc: cmds.Proc, ask: cmds.Ask, console: cmds.Console}
	c := &cobra.Command{
		Use:   "new [TEMPLATE | FOLDER | GIT-URL]",
		Short: "Start a project from a template",
		Long: "Writes a project with a test and editor types, makes its first stack, " +
			"and sets the template's config.\n" +
			"With no argument it offers the catalogue. A git URL may end in //FOLDER and ?ref=BRANCH.",
		Args:       cmdline.Takes(0, 1),
		SuggestFor: []string{"init"},
	}
	c.RunE = cmds.Open.OnWorkspace(func(ctx context.Context, w *auto.Workspace, args []string) error {
		m.options.Stack = cmds.Find.StackFlag()
		return m.run(ctx, w, args)
	})
	flags := c.Flags()
	flags.StringVar(&m.options.Dir, "dir", "", "the project's `folder`, if not the current one")
	flags.StringVarP(&m.options.Name, "name", "n", "", "the project's `name` (default: the folder's)")
	flags.StringVarP(&m.options.Description, "description", "d", "", "the project's description")
	flags.StringArrayVarP(&m.config, "config", "c", nil, "set `key=value` in the stack")
	flags.BoolVar(&m.configPath, "config-path", false, "the keys of --config are paths into lists and maps")
	flags.StringVar(&m.options.SecretsProvider, "secrets-provider", "", cmdline.SecretsProviderUsage)
	flags.BoolVarP(&m.options.Force, "force", "f", false, "replace files that are there")
	flags.BoolVarP(&m.options.GenerateOnly, "generate-only", "g", false, "write the files, and make no stack")
	flags.BoolVarP(&m.yes, "yes", "y", false, "take the defaults without asking")
	flags.BoolVarP(&m.listOnly, "list", "l", false, "list the templates")
	flags.BoolVar(&m.listOnly, "list-templates", false, "")
	flags.Lookup("list-templates").Hidden = true
	c.MarkFlagsMutuallyExclusive("generate-only", "config")
	return c
}

func (m *projectMaker) run(ctx context.Context, w *auto.Workspace, args []string) error {
	offered, err := findTemplates(ctx, w, args)
	if len(offered) == 0 {
		return err
	}
	// A catalogue that cannot be read is only a warning while there are other templates to offer.
	if err != nil {
		m.proc.Err.Warn(err.Error())
	}
	m.options.Config, err = configvalue.ParseAssignments(m.config, auto.ConfigValue{Path: m.configPath})
	if err != nil {
		return err
	}
	m.options.Events = view.Messages(m.proc.Err)
	switch {
	case m.listOnly:
		printTemplates(m.proc.Out, offered)
		return nil
	case len(offered) > 1 && m.ask.CanShowConsole() && !m.yes:
		return m.chooseInConsole(ctx, w, offered)
	case len(offered) > 1:
		printTemplates(m.proc.Err, offered)
		return errors.New("name one of these templates, as in `cairn new " + offered[0].Name + "`")
	default:
		return m.makeFrom(ctx, w, offered[0])
	}
}

// findTemplates returns the templates that the argument names, or without one all. It may return an error beside them.
func findTemplates(ctx context.Context, w *auto.Workspace, args []string) ([]*template.Template, error) {
	if len(args) == 0 {
		return w.Templates(ctx)
	}
	return w.FindTemplates(ctx, args[0])
}

func (m *projectMaker) makeFrom(ctx context.Context, w *auto.Workspace, t *template.Template) error {
	m.options.Template = t
	if m.ask.Interactive() && !m.yes {
		if err := askSettings(ctx, m.ask, &m.options, w.NewProjectDefaults(m.options)); err != nil {
			return err
		}
	}
	p, err := w.NewProject(ctx, m.options)
	if err != nil {
		return err
	}
	printNextSteps(m.proc.Out, w, p)
	if t.Quickstart != "" {
		m.proc.Out.Say("\n" + strings.TrimSpace(t.Quickstart))
	}
	return nil
}

// chooseInConsole lets the console make the project. Warnings are kept until the console has closed.
func (m *projectMaker) chooseInConsole(ctx context.Context, w *auto.Workspace, offered []*template.Template) error {
	var kept []event.Event
	catalogue := &tui.Catalogue{Templates: offered, Options: m.options}
	catalogue.Options.Events = func(e event.Event) { kept = append(kept, e) }
	err := m.console.Show(ctx, w, tui.Options{Catalogue: catalogue})
	for _, e := range kept {
		m.options.Events(e)
	}
	if err != nil {
		return err
	}
	// The user may have left without choosing.
	if catalogue.Made != nil {
		printNextSteps(m.proc.Out, w, catalogue.Made)
	}
	return nil
}

func printTemplates(to *output.Printer, templates []*template.Template) {
	var rows []layout.Row
	for _, t := range templates {
		rows = append(rows, layout.Row{
			layout.Strong(t.Name),
			layout.Muted(cmp.Or(t.Catalogue, "built in")),
			layout.Plain(t.Description),
		})
	}
	to.Table(rows, "TEMPLATE", "FROM", "DESCRIPTION")
}

func printNextSteps(stdout *output.Printer, w *auto.Workspace, p *auto.Project) {
	stdout.Sayf("Made the project %s in %s. Next:", p.Name, p.Dir)
	here := w.NewProjectDefaults(auto.NewProjectOptions{}).Dir
	if dir, err := filepath.Rel(here, p.Dir); err == nil && dir != "." {
		stdout.Sayf("  cd %q", dir)
	}
	if p.Selected() == "" {
		stdout.Say("  cairn stack init dev")
	}
	if tests, _ := fs.Glob(os.DirFS(p.Dir), "*.test.[jt]s"); len(tests) > 0 {
		stdout.Say("  cairn test")
	}
	stdout.Say("  cairn up")
}
