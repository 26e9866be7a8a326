package tui

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/engine/template"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// Catalogue opens the console on a choice of templates, and closes it once a project has been made.
type Catalogue struct {
	Templates []*template.Template
	// Options fills in the form.
	Options auto.NewProjectOptions
	// Made is set to the new project, if there is one, by the time Run returns.
	Made *auto.Project
}

// catalogue lists templates, and makes a project from one.
type catalogue struct {
	pane
	workspace *workspace
	rows      list.List[*template.Template]
	// asked is nil when the catalogue was opened from the home screen.
	asked     *Catalogue
	loaded    bool
	err       error
	nameWidth int
}

func newCatalogue(w *workspace, asked *Catalogue) *catalogue {
	c := &catalogue{workspace: w, asked: asked}
	c.pane = pane{ui: w.ui, keySection: "global", nav: &c.rows}
	return c
}

func (c *catalogue) enter() {
	if c.asked != nil {
		c.show(c.asked.Templates, nil)
	} else {
		job.Fetch(c.ui.jobs, c.workspace.Templates, c.show)
	}
}

func (c *catalogue) show(templates []*template.Template, err error) {
	c.loaded, c.err = true, err
	rows := make([]list.Row[*template.Template], len(templates))
	for i, t := range templates {
		rows[i] = list.Row[*template.Template]{
			ID:     t.Catalogue + "\x00" + t.Name,
			Search: searchText(t.Name, t.Title, t.Description),
			Item:   t,
		}
		c.nameWidth = max(c.nameWidth, plain(t.Name).Width())
	}
	c.rows.Set(rows)
}

func (c *catalogue) layout() layout {
	l := layout{title: strong("New project"), rows: rowsOf(&c.rows, c.row)}
	l.corner = muted(count(c.rows.Len(), "template"))
	if c.err != nil {
		l.banners = []styled.Line{tint(styled.Warning, "A catalogue is left out: "+firstLine(c.err.Error()))}
	}
	if t, ok := c.rows.Current(); ok {
		l.details = details{title: strong(t.Title), corner: muted(cmp.Or(t.Catalogue, "built in")), key: t}
		l.details.body = func(context.Context, int) []styled.Line { return describeTemplate(t) }
	} else if !c.loaded {
		l.notice = c.ui.notices.loading("Reading the catalogues")
	}
	return l
}

func (c *catalogue) row(r list.Shown[*template.Template], width int) styled.Line {
	t := r.Item
	return join(strong(t.Name).Fit(min(c.nameWidth, width/2)), space(2), muted(t.Title))
}

func describeTemplate(t *template.Template) []styled.Line {
	var asks, files []styled.Line
	for _, setting := range t.Settings {
		note := setting.Default
		if setting.Secret {
			note = "(secret)"
		}
		asks = append(asks, join(plain(setting.Key), muted("  "+note)))
		if setting.Description != "" {
			asks = append(asks, muted("  "+setting.Description))
		}
	}
	for _, name := range t.Files() {
		files = append(files, plain(name))
	}
	return slices.Concat(paragraph(styled.Plain, t.Description), section("Asks for", asks), section("Writes", files))
}

func (c *catalogue) commands() []command {
	t, ok := c.rows.Current()
	if !ok {
		return nil
	}
	use := do(keys.Open, "use this template", func() { c.fillIn(t) }).changing()
	use.headless = func() string { return commandLine("new", t.Name) }
	return []command{use}
}

// settingField returns the field that asks for one of a template's settings.
func settingField(setting template.Setting) *field {
	f := newField(setting.Key, "")
	if setting.Secret {
		return f.masked().suggesting("(" + cmp.Or(setting.Description, "a secret") + ")")
	}
	return f.suggesting(cmp.Or(setting.Default, "("+setting.Description+")"))
}

// fillIn asks for the project's place and the template's config, less what flags have given.
func (c *catalogue) fillIn(t *template.Template) {
	ui, w := c.ui, c.workspace
	var given auto.NewProjectOptions
	if c.asked != nil {
		given = c.asked.Options
	} else if len(w.listing.projects) > 0 {
		given.Dir = t.Name
	}
	folder := newField("Folder", given.Dir).suggesting("this one")
	name := newField("Name", given.Name).suggesting("the folder's")
	stack := newField("Stack", given.Stack).suggesting(w.NewProjectDefaults(given).Stack)
	p := &popup{title: "New project from " + t.Title, verb: "create", fields: []*field{folder, name}}
	p.body = []styled.Line{muted("An empty field takes the value that it shows. Nothing is deployed yet.")}
	settings := map[*field]template.Setting{}
	if !given.GenerateOnly {
		p.fields = append(p.fields, stack)
	}
	for _, setting := range t.Settings {
		isGiven := slices.ContainsFunc(given.Config, func(v auto.ConfigValue) bool { return v.Key == setting.Key })
		if !given.GenerateOnly && !isGiven {
			f := settingField(setting)
			p.fields = append(p.fields, f)
			settings[f] = setting
		}
	}
	var made *auto.Project
	ui.dialogs.form(p, nil, func() (func(context.Context) error, error) {
		o := given
		o.Template, o.Config = t, slices.Clone(given.Config)
		o.Dir, o.Name, o.Stack = folder.trimmed(), name.trimmed(), stack.trimmed()
		for _, f := range p.fields {
			if setting, ok := settings[f]; ok && f.trimmed() != "" {
				o.Config = append(o.Config, auto.ConfigValue{Key: setting.Key, Value: f.value()})
			}
		}
		if strings.HasPrefix(o.Dir, "~") {
			return nil, errors.New("write the folder without ~")
		}
		return func(ctx context.Context) (err error) {
			made, err = w.NewProject(ctx, o)
			if c.asked != nil {
				c.asked.Made = made
			}
			return err
		}, nil
	}, func() {
		if c.asked != nil {
			ui.exit.request()
		} else {
			ui.screens.pop()
			w.listProjects(nil)
			ui.toast.say(styled.Success, "✓ Made the project "+made.Name+" in "+w.shorten(made.Dir)+".")
		}
	})
}
