// Package catalogue finds the templates that a new project can start from.
package catalogue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/template"
)

// Catalogue says where templates are listed.
type Catalogue struct {
	// Root is the workspace's top folder. The relative paths in its file start there, and all others at Dir.
	Root, Dir string
	// Extra is more folders and git repositories, with commas between them.
	Extra string
	// Env is the variables that git gets.
	Env []string
}

// All lists the templates of the workspace file, then those of Extra, then the built-in ones. A source that cannot be
// read makes the error, which comes beside the rest.
func (c Catalogue) All(ctx context.Context) ([]*template.Template, error) {
	listed, err := project.Catalogues(c.Root)
	errs := []error{err}
	var all []*template.Template
	load := func(source, base string) {
		found, err := template.Load(ctx, source, base, c.Env)
		all = append(all, found...)
		errs = append(errs, err)
	}
	for _, source := range listed {
		load(source, c.Root)
	}
	for item := range strings.SplitSeq(c.Extra, ",") {
		if source := strings.TrimSpace(item); source != "" {
			load(source, c.Dir)
		}
	}
	return append(all, template.BuiltIn()...), errors.Join(errs...)
}

// Find returns the template with a name, or those whose names start with it and a dash, or else those in a folder or a
// git repository.
func (c Catalogue) Find(ctx context.Context, wanted string) ([]*template.Template, error) {
	if template.IsURL(wanted) || strings.ContainsAny(wanted, `/\`) || strings.HasPrefix(wanted, ".") {
		return template.Load(ctx, wanted, c.Dir, c.Env)
	}
	all, listErr := c.All(ctx)
	var known []string
	var byPrefix []*template.Template
	for _, t := range all {
		if strings.EqualFold(t.Name, wanted) {
			return []*template.Template{t}, listErr
		}
		if strings.HasPrefix(strings.ToLower(t.Name), strings.ToLower(wanted)+"-") {
			byPrefix = append(byPrefix, t)
		}
		known = append(known, t.Name)
	}
	if len(byPrefix) > 0 {
		return byPrefix, listErr
	}
	if info, err := os.Stat(filepath.Join(c.Dir, wanted)); err == nil && info.IsDir() {
		return template.Load(ctx, wanted, c.Dir, c.Env)
	}
	hint := failure.DidYouMean(wanted, known)
	unknown := fmt.Errorf("there is no template named %q%s; `cairn new --list` lists them", wanted, hint)
	return nil, errors.Join(listErr, unknown)
}
