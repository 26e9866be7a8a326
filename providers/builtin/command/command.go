// Package command is the built-in provider behind @pulumi/command: local.Command, local.run and remote.Command.
package command

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

type provider struct {
	dir string
	env []string
	// secrets are masked in what a failed command printed.
	secrets *resource.SecretTexts
	// running ends when the provider is stopped or closed, and takes every command with it.
	running context.Context
	stop    context.CancelFunc
}

// New returns the provider for a project. Commands start in its folder, with env as their environment. Secrets
// are those that the run knows, and may be nil.
func New(dir string, env []string, secrets *resource.SecretTexts) providers.Provider {
	p := &provider{dir: dir, env: env, secrets: cmp.Or(secrets, &resource.SecretTexts{})}
	p.running, p.stop = context.WithCancel(context.Background())
	return p
}

func check(token string, kind names.Kind, inputs resource.Value) error {
	entry, err := names.ByName(names.CommandPackage).Entry(token)
	if err != nil {
		return err
	}
	if entry.Kind != kind {
		return fmt.Errorf("%s is not a %s", resource.Type(token).Short(), kind)
	}
	if logging := inputs.Field("logging"); logging.Kind() == resource.KindString {
		switch logging.Text() {
		case "stdout", "stderr", "stdoutAndStderr", "none":
		default:
			return errors.New(`logging must be "stdout", "stderr", "stdoutAndStderr" or "none"`)
		}
	}
	_, assets := compile(inputs.Field("assetPaths"))
	_, archive := compile(inputs.Field("archivePaths"))
	if err := errors.Join(entry.CheckInputs(inputs), assets, archive); err != nil {
		return err
	}
	return checkConnection(entry.Fields, connectionKey, inputs.Field(connectionKey))
}

// script returns the command that a create or an update runs, which may be null.
func script(inputs resource.Value, prior *resource.Object) resource.Value {
	if update := inputs.Field("update"); prior != nil && !update.IsNull() {
		return update
	}
	return inputs.Field("create")
}

// withResults returns inputs beside the outputs that running a command gives, as from holds them.
func withResults(inputs, from resource.Value) resource.Value {
	for _, name := range []string{"stdout", "stderr", "assets", "archive"} {
		if result := from.Field(name); !result.IsNull() {
			inputs = inputs.With(name, result)
		}
	}
	return inputs
}

func (p *provider) Plan(ctx context.Context, req providers.PlanRequest) (*providers.Proposal, error) {
	if err := check(string(req.URN.Type()), names.KindResource, req.Inputs); err != nil {
		return nil, err
	}
	inputs, prior := withSecretLogin(req.Inputs, connectionKey), req.Prior
	watched, before := &triggers{ctx: ctx, dir: p.dir}, resource.Null()
	if prior != nil {
		before = prior.Inputs
	}
	if declared := inputs.Field(triggersKey); !declared.IsEmpty() {
		inputs = inputs.With(triggersKey, watched.withHashes(declared, before.Field(triggersKey)))
	}
	if watched.err != nil {
		return nil, watched.err
	}
	pending := resource.Unknown().SecretIf(givenSecret(inputs))
	results := resource.Null().With("stdout", pending).With("stderr", pending)
	for input, output := range map[string]string{"assetPaths": "assets", "archivePaths": "archive"} {
		if !inputs.Field(input).IsNull() {
			results = results.With(output, resource.Unknown())
		}
	}
	// Cairn cannot know what a delete command removes, so it must not run after its successor's create.
	proposal := &providers.Proposal{
		Inputs: inputs, Changed: true, Distinct: inputs.Field("delete").IsNull(), Sensitive: inputs.HasSecret(),
	}
	proposal.Warnings = slices.Compact(watched.warnings)
	if prior == nil {
		proposal.After = withResults(inputs, results).With("id", resource.Unknown())
		return proposal, nil
	}

	now, before := given(inputs), given(before)
	triggered := now.Field(triggersKey).HasUnknown() || !watched.same(now.Field(triggersKey), before.Field(triggersKey))
	proposal.Changed = triggered || now.HasUnknown() || !now.Without(triggersKey).Equal(before.Without(triggersKey))
	if !proposal.Changed || script(inputs, prior).IsNull() {
		results = prior.Outputs
	}
	outputs := withResults(inputs, results)
	proposal.Before, proposal.After = prior.Outputs.With("id", prior.ID), outputs.With("id", prior.ID)
	if triggered {
		proposal.Replace = []resource.Path{resource.Keys(triggersKey)}
	}
	if !proposal.Changed {
		proposal.Unchanged = &resource.Object{ID: prior.ID, Inputs: inputs, Outputs: outputs}
	}
	return proposal, nil
}

// given returns the inputs that are set.
func given(inputs resource.Value) resource.Value {
	kept := map[string]resource.Value{}
	for name, value := range inputs.Fields() {
		if !value.IsEmpty() {
			kept[name] = value
		}
	}
	return resource.Map(kept)
}

func (p *provider) Apply(ctx context.Context, req providers.ApplyRequest) (*resource.Object, error) {
	inputs := req.Proposal.Inputs
	random := make([]byte, 4)
	_, _ = rand.Read(random) // never fails
	id := resource.String(fmt.Sprintf("%s%x", req.URN.Name(), random))
	results := resource.From(map[string]string{"stdout": "", "stderr": ""})
	if req.Prior != nil {
		id, results = req.Prior.ID, req.Prior.Outputs
	}
	var err error
	if command := script(inputs, req.Prior); !command.IsNull() {
		if results, err = p.run(ctx, job{command, inputs, results, req.Timeout}); err != nil {
			return nil, err
		}
		// The command has run, so its object is recorded even if its files cannot be read.
		results, err = p.collect(ctx, inputs, results)
	}
	return &resource.Object{ID: id, Inputs: inputs, Outputs: withResults(inputs, results)}, err
}

func (p *provider) Delete(ctx context.Context, req providers.ObjectRequest) error {
	command := req.Object.Inputs.Field("delete")
	if command.IsNull() {
		return nil
	}
	_, err := p.run(ctx, job{command, req.Object.Inputs, req.Object.Outputs, req.Timeout})
	return err
}

// Read reports no drift: a command leaves nothing that Cairn could look at.
func (p *provider) Read(_ context.Context, req providers.ObjectRequest) (*providers.Reading, error) {
	return &providers.Reading{Live: &req.Object, Recorded: req.Object.Outputs}, nil
}

// Import records a command as having run, and does not run it. What it printed is lost.
func (p *provider) Import(_ context.Context, req providers.ImportRequest) (*resource.Object, error) {
	inputs := given(withSecretLogin(req.Hints, connectionKey))
	if err := check(string(req.URN.Type()), names.KindResource, inputs); err != nil {
		return nil, err
	}
	outputs := inputs.With("stdout", resource.String("")).With("stderr", resource.String(""))
	return &resource.Object{ID: resource.String(req.ID), Inputs: inputs, Outputs: outputs}, nil
}

func (p *provider) Find(context.Context, resource.URN, resource.Value) (*resource.Object, error) {
	return nil, providers.ErrNoIdentity
}

func (p *provider) Invoke(ctx context.Context, token string, args resource.Value) (resource.Value, error) {
	if err := check(token, names.KindFunction, args); err != nil {
		return resource.Null(), err
	}
	results, err := p.run(ctx, job{command: args.Field("command"), inputs: args})
	if err == nil {
		results, err = p.collect(ctx, args, results)
	}
	return withResults(args, results), err
}

func (p *provider) Stop(context.Context) error { return p.Close() }

func (p *provider) Close() error {
	p.stop()
	return nil
}
