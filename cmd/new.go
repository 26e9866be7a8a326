package cmd

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/template"
	"github.com/cairn/cairn/tui"
)

type newFlags struct {
	auto.NewProjectOptions
	config                []string
	configPath, yes, list bool
}

func (a *app) newCommand() *cobra.Command {
	var f newFlags
	c := &cobra.Command{
		Use: "new [TEMPLATE | FOLDER | GIT-URL]", Short: "Start a project from a template", Args: takes(0, 1), SuggestFor: []string{"init"},
		Long: "Writes a project with a test and editor types, makes its first stack, and sets the template's config.\n" +
			"With no argument it offers the catalogue. A git URL may end in //FOLDER and ?ref=BRANCH.",
		RunE: func(c *cobra.Command, args []string) error { return a.newProject(c.Context(), f, args) },
	}
	flags := c.Flags()
	flags.StringVar(&f.Dir, "dir", "", "the project's `folder`, if not the current one")
	flags.StringVarP(&f.Name, "name", "n", "", "the project's `name` (default: the folder's)")
	flags.StringVarP(&f.Description, "description", "d", "", "the project's description")
	flags.StringArrayVarP(&f.config, "config", "c", nil, "set `key=value` in the stack")
	flags.BoolVar(&f.configPath, "config-path", false, "the keys of --config are paths into lists and maps")
	flags.StringVar(&f.SecretsProvider, "secrets-provider", "", secretsProviderUsage)
	flags.BoolVarP(&f.Force, "force", "f", false, "replace files that are there")
	flags.BoolVarP(&f.GenerateOnly, "generate-only", "g", false, "write the files, and make no stack")
	flags.BoolVarP(&f.yes, "yes", "y", false, "take the defaults without asking")
	flags.BoolVarP(&f.list, "list", "l", false, "list the templates")
	flags.BoolVar(&f.list, "list-templates", false, "")
	flags.Lookup("list-templates").Hidden = true
	c.MarkFlagsMutuallyExclusive("generate-only", "config")
	return c
}

func (a *app) newProject(ctx context.Context, f newFlags, args []string) error {
	w, err := a.workspace(ctx)
	if err != nil {
		return err
	}
	var offered []*template.Template
	if len(args) == 0 {
		offered, err = w.Templates(ctx)
	} else if offered, err = w.FindTemplates(ctx, args[0]); len(offered) == 0 {
		return err
	}
	if err != nil {
		a.err.warn(err.Error())
	}
	if f.Config, err = assignments(f.config, auto.ConfigValue{Path: f.configPath}); err != nil {
		return err
	}
	f.Stack, f.Events = a.stackRef, a.messages()
	var p *auto.Project
	switch {
	case f.list:
		a.out.lines(templateTable(offered))
		return nil
	case len(offered) > 1 && a.onTerminal() && !f.yes:
		p, err = a.chooseTemplate(ctx, w, offered, f.NewProjectOptions)
	case len(offered) > 1:
		a.err.lines(templateTable(offered))
		return errors.New("name one of these templates, as in `cairn new " + offered[0].Name + "`")
	default:
		if f.Template = offered[0]; a.interactive() && !f.yes {
			err = a.askSettings(ctx, w, &f.NewProjectOptions)
		}
		if err == nil {
			p, err = w.NewProject(ctx, f.NewProjectOptions)
		}
	}
	if err != nil || p == nil {
		return err
	}
	a.sayNextSteps(w, p)
	if f.Template != nil && f.Template.Quickstart != "" {
		for _, line := range progress.EscapeLines("\n" + strings.TrimSpace(f.Template.Quickstart)) {
			a.out.line(progress.Span{Text: line})
		}
	}
	return nil
}

func templateTable(templates []*template.Template) []progress.Line {
	var rows [][]progress.Span
	for _, t := range templates {
		rows = append(rows, []progress.Span{strong(t.Name), muted(cmp.Or(t.Catalogue, "built in")), plain(t.Description)})
	}
	return table([]string{"TEMPLATE", "FROM", "DESCRIPTION"}, rows)
}

// askSettings asks for whatever the flags have not said.
func (a *app) askSettings(ctx context.Context, w *auto.Workspace, o *auto.NewProjectOptions) (err error) {
	ask := func(question, fallback string, into *string) {
		if err != nil || *into != "" {
			return
		}
		if fallback != "" {
			question += " (" + fallback + ")"
		}
		*into, err = a.ask(ctx, question+":")
		*into = cmp.Or(*into, fallback)
	}
	defaults := w.NewProjectDefaults(*o)
	if ask("Project name", defaults.Name, &o.Name); o.GenerateOnly {
		return err
	}
	ask("Stack name", defaults.Stack, &o.Stack)
	for _, setting := range o.Template.Settings {
		if slices.ContainsFunc(o.Config, func(v auto.ConfigValue) bool { return v.Key == setting.Key }) || err != nil {
			continue
		}
		v, question := auto.ConfigValue{Key: setting.Key}, setting.Key
		if setting.Description != "" {
			question += ": " + setting.Description
		}
		if setting.Secret {
			v.Value, err = a.askHidden(ctx, question+":")
			v.Value = cmp.Or(v.Value, setting.Default)
		} else {
			ask(question, setting.Default, &v.Value)
		}
		o.Config = append(o.Config, v)
	}
	return err
}

func (a *app) sayNextSteps(w *auto.Workspace, p *auto.Project) {
	a.out.sayf("Made the project %s in %s. Next:", p.Name, p.Dir)
	if dir, err := filepath.Rel(w.NewProjectDefaults(auto.NewProjectOptions{}).Dir, p.Dir); err == nil && dir != "." {
		a.out.sayf("  cd %q", dir)
	}
	if p.Selected() == "" {
		a.out.say("  cairn stack init dev")
	}
	if tests, _ := fs.Glob(os.DirFS(p.Dir), "*.test.[jt]s"); len(tests) > 0 {
		a.out.say("  cairn test")
	}
	a.out.say("  cairn up")
}

// chooseTemplate keeps warnings for when the console has closed. It returns no project if the user quits.
func (a *app) chooseTemplate(ctx context.Context, w *auto.Workspace, offered []*template.Template, o auto.NewProjectOptions) (*auto.Project, error) {
	var heard []event.Event
	catalogue := &tui.Catalogue{Templates: offered, Options: o}
	catalogue.Options.Events = func(e event.Event) { heard = append(heard, e) }
	err := a.showConsole(ctx, w, tui.Options{Catalogue: catalogue})
	for _, e := range heard {
		o.Events(e)
	}
	return catalogue.Made, err
}
