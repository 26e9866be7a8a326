package engine

import (
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// secretMarker marks the secrets of one resource wherever its provider repeats them, as in a connection string
// that holds the password from its inputs.
type secretMarker struct {
	*secrecy
	// own holds the secrets of this resource and its provider.
	own    resource.SecretTexts
	inputs resource.Value
	// always names the additionalSecretOutputs.
	always []string
	// recorded is the outputs that the object had, and explained is those with only the marks that its own inputs and
	// options gave them. The other marks came from outside; see keepOutsideMarks.
	recorded, explained resource.Value
}

// markerFor covers the secrets in a resource's inputs and its provider's config. A secret that has left the inputs
// since prior is covered too, since the object may still hold it; one that is only no longer marked is not.
func (s *secrecy) markerFor(inputs resource.Value, always []string, provider, prior *resource.Record) *secretMarker {
	e := &secretMarker{secrecy: s, inputs: inputs, always: always}
	e.own.Add(inputs)
	if provider != nil {
		e.own.Add(provider.Inputs)
	}
	if prior != nil {
		e.own.Add(prior.ID)
	}
	if prior != nil && prior.Inputs.HasSecret() {
		for key, old := range prior.Inputs.Fields() {
			if !old.Equal(inputs.Field(key)) {
				e.own.Add(old)
			}
		}
	}
	if prior != nil && prior.Outputs.HasSecret() {
		e.recorded = prior.Outputs
		e.explained = s.markerFor(prior.Inputs, prior.SecretOutputs, provider, nil).outputs(prior.Outputs.Reveal())
	}
	return e
}

func (e *secretMarker) value(v resource.Value) resource.Value {
	return e.configured.Mark(e.own.Mark(v))
}

// properties marks a map of inputs or outputs. A property is as secret as the input of its name.
func (e *secretMarker) properties(v resource.Value) resource.Value {
	return e.value(v.SecretLike(e.inputs))
}

func (e *secretMarker) outputs(v resource.Value) resource.Value {
	v = e.properties(keepOutsideMarks(v, e.recorded, e.explained))
	for _, name := range e.always {
		if field := v.Field(name); !field.IsNull() {
			v = v.With(name, field.AsSecret())
		}
	}
	e.known.Add(v)
	return v
}

func (e *secretMarker) object(o resource.Object) resource.Object {
	o.Inputs, o.Outputs = e.properties(o.Inputs), e.outputs(o.Outputs)
	o.ID = e.value(o.ID).SecretIf(o.Outputs.Field("id").IsSecret() || slices.Contains(e.always, "id"))
	o.Native = o.Native.SecretIf(o.HasSecret() && !o.Native.IsNull())
	return o
}

// reread marks a fresh reading of a recorded object: what was secret stays so, whatever it now holds.
func (e *secretMarker) reread(live resource.Object, record *resource.Record) resource.Object {
	e.own.Add(record.Outputs)
	e.own.Add(record.ID)
	live.Inputs = record.Inputs
	live.Outputs = e.changes(live.Outputs.SecretLike(record.Outputs), record.Outputs)
	live.ID = live.ID.SecretIf(record.ID.IsSecret())
	return e.object(live)
}

// changes marks each text that has changed since it was recorded, if it holds a secret of any resource. One resource
// can write to another's object: a bucket shows the policy that a BucketPolicy has put on it.
func (e *secretMarker) changes(live, recorded resource.Value) resource.Value {
	if live.IsSecret() || live.Equal(recorded) {
		return live
	}
	if live.Kind() == resource.KindString {
		return live.SecretIf(e.known.FoundBeyondChance(live.Text()))
	}
	return live.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		before, _ := recorded.Get(resource.Path{step})
		return e.changes(child, before)
	})
}

// keepOutsideMarks keeps an unchanged value secret if its mark came from outside the resource, as those of changes do.
// Nothing else would put such a mark back. One that the resource's own inputs or options explain is worked out afresh,
// so that it goes when the program stops asking for it.
func keepOutsideMarks(live, recorded, explained resource.Value) resource.Value {
	if !recorded.HasSecret() || live.IsSecret() || explained.IsSecret() {
		return live
	}
	if recorded.IsSecret() && live.Equal(recorded) {
		return live.SecretIf(!explained.HasSecret())
	}
	return live.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		before, _ := recorded.Get(resource.Path{step})
		reason, _ := explained.Get(resource.Path{step})
		return keepOutsideMarks(child, before, reason)
	})
}
