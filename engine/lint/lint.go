// Package lint finds mistakes in a program and its config, from a run against stand-in values.
package lint

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/mock"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Rule is a kind of finding.
type Rule string

// The rules.
const (
	UnknownProperty    Rule = "unknown-property"
	DeprecatedProperty Rule = "deprecated-property"
	OutputToString     Rule = "output-to-string"
	ResourceInApply    Rule = "resource-in-apply"
	MissingConfig      Rule = "missing-config"
	InvalidConfig      Rule = "invalid-config"
	UnusedConfig       Rule = "unused-config"
	PlainCredential    Rule = "plain-credential"
	ProgramError       Rule = "program-error"
	// NotChecked is a note of what lint could not follow. It is no mistake.
	NotChecked Rule = "not-checked"
)

// Rules lists the rules.
func Rules() []Rule {
	return []Rule{
		UnknownProperty, DeprecatedProperty, OutputToString, ResourceInApply, MissingConfig, InvalidConfig, UnusedConfig,
		PlainCredential, ProgramError, NotChecked,
	}
}

// Finding is one mistake. Its message holds no config value that is, or looks like, a secret.
type Finding struct {
	Rule Rule `json:"rule"`
	resource.Position
	Message string `json:"message"`
}

// Trace gathers what one run of a program shows. Its methods are for the goroutine that runs the program.
type Trace struct {
	// Monitor is what the program is to run against.
	Monitor *mock.Monitor

	project  *project.Project
	stack    Stack
	findings []Finding
	// used has the full keys that were read, and the bare names that the program's text passes to a getter.
	used map[string]bool
	// secret has the names that the program reads with a getter for secrets.
	secret map[string]bool
	// misled says that the program has been given a stand-in, which may be the cause of any error from then on.
	misled atomic.Bool
	// cut says that the program may read config that is not in used.
	cut bool
}

// Stack is what a program is checked with.
type Stack struct {
	Organization, Name string
	File               *project.StackFile
	// Config is the file's config laid over that of its environments, with secrets sealed.
	Config map[string]resource.Value
	// Unread says why Config may lack keys that the stack's environments would give it. It is empty if none can.
	Unread string
}

// NewTrace prepares a run on a stack's config. Secrets stay sealed: the program gets a stand-in for each.
func NewTrace(p *project.Project, s Stack) *Trace {
	t := &Trace{project: p, stack: s, used: map[string]bool{}, secret: map[string]bool{}}
	config := map[string]resource.Value{}
	for key, d := range p.Declarations {
		if !d.Default.IsNull() {
			config[key] = d.Default.SecretIf(d.Secret)
		}
	}
	for key, v := range s.Config {
		config[key] = unsealed(v)
	}
	if s.Unread != "" {
		t.misled.Store(true)
		t.add(NotChecked, t.environmentPlace(), "missing config is not looked for, since %s", s.Unread)
	}
	t.Monitor = &mock.Monitor{
		Run: engine.Info{
			Organization: s.Organization, Project: p.Name, Stack: s.Name, Root: resource.RootURN(s.Name, p.Name),
			Preview: true, Config: config,
		},
		Registered: func(goal engine.Goal, result engine.Result, done func(engine.Result)) {
			t.misled.Store(true)
			if goal.Type == resource.StackReferenceType {
				result.Outputs = resource.Unknown()
			}
			done(result)
		},
		Invoked: func(_ engine.Call, result resource.Value, done func(resource.Value, error)) {
			t.misled.Store(true)
			done(result, nil)
		},
	}
	return t
}

// unsealed puts "1" for each secret, which passes for text, a number and JSON.
func unsealed(v resource.Value) resource.Value {
	if v.Kind() == resource.KindSealed {
		return resource.String("1").AsSecret()
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return unsealed(child) })
}

// Run runs a program that cannot say which config it reads, and stops at its first error.
func (t *Trace) Run(ctx context.Context, program engine.Program) error {
	t.cut = true
	err := program.Run(ctx, t.Monitor)
	if fault, ok := errors.AsType[*event.ProgramError](err); ok {
		t.Fault(fault)
		return nil
	}
	return err
}

// Read notes that the program read a full config key.
func (t *Trace) Read(key string) { t.used[key] = true }

// Mention notes a name that the program's text passes to a config getter, whether or not that code ran.
func (t *Trace) Mention(name string, asSecret bool) {
	t.used[name], t.secret[name] = true, t.secret[name] || asSecret
}

// Notice adds a finding of the runtime's. After one about config, the program runs on with a stand-in.
func (t *Trace) Notice(rule Rule, at resource.Position, message string) {
	t.add(rule, at, "%s", message)
	if rule == MissingConfig || rule == InvalidConfig {
		t.misled.Store(true)
	}
}

// Fault adds an error that the program threw.
func (t *Trace) Fault(fault *event.ProgramError) {
	t.cut = true
	if t.misled.Load() {
		t.add(NotChecked, fault.Source, "the code after this did not run, "+
			"perhaps because of lint's stand-in values: %s", fault.Message)
	} else {
		t.add(ProgramError, fault.Source, "%s", fault.Message)
	}
}

func (t *Trace) add(rule Rule, at resource.Position, format string, args ...any) {
	if rule == MissingConfig && t.stack.Unread != "" {
		return
	}
	t.findings = append(t.findings, Finding{rule, at, fmt.Sprintf(format, args...)})
}

// Findings checks what the program declared and the stack's config, and returns everything found, by place. Lookup
// describes a type or a function, and returns nil for one that has no schema.
func (t *Trace) Findings(lookup func(token string) *names.Entry) []Finding {
	record := t.Monitor.Record()
	for _, urn := range slices.Sorted(maps.Keys(record.Goals)) {
		goal := record.Goals[urn]
		// What Cairn's own components declare has their place in the source, and is not the user's to mend.
		if insideSDK(urn) && goal.Source == record.Goals[goal.Parent].Source {
			continue
		}
		if goal.InApply {
			t.add(ResourceInApply, goal.Source, "%s is declared inside apply, so a preview may not show it; "+
				"pass the Output as an input instead", goal.Type.Short())
		}
		if goal.Custom && goal.ReadID.IsNull() {
			t.checkInputs(lookup(string(goal.Type)), goal.Inputs, goal.Source)
		}
	}
	for _, call := range record.Calls {
		t.checkInputs(lookup(call.Token), call.Args, resource.Position{})
	}
	for _, goal := range record.Twice {
		t.add(ProgramError, goal.Source, "%s %q is declared twice; give each its own name",
			goal.Type.Short(), goal.Name)
	}
	credentials := t.checkConfig()
	for i := range t.findings {
		t.findings[i].Message = credentials.Scrub(t.findings[i].Message)
	}
	slices.SortFunc(t.findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Rule, b.Rule),
			cmp.Compare(a.Message, b.Message),
		)
	})
	once := slices.CompactFunc(t.findings, func(a, b Finding) bool { a.Column = b.Column; return a == b })
	return slices.DeleteFunc(once, t.ignored)
}

// insideSDK reports whether a resource is one of the SDK's components, or lies below one.
func insideSDK(urn resource.URN) bool {
	return slices.ContainsFunc(strings.Split(urn.QualifiedType(), "$"), func(kind string) bool {
		return names.ComponentProvider(resource.Type(kind).Package()) != ""
	})
}

// ignored reports whether a finding's line, or a comment on the line above, says "cairn-ignore" and its rule.
func (t *Trace) ignored(f Finding) bool {
	text, _ := os.ReadFile(filepath.Join(t.project.Dir(), filepath.FromSlash(f.File))) // without a file there is no comment
	lines := strings.Split(string(text), "\n")
	for n := max(f.Line-1, 1); n <= min(f.Line, len(lines)); n++ {
		code, rules, found := strings.Cut(lines[n-1], "cairn-ignore")
		if found && strings.Contains(rules, string(f.Rule)) && (n == f.Line || strings.Trim(code, " \t/*#") == "") {
			return true
		}
	}
	return false
}

func (t *Trace) checkInputs(entry *names.Entry, inputs resource.Value, at resource.Position) {
	if entry != nil && entry.Fields != nil {
		t.checkObject(entry.Fields, resource.Type(entry.Token).Short(), inputs, at)
	}
}

func (t *Trace) checkObject(object *names.Object, owner string, v resource.Value, at resource.Position) {
	for name, value := range v.Fields() {
		f, err := object.Input(owner, name)
		if err != nil {
			t.add(UnknownProperty, at, "%v", err)
			continue
		}
		if f.Is(names.Deprecated) {
			t.add(DeprecatedProperty, at, "the input %q of %s is deprecated", name, owner)
		}
		t.checkValue(f.Type, owner+"."+name, value, at)
	}
}

// checkValue takes a block as a list or as one object, as providers do.
func (t *Trace) checkValue(kind names.Type, owner string, v resource.Value, at resource.Position) {
	switch {
	case kind.Inner() == nil:
	case v.Kind() == resource.KindList:
		for _, item := range v.Items() {
			t.checkValue(kind, owner, item, at)
		}
	case kind.Shape == names.ShapeMap:
		for _, field := range v.Fields() {
			t.checkValue(*kind.Elem, owner, field, at)
		}
	case kind.Shape == names.ShapeList:
		t.checkValue(*kind.Elem, owner, v, at)
	default:
		t.checkObject(kind.Object, owner, v, at)
	}
}
