package operation

import (
	"context"
	"maps"
	"slices"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto/internal/guardrails"
	"github.com/cairn/cairn/engine/auto/internal/rollback"
	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/engine/auto/internal/stackname"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/state/resource"
)

// Inputs is what a run is made from, besides state. A plan keeps its own, so that what was reviewed is what runs.
type Inputs struct {
	// program is nil for a destroy, and for a program written in Go.
	program language.Program
	config  map[string]resource.Value
	// configDigest is that of the config as it is stored.
	configDigest string
	// naming is nil if the config has no rules for automatic names, or the run makes no object.
	naming *naming.Rules
	// guardrails is nil until the first run needs it.
	guardrails *guardrails.Set
	// environ is what the program and providers get.
	environ []string
	// variables is a list of two maps: the variables that environments set, and their files.
	variables resource.Value
	// variableNames lists the keys of the first.
	variableNames []string
	// fromHistory says that the program and config are those of an earlier version.
	fromHistory bool
}

// HasProgram is false for a destroy, and for a program written in Go.
func (in *Inputs) HasProgram() bool { return in.program != nil }

// Files lists the program's own files, relative to its project and with slashes.
func (in *Inputs) Files() []string {
	if in.program == nil {
		return nil
	}
	return in.program.Files()
}

// hasVariables reports whether the stack's environments set a variable or a file.
func (in *Inputs) hasVariables() bool {
	for _, group := range in.variables.Items() {
		if group.Len() > 0 {
			return true
		}
	}
	return false
}

func (in *Inputs) programDigest() string {
	if in.program == nil {
		return ""
	}
	return in.program.Digest()
}

// loadGuardrails reads the packs and prices, unless an earlier run with these inputs has.
func (in *Inputs) loadGuardrails(source guardrails.Source, withPacks bool) (err error) {
	if in.guardrails == nil {
		in.guardrails, err = source.Read(withPacks)
	}
	return err
}

// Loader reads the inputs of one stack's runs.
type Loader struct {
	// Assembler serves the previews with which a program is fitted to its stack.
	Assembler *Assembler
	Config    *stackconfig.Config
	// Build reads the stack's program, and ProgramWarnings says what is doubtful in it. Neither is called for a program
	// written in Go.
	Build           func(context.Context) (language.Program, error)
	ProgramWarnings func() []string
	// Env is the variables of a stack with no environments. EnvWith lays those of its environments over them.
	Env     []string
	EnvWith func(*environment.Opened) ([]string, error)
}

// load reads the config and, for a run that needs it, builds the program.
func (l Loader) load(ctx context.Context, withProgram bool, events event.Sink) (*Inputs, error) {
	builds := withProgram && l.Assembler.GoProgram == nil
	warnings := l.Config.RunWarnings()
	if builds {
		warnings = append(warnings, l.ProgramWarnings()...)
	}
	for _, warning := range warnings {
		sinks.Warn(events, warning)
	}
	in := &Inputs{configDigest: l.Config.Digest()}
	var err error
	if builds {
		in.program, err = l.Build(ctx)
		if err != nil {
			return nil, err
		}
	}
	in.config, err = l.Config.ForProgram()
	if err != nil {
		return nil, err
	}
	if withProgram {
		in.naming, err = l.namingRules(in.config, events)
		if err != nil {
			return nil, err
		}
	}
	if err := l.addVariables(in); err != nil {
		return nil, err
	}
	if builds {
		in.program, err = l.fitToStack(ctx, *in, events)
	}
	return in, err
}

// loadForReading returns the inputs of an operation that runs no program, and that a missing or mistyped config value
// must not stop.
func (l Loader) loadForReading() (*Inputs, error) {
	config, err := l.Config.Opened()
	if err != nil {
		return nil, err
	}
	in := &Inputs{config: config}
	return in, l.addVariables(in)
}

// loadFromHistory returns the program and config of an earlier version, with today's variables.
func (l Loader) loadFromHistory(ctx context.Context, target *rollback.Target, events event.Sink) (*Inputs, error) {
	bundle, err := l.Assembler.loadBundle(ctx, target.Deploy.Bundle)
	if err != nil {
		return nil, err
	}
	now, err := l.Assembler.Stored.Load(ctx)
	if err != nil {
		return nil, err
	}
	in := &Inputs{fromHistory: true}
	in.program, err = l.Assembler.Languages.Restore(bundle, target.State, now)
	if err != nil {
		return nil, err
	}
	if err := l.addVariables(in); err != nil {
		return nil, err
	}
	in.config, err = target.Config(l.Assembler.Key)
	if err != nil {
		return nil, err
	}
	in.naming, err = l.namingRules(in.config, events)
	return in, err
}

// addVariables gives a run the variables of the stack's environments.
func (l Loader) addVariables(in *Inputs) error {
	attached, err := l.Config.RevealEnvironments()
	if err != nil || attached == nil {
		in.environ = l.Env
		return err
	}
	variables := attached.Values.Field(environment.VariablesKey)
	in.variables = resource.List(variables, attached.Values.Field(environment.FilesKey))
	for name := range variables.Fields() {
		in.variableNames = append(in.variableNames, name)
	}
	in.environ, err = l.EnvWith(attached)
	return err
}

// namingRules reads the rules for automatic names in a stack's config, and warns of those that can have no effect.
func (l Loader) namingRules(config map[string]resource.Value, events event.Sink) (*naming.Rules, error) {
	ref := l.Assembler.Stored.Ref()
	rules, err := naming.Load(naming.Stack{
		Organization: stackname.Organization, Project: ref.Project, Name: ref.Name, Config: config,
		Packages: slices.Collect(maps.Keys(l.Assembler.Project.Providers)),
	})
	if rules != nil {
		for _, warning := range rules.Warnings {
			sinks.Warn(events, warning)
		}
	}
	return rules, err
}

// fitToStack lets a program adapt to what earlier releases left in its stack.
func (l Loader) fitToStack(ctx context.Context, in Inputs, events event.Sink) (language.Program, error) {
	a := l.Assembler
	openTrials := func() (language.TrialPreview, error) {
		sealed, err := a.Stored.Load(ctx)
		if err != nil {
			return nil, err
		}
		snapshot, err := a.Key.OpenSnapshot(sealed)
		if err != nil {
			return nil, err
		}
		return func(program language.Program) (*plan.Plan, error) {
			trial := in
			trial.program = program
			op := a.assemble(assembly{snapshot: snapshot, inputs: &trial, withProgram: true, previewing: true})
			return engine.Preview(ctx, op.Stack, op.Program, engine.Options{})
		}, nil
	}
	fitted, err := in.program.FitTo(ctx, language.Deployed{
		Name: a.Stored.Ref().String(), Stored: a.Stored, OpenTrials: openTrials,
		Warn: func(message string) { sinks.Warn(events, message) },
	})
	return fitted, a.Key.Explain(err)
}
