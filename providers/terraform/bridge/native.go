package bridge

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
)

// nativeFormat is the version of the map that Native returns.
const nativeFormat = 1

// Native returns a provider's state as an Object's Native. writer is the version of the provider that returned it,
// or "" for a state that the provider has yet to see.
func Native(state *plugin.State, writer string) resource.Value {
	fields := map[string]resource.Value{
		"format": resource.Int(nativeFormat), "provider": resource.String(writer), "attributes": state.Attributes,
	}
	if state.Version != 0 {
		fields["schemaVersion"] = resource.Int(state.Version)
	}
	if len(state.Private) > 0 {
		fields["private"] = resource.String(base64.StdEncoding.EncodeToString(state.Private))
	}
	if !state.Identity.IsNull() {
		fields["identity"], fields["identityVersion"] = state.Identity, resource.Int(state.IdentityVersion)
	}
	return resource.Map(fields)
}

func parseNative(native resource.Value) (state *plugin.State, writer string, err error) {
	if native.HasSealed() {
		return nil, "", errors.New("the stored object holds a secret that has not been opened")
	}
	native = native.Reveal()
	format := int(native.Field("format").Float())
	if err := formats.Check("the stored object", format, nativeFormat); err != nil {
		return nil, "", err
	}
	if format < 1 {
		return nil, "", errors.New("the stored object has no format, so it is damaged or is not a Terraform provider's")
	}
	state = &plugin.State{
		Attributes: native.Field("attributes"), Version: int64(native.Field("schemaVersion").Float()),
		Identity: native.Field("identity"), IdentityVersion: int64(native.Field("identityVersion").Float()),
	}
	state.Private, err = base64.StdEncoding.DecodeString(native.Field("private").Text())
	return state, native.Field("provider").Text(), err
}

// priorState returns a recorded object as the running provider takes it. current says that this very version stored it,
// so it needs no upgrade.
func (p *provider) priorState(
	ctx context.Context, c *class, object *resource.Object,
) (state *plugin.State, current bool, err error) {
	var writer string
	if object.Native.IsNull() {
		state, err = c.fromPulumi(object)
	} else {
		state, writer, err = parseNative(object.Native)
	}
	if err != nil || writer == p.Version && state.Version == c.block.Version {
		return state, true, err
	}
	if state, err = p.client.Upgrade(ctx, c.block, state); err != nil {
		return nil, false, fmt.Errorf("upgrading the stored object: %w", c.explain(err))
	}
	return state, false, nil
}

// object returns a provider's state as Cairn records it. A type with no id keeps that of prior, which may be nil.
func (p *provider) object(c *class, state *plugin.State, inputs resource.Value, prior *resource.Object) *resource.Object {
	o := &resource.Object{Inputs: inputs, Outputs: c.outputs(state.Attributes, inputs, prior)}
	if prior != nil && prior.Native.IsNull() {
		o.Outputs = o.Outputs.SecretLike(prior.Outputs) // what another tool kept secret stays so
	}
	if inputs.HasSecret() && c.isFile {
		o.Outputs = quirks.HideFileContent(o.Outputs, inputs)
	}
	o.ID = o.Outputs.Field(idAttribute)
	o.Native = Native(state, p.Version).SecretIf(o.HasSecret())
	return o
}

// outputs returns a provider's attributes as a resource's outputs.
func (c *class) outputs(attributes, inputs resource.Value, prior *resource.Object) resource.Value {
	outputs := c.shape.translateFields(attributes, outputsOf)
	outputs[idAttribute] = c.id(attributes, prior)
	for _, m := range c.assets {
		if given := inputs.Field(m.field.Name); given.IsAsset() || given.IsArchive() {
			outputs[m.field.Name] = given
		}
	}
	return c.shape.keys.Map(outputs).SecretLike(inputs)
}

// missingID is what Pulumi gives as the id of an object that has none.
const missingID = "missing ID"

func (c *class) id(attributes resource.Value, prior *resource.Object) resource.Value {
	parts, hasID := c.entry.ID, c.block.Type.Attribute(idAttribute) != nil
	switch {
	case !hasID && prior != nil && !prior.Outputs.IsNull():
		return prior.ID // a made-up id is kept for life, whichever tool made it up
	case len(parts) > 0:
	case hasID:
		parts = []string{idAttribute}
	default:
		parts = c.block.IdentifiedBy()
	}
	var texts []string
	var secret bool
	for _, part := range parts {
		v := attributes.Field(part)
		if v.IsUnknown() {
			return v
		}
		if v.Text() != "" {
			texts = append(texts, v.Text())
			secret = secret || c.block.Type.Attribute(part).Sensitive
		}
	}
	switch {
	case len(texts) > 0:
		return resource.String(strings.Join(texts, cmp.Or(c.entry.IDSeparator, ","))).SecretIf(secret)
	case prior != nil:
		return prior.ID
	default:
		return resource.String(missingID)
	}
}
