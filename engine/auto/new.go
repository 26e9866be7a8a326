package auto

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/catalogue"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/template"
	"github.com/cairn/cairn/providers/names"
)

// Templates lists the templates of the workspace file's `templates:`, then those of CAIRN_TEMPLATES, then the
// built-in ones. A catalogue that cannot be read makes the error, which comes beside the rest.
func (w *Workspace) Templates(ctx context.Context) ([]*template.Template, error) {
	return w.catalogue().All(ctx)
}

// FindTemplates returns the template with a name, or with a name that starts so, or else those in a folder or a git
// repository. Where several come back, the user must choose.
func (w *Workspace) FindTemplates(ctx context.Context, source string) ([]*template.Template, error) {
	return w.catalogue().Find(ctx, source)
}

func (w *Workspace) catalogue() catalogue.Catalogue {
	return catalogue.Catalogue{Root: w.root, Dir: w.options.Dir, Extra: w.env.Get("CAIRN_TEMPLATES"), Env: w.env}
}

// NewProjectOptions describes a project to start.
type NewProjectOptions struct {
	// Template comes from Templates or FindTemplates.
	Template *template.Template
	// Dir is relative to Options.Dir, and is made if need be.
	Dir string
	// Name defaults to the folder's, Description to the template's, and Stack to "dev".
	Name, Description, Stack string
	// Config overrides the defaults of the template's settings. An empty value leaves its key unset.
	Config []ConfigValue
	// SecretsProvider is as in CreateOptions.
	SecretsProvider string
	// Force replaces files that are there.
	Force bool
	// GenerateOnly makes no stack, and so sets no config.
	GenerateOnly bool
	// Events gets warnings, such as config that is still missing.
	Events event.Sink
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// NewProjectDefaults fills in what NewProject would, so that a front end can offer it.
func (w *Workspace) NewProjectDefaults(o NewProjectOptions) NewProjectOptions {
	if !filepath.IsAbs(o.Dir) {
		o.Dir = filepath.Join(w.options.Dir, o.Dir)
	}
	if o.Name == "" {
		o.Name = cmp.Or(strings.Trim(notInName.ReplaceAllString(filepath.Base(o.Dir), "-"), ".-"), "project")
		if o.namedAsProvider() {
			o.Name += "-infra"
		}
	}
	o.Stack = cmp.Or(o.Stack, "dev")
	if o.Template != nil {
		o.Description = cmp.Or(o.Description, o.Template.Description)
	}
	return o
}

// namedAsProvider reports whether the project's own config would share a namespace with the settings of a provider
// that the template configures, which refuses keys that it does not know.
func (o NewProjectOptions) namedAsProvider() bool {
	if o.Template == nil || names.ByName(o.Name) == nil {
		return false
	}
	isProviders := func(s template.Setting) bool { return strings.HasPrefix(s.Key, o.Name+":") }
	return slices.ContainsFunc(o.Template.Settings, isProviders)
}

// NewProject writes a project from a template, with editor types, a selected stack and its config. If it fails, it
// leaves nothing behind.
func (w *Workspace) NewProject(ctx context.Context, o NewProjectOptions) (*Project, error) {
	if o.Template == nil {
		return nil, errors.New("a new project needs a template")
	}
	o = w.NewProjectDefaults(o)
	err := errors.Join(w.writable(), project.CheckName("project", o.Name), project.CheckName("stack", o.Stack))
	if err != nil {
		return nil, err
	}
	if o.namedAsProvider() {
		return nil, fmt.Errorf("the config of a project named %s would be taken for settings of the %[1]s provider; "+
			"choose another name", o.Name)
	}
	if taken := o.Template.Conflicts(o.Dir); len(taken) > 0 && !o.Force {
		return nil, fmt.Errorf("%s already has %s; choose another folder, or pass --force to replace what is there",
			o.Dir, strings.Join(taken, ", "))
	}
	undo, err := o.Template.Write(o.Dir, o.Name, o.Description)
	if err != nil {
		return nil, err
	}
	path, _ := project.Find(o.Dir) // it has just been written
	p := w.load(path)
	err = p.Err
	if err == nil && !o.GenerateOnly {
		err = p.firstStack(ctx, o)
	}
	if err != nil {
		undo()
		return nil, err
	}
	if p.runtime().Info().NeedsTypes {
		if _, _, err := p.WriteTypes(ctx, nil, o.Events); err != nil {
			sinks.Warn(o.Events, fmt.Sprintf("editor types were not written: %v; `cairn types` tries again", err))
		}
	}
	return p, nil
}

func (p *Project) firstStack(ctx context.Context, o NewProjectOptions) error {
	existing, err := p.Stacks(ctx)
	if err != nil {
		return err
	}
	// A backend is shared between folders, and a second program under one name would delete the first one's resources.
	if len(existing) > 0 {
		return fmt.Errorf("the backend already has a project named %s, with the stack %s; choose another name",
			p.Name, existing[0].Name)
	}
	_, statErr := os.Stat(p.file.StackPath(o.Stack))
	hadFile := statErr == nil
	s, err := p.CreateStack(ctx, o.Stack, CreateOptions{SecretsProvider: o.SecretsProvider})
	if err != nil {
		return err
	}
	if values := p.firstConfig(o); len(values) > 0 {
		if err := s.SetConfig(ctx, values...); err != nil {
			undo := RemoveOptions{PreserveConfig: hadFile, Confirm: s.Name}
			return errors.Join(err, s.Remove(context.WithoutCancel(ctx), undo))
		}
	}
	entries, _ := s.Config(ctx, false) // only for a reminder
	for _, e := range entries {
		if e.Value.IsNull() {
			key := strings.TrimPrefix(e.Key, p.Name+":")
			sinks.Warn(o.Events, fmt.Sprintf("%s is required; set it with `cairn config set %[1]s VALUE`", key))
		}
	}
	return nil
}

// firstConfig lays the given values over the template's defaults. What the template calls secret is sealed, however
// it was given.
func (p *Project) firstConfig(o NewProjectOptions) []ConfigValue {
	values := slices.Clone(o.Config)
	for _, setting := range o.Template.Settings {
		wanted, _ := p.file.FullKey(setting.Key) // SetConfig reports a bad key
		given := false
		for i, v := range values {
			if full, _, _ := p.file.ParseKey(v.Key, v.Path); full == wanted {
				given = true
				values[i].Secret = v.Secret || setting.Secret
			}
		}
		if !given {
			values = append(values, ConfigValue{Key: setting.Key, Value: setting.Default, Secret: setting.Secret})
		}
	}
	return slices.DeleteFunc(values, func(v ConfigValue) bool { return v.Value == "" && v.Data.IsNull() })
}
