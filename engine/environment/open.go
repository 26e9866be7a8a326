package environment

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// Open works out an environment's values. Without reveal it needs no key and calls no source, and each secret or
// outside value is a secret unknown. With it, secrets are opened, and stay marked; the audit log of each environment
// that holds one is written first.
func (s *Store) Open(ctx context.Context, ref Ref, reveal bool) (*Opened, error) {
	o := s.newOpening(ctx, reveal, ref.Name)
	top, err := o.open(ref)
	if err == nil && reveal {
		err = o.auditReveals()
	}
	if err != nil {
		return nil, err
	}
	return &Opened{Values: top.merged, top: top}, nil
}

// Attach is Open for the `environment:` of the stack file at path: a list of names, or a definition without secrets.
// It writes no audit log: the stack's own has its deploys, and what it shows.
func (s *Store) Attach(ctx context.Context, path string, attached *yaml.Node, reveal bool) (*Opened, error) {
	err := eachSecret(attached, func(argument *yaml.Node) error {
		return (&expr{Line: argument.Line}).Errorf("a stack file cannot seal an fn::secret; " +
			"use `cairn config set --secret`, or an environment")
	})
	if err != nil {
		return nil, placed(path, err)
	}
	o := s.newOpening(ctx, reveal, "")
	top, err := o.evaluate(path, "", attached, &record{})
	if err != nil {
		return nil, err
	}
	return &Opened{Values: top.merged, top: top}, nil
}

// opening is one pass over an environment and all that it imports, each of which is evaluated once.
type opening struct {
	ctx    context.Context
	store  *Store
	reveal bool
	root   string
	done   map[Ref]*layer
	// trail is the chain of imports under way.
	trail []string
	// known holds the secrets met so far, to keep them out of sources' errors.
	known resource.SecretTexts
}

func (s *Store) newOpening(ctx context.Context, reveal bool, root string) *opening {
	return &opening{ctx: ctx, store: s, reveal: reveal, root: root, done: map[Ref]*layer{}}
}

func (o *opening) open(ref Ref) (*layer, error) {
	if l := o.done[ref]; l != nil {
		return l, nil
	}
	if at := slices.Index(o.trail, ref.String()); at >= 0 {
		return nil, fmt.Errorf("these import each other in a cycle: %s → %s", strings.Join(o.trail[at:], " → "), ref)
	}
	r, revision, err := o.store.load(o.ctx, ref)
	if err != nil {
		return nil, err
	}
	root, _, err := project.ParseYAML(ref.String(), []byte(revision.Definition))
	if err == nil {
		o.done[ref], err = o.evaluate(ref.String(), ref.Name, root, r)
	}
	return o.done[ref], err
}

// layer is one environment in an opening, and the scope of its expressions.
type layer struct {
	*opening
	// label is what errors and origins call it.
	label, name string
	record      *record
	values      *expr
	// below lists the imports that are merged in, the weakest first, and base is their values together.
	below        []*layer
	base, merged resource.Value
	imported     map[string]*layer

	memo map[*expr]resource.Value
	// following is the chain of references under way.
	following []*expr
}

func (o *opening) evaluate(label, name string, root *yaml.Node, r *record) (*layer, error) {
	o.trail = append(o.trail, label)
	defer func() { o.trail = o.trail[:len(o.trail)-1] }()
	d, err := parseDefinition(root)
	if err != nil {
		return nil, placed(label, err)
	}
	l := &layer{
		opening: o, label: label, name: name, record: r, values: d.values, base: resource.Map(nil),
		imported: map[string]*layer{}, memo: map[*expr]resource.Value{},
	}
	for _, one := range d.imports {
		other, err := o.open(one.ref)
		if err != nil {
			return nil, placed(label, one.at.Errorf("%w", err))
		}
		l.imported[one.ref.Name] = other
		if one.merge {
			l.below, l.base = append(l.below, other), Merge(l.base, other.merged)
		}
	}
	own, err := l.value(l.values)
	if err != nil {
		return nil, placed(label, err)
	}
	l.merged = Merge(l.base, own)
	return l, placed(label, l.checkSections())
}

// Merge lays over on base. Maps merge key by key, and any other value replaces what was there.
func Merge(base, over resource.Value) resource.Value {
	if base.IsUnknown() && over.Kind() == resource.KindMap {
		return base
	}
	if base.Kind() != resource.KindMap || over.Kind() != resource.KindMap {
		return over
	}
	fields := maps.Collect(base.Fields())
	for key, field := range over.Fields() {
		fields[key] = Merge(fields[key], field)
	}
	return resource.Map(fields)
}

// value evaluates each part once, so that a source is called once however often it is referred to.
func (l *layer) value(e *expr) (v resource.Value, err error) {
	if v, done := l.memo[e]; done {
		return v, nil
	}
	if e.Kind != expression.Map && e.Kind != expression.List {
		v, err = expression.Evaluate(e, l)
	} else {
		settled := *e
		settled.Items = make([]*expr, len(e.Items))
		for i, item := range e.Items {
			settled.Items[i] = &expr{Key: item.Key}
			settled.Items[i].Value, err = l.value(item)
			if err != nil {
				return v, err
			}
		}
		v, err = expression.Evaluate(&settled, l)
	}
	if err == nil {
		l.memo[e] = v
	}
	return v, err
}

// descend follows a path through the maps and lists that the environment itself spells out.
func (l *layer) descend(path resource.Path) (e *expr, depth int) {
	for e = l.values; depth < len(path) && e.Child(path[depth]) != nil; depth++ {
		e = e.Child(path[depth])
	}
	return e, depth
}

// Resolve implements expression.Scope.
func (l *layer) Resolve(reference *expr) (resource.Value, error) {
	if at := slices.Index(l.following, reference); at >= 0 {
		var circle []string
		for _, e := range append(slices.Clone(l.following[at:]), reference) {
			circle = append(circle, e.Path.String())
		}
		return resource.Null(), fmt.Errorf("these refer to each other in a cycle: %s", strings.Join(circle, " → "))
	}
	l.following = append(l.following, reference)
	defer func() { l.following = l.following[:len(l.following)-1] }()
	path := reference.Path
	v, depth, err := l.start(path)
	for ; err == nil && depth < len(path); depth++ {
		v, err = expression.Step(v, path[:depth], path[depth])
	}
	return v, err
}

// start evaluates as little as it can to follow path. For `${a.b}` it evaluates b and not its siblings, which may refer
// back to it. It returns a value, and how many steps of path lead there.
func (l *layer) start(path resource.Path) (resource.Value, int, error) {
	if path.Root() == "context" {
		return resource.From(map[string]any{
			"currentEnvironment": map[string]string{"name": l.name}, "rootEnvironment": map[string]string{"name": l.root},
			"pulumi": map[string]any{"user": map[string]string{"login": l.store.User}},
		}), 1, nil
	}
	if other, depth, err := l.elsewhere(path); err != nil {
		return resource.Null(), 0, err
	} else if other != nil {
		return other.merged, depth, nil
	}
	e, depth := l.descend(path)
	below, _ := l.base.Get(path[:depth])
	if e.Kind != expression.Map || depth == len(path) {
		own, err := l.value(e)
		return Merge(below, own), depth, err
	}
	key, _ := path[depth].Key()
	if _, inherited := below.Lookup(key); inherited || below.IsUnknown() {
		return below, depth, nil
	}
	known := slices.Sorted(maps.Keys(maps.Collect(below.Fields())))
	if below.IsSecret() {
		known = nil
	}
	for _, item := range e.Items {
		known = append(known, item.Key)
	}
	owner := path[:depth].String()
	if depth == 0 {
		owner = "the environment"
	}
	return below, depth, expression.Unknown(owner, "key", key, known)
}

// elsewhere returns the environment that `imports.NAME` or `environments.GROUP.NAME` leads into, and nil for any
// other path.
func (l *layer) elsewhere(path resource.Path) (*layer, int, error) {
	switch path.Root() {
	case "imports":
		ref, _ := ParseRef(path[1:].Root())
		if l.imported[ref.Name] == nil {
			known := slices.Sorted(maps.Keys(l.imported))
			return nil, 0, expression.Unknown("the environment", "import", path[1:].Root(), known)
		}
		return l.imported[ref.Name], 2, nil
	case "environments":
		ref, err := ParseRef(path[1:].Root() + "/" + path[min(2, len(path)):].Root())
		if err != nil {
			return nil, 0, err
		}
		other, err := l.open(ref)
		return other, 3, err
	}
	return nil, 0, nil
}

// Operand implements expression.Scope.
func (*layer) Operand(v resource.Value) resource.Value { return v }

// sourceOf reads `fn::open::NAME: inputs` and `fn::open: {provider, inputs}`.
func sourceOf(e *expr) (name string, inputs *expr, ok bool) {
	if e.Kind != expression.Call {
		return "", nil, false
	}
	if provider := e.Items[0].Field("provider"); strings.EqualFold(e.Function, "open") && provider != nil {
		return provider.Value.Text(), e.Items[0].Field("inputs"), true
	}
	name, ok = strings.CutPrefix(strings.ToLower(e.Function), "open::")
	return name, e.Items[0], ok
}

// Call implements expression.Scope.
func (l *layer) Call(e *expr) (resource.Value, error) {
	hidden := resource.Unknown().AsSecret()
	if name, inputs, ok := sourceOf(e); ok {
		source := l.store.Sources[name]
		if source == nil {
			return hidden, expression.Unknown("Cairn", "source", name, slices.Sorted(maps.Keys(l.store.Sources)))
		}
		arguments, err := expression.Evaluate(inputs, l)
		if err != nil || !l.reveal {
			return hidden, err
		}
		v, err := source(l.ctx, arguments)
		if err != nil {
			return hidden, fmt.Errorf("%s: %s", name, l.known.Scrub(err.Error()))
		}
		return l.secret(v), nil
	}
	sealed := e.Items[0].Field(ciphertextKey)
	switch {
	case !strings.EqualFold(e.Function, "secret") || sealed == nil:
		known := append(expression.Functions(), "secret", "open")
		return hidden, expression.Unknown("an environment", "function", e.Function, known)
	case !l.reveal:
		return hidden, nil
	}
	key, err := l.store.openKey(l.ctx, l.name, l.record)
	if err != nil {
		return hidden, fmt.Errorf("cannot open the secret: %w", err)
	}
	text, err := key.Open(sealed.Value.Text())
	return l.secret(resource.String(string(text))), err
}

// secret marks v as a whole, unless its source has said which parts are secret.
func (l *layer) secret(v resource.Value) resource.Value {
	v = v.SecretIf(!v.HasSecret())
	l.known.Add(v)
	return v
}

// checkSections refuses what could not be handed to a stack or a process.
func (l *layer) checkSections() error {
	for _, section := range []string{ConfigKey, VariablesKey, FilesKey} {
		v := l.merged.Field(section)
		if !v.IsNull() && !v.IsUnknown() && v.Kind() != resource.KindMap {
			at, _ := l.descend(resource.Keys(section))
			return at.Errorf("%s must be a map, with an indented `key: value` on each line", section)
		}
		if section == ConfigKey {
			continue
		}
		for name, field := range v.Fields() {
			switch at, _ := l.descend(resource.Keys(section, name)); {
			case !variableName.MatchString(name):
				return at.Errorf("%q is not a variable's name: use letters, digits and '_'", name)
			case field.Kind() == resource.KindList || field.Kind() == resource.KindMap:
				return at.Errorf("%s is a %s, not text; turn it into text with fn::toJSON or fn::join",
					name, field.Kind())
			}
		}
	}
	return nil
}
