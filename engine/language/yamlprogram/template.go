package yamlprogram

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

type expr = expression.Expr

// builtIn is the variable that describes the run.
const builtIn = "pulumi"

type section string

const (
	configSection   section = "config value"
	variableSection section = "variable"
	resourceSection section = "resource"
)

// declaration is one named entry of config, variables or resources. The three share one set of names.
type declaration struct {
	*expr
	section section
}

func (d *declaration) isComponent() bool {
	return names.ComponentProvider(resource.Type(d.Field("type").Value.Text()).Package()) != ""
}

// template is a program whose shape has been checked.
type template struct {
	declarations []*declaration
	byName       map[string]*declaration
	outputs      *expr
	// defaults maps a package to its provider that says `defaultProvider: true`.
	defaults map[string]*declaration
}

func parseTemplate(root *yaml.Node) (*template, error) {
	t := &template{byName: map[string]*declaration{}, defaults: map[string]*declaration{}}
	sections := map[string]section{
		"config": configSection, "configuration": configSection, "variables": variableSection, "resources": resourceSection,
	}
	known := append(slices.Sorted(maps.Keys(sections)), "outputs")
	for key, value := range project.Entries(root) {
		at := &expr{Line: key.Line, Column: key.Column}
		name, isSection := expression.Spelling(key.Value, known)
		if !isSection {
			if err := checkUnknownSection(at, key.Value, known); err != nil {
				return nil, err
			}
			continue
		}
		if name == "config" && value.Tag == "!!str" {
			continue // the folder of the stack files, in an old project file
		}
		e, err := expression.Parse(value)
		if err != nil {
			return nil, err
		}
		items, err := e.Fields(name)
		if err != nil {
			return nil, err
		}
		if name == "outputs" {
			t.outputs = e
			continue
		}
		for _, item := range items {
			if name == "config" && item.Key == naming.Key {
				continue // the ${name} in its pattern is not one of the program's references
			}
			if err := t.declare(&declaration{item, sections[name]}); err != nil {
				return nil, err
			}
		}
	}
	return t, t.walk(checkCall)
}

// checkUnknownSection fails on a section that would be ignored: a misspelt `resources` would delete everything.
func checkUnknownSection(at *expr, key string, known []string) error {
	if strings.EqualFold(key, "components") {
		return at.Errorf("YAML component packages are not supported; declare the resources under `resources`")
	}
	if !project.IsProjectKey(key) && len(spelling.Nearest(key, known)) > 0 {
		return at.Errorf("%w", expression.Unknown("a YAML program", "section", key, known))
	}
	return nil
}

func (t *template) declare(d *declaration) error {
	if d.Key == builtIn {
		return d.Errorf("%q is the built-in variable; choose another name", builtIn)
	}
	if first := t.byName[d.Key]; first != nil {
		return d.Errorf("%q is already a %s, on line %d; rename one of the two", d.Key, first.section, first.Line)
	}
	t.declarations, t.byName[d.Key] = append(t.declarations, d), d
	if d.section != resourceSection {
		return nil
	}
	if err := checkResource(d); err != nil {
		return err
	}
	if mark := d.Field("defaultProvider"); mark != nil && mark.Value.IsTrue() {
		kind := resource.Type(d.Field("type").Value.Text())
		if !kind.IsProvider() {
			return mark.Errorf("only a resource of type pulumi:providers:NAME can be a default provider")
		}
		if first := t.defaults[kind.Package()]; first != nil {
			return mark.Errorf("%s is already the default provider of %s", first.Key, kind.Package())
		}
		t.defaults[kind.Package()] = d
	}
	return nil
}

func checkResource(d *declaration) error {
	what := "resource " + d.Key
	if _, err := d.Fields(what, resourceKeys...); err != nil {
		return err
	}
	if kind := d.Field("type"); kind == nil || kind.Value.Kind() != resource.KindString {
		return d.Errorf("%s needs a type, such as `type: aws:s3:Bucket`", what)
	}
	if existing := cmp.Or(d.Field("get"), d.Field("options").Field("import")); existing != nil && d.isComponent() {
		return existing.Errorf("%s is a component, which has no object of its own to read or import", what)
	}
	if get := d.Field("get"); get != nil {
		if _, err := get.Fields("get", "id", "state"); err != nil {
			return err
		}
		if get.Field("id").IsBlank() || !d.Field("properties").IsBlank() {
			return get.Errorf("get takes an id, and a resource that has it takes no properties")
		}
	}
	_, err := d.Field("options").Fields("options", optionNames...)
	return err
}

// walk visits every expression in the program.
func (t *template) walk(visit func(*expr) error) error {
	for _, d := range t.declarations {
		if err := d.Walk(visit); err != nil {
			return err
		}
	}
	return t.outputs.Walk(visit)
}

// defaultFor returns the provider that the program has made the default for a token's package, or nil.
func (t *template) defaultFor(token string) *declaration {
	if kind := resource.Type(token); !kind.IsProvider() {
		return t.defaults[cmp.Or(names.ComponentProvider(kind.Package()), kind.Package())]
	}
	return nil
}

// needs lists the declarations that must have a value before e, the whole or a part of one, can be evaluated.
func (t *template) needs(e *expr) []*declaration {
	var found []*declaration
	_ = e.Walk(func(e *expr) error {
		var d *declaration
		if call, ok := invocationOf(e); ok {
			d = t.defaultFor(call.token.Value.Text())
		} else if e.Kind == expression.Reference {
			d = t.byName[e.Path.Root()]
		}
		if d != nil {
			found = append(found, d)
		}
		return nil
	})
	return found
}

func (t *template) prerequisites(d *declaration) []*declaration {
	found := t.needs(d.expr)
	if d.section == resourceSection {
		if provider := t.defaultFor(d.Field("type").Value.Text()); provider != nil {
			found = append(found, provider)
		}
	}
	return found
}

// checkCycles names the first cycle of references.
func (t *template) checkCycles() error {
	done := map[*declaration]bool{}
	var trail []string
	var visit func(*declaration) error
	visit = func(d *declaration) error {
		finished, seen := done[d]
		if finished {
			return nil
		}
		if seen {
			cycle := append(trail[slices.Index(trail, d.Key):], d.Key)
			return d.Errorf("these refer to each other in a cycle: %s", strings.Join(cycle, " → "))
		}
		done[d], trail = false, append(trail, d.Key)
		for _, next := range t.prerequisites(d) {
			if err := visit(next); err != nil {
				return err
			}
		}
		done[d], trail = true, trail[:len(trail)-1]
		return nil
	}
	for _, d := range t.declarations {
		if err := visit(d); err != nil {
			return err
		}
	}
	return nil
}

// sources lists the references to resources that e is made from, directly or through variables.
func (t *template) sources(e *expr) []resource.Path {
	var found []resource.Path
	seen := map[*expr]bool{}
	var visit func(*expr) error
	visit = func(e *expr) error {
		d := t.byName[e.Path.Root()]
		switch {
		case e.Kind != expression.Reference || d == nil:
		case d.section == resourceSection:
			found = append(found, e.Path)
		default:
			if part, _ := d.part(e.Path[1:]); !seen[part] {
				seen[part] = true
				return part.Walk(visit)
			}
		}
		return nil
	}
	_ = e.Walk(visit)
	return found
}

// part follows a path into a variable for as long as that is a literal map or list, and says if it got to the end.
func (d *declaration) part(path resource.Path) (part *expr, whole bool) {
	part = d.expr
	for _, step := range path {
		child := part.Child(step)
		if child == nil || d.section != variableSection {
			return part, false
		}
		part = child
	}
	return part, d.section == variableSection
}
