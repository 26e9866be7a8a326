package bridge

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

// Identify implements providers.Identifier.
func (p *provider) Identify(urn resource.URN, object resource.Object) providers.Identity {
	if p.binaryQuirks.InStateOnly || object.Inputs.HasSealed() {
		return providers.Identity{}
	}
	c, err := p.classes.ofResource(urn)
	if err != nil {
		return providers.Identity{} // whatever is done to the object next fails with this error
	}
	// Only the attributes that name the object matter here, so faults in the others do not.
	config, _ := c.config(object.Inputs, conversion{})
	if c.isFile {
		if path := quirks.FilePath(p.Launch.Dir, config); path != "" {
			return providers.FileIdentity(filepath.Clean(path))
		}
		return providers.Identity{}
	}

	declared, _ := c.block.IdentityIn(config)
	if stored := object.Native.Field("identity"); !stored.IsEmpty() {
		declared = stored
	}
	kind := quirks.CanonicalType(c.block.Name)
	identity := identify(kind, c.block.IdentifiedBy(), declared, object)
	identity.Claims = claims(kind, c.block.Type, config)
	return identity
}

// identify builds an identity from what the provider has returned. declared holds the attributes of the type's identity
// schema, of which those in required name the object, and the others say where it is.
func identify(kind string, required []string, declared resource.Value, object resource.Object) providers.Identity {
	identity := providers.Identity{Kind: kind, Address: quirks.Address(object.Outputs), Scope: map[string]string{}}
	if id := object.ID.Text(); id != missingID && id != "none" {
		identity.ID = id
	}
	for _, name := range quirks.ScopeOutputs {
		identity.Scope[name] = object.Outputs.Field(name).Text()
	}

	declared = quirks.CanonicalIdentity(declared, required, object.Outputs)
	var parts []string
	for name, value := range declared.Reveal().Fields() {
		switch {
		case value.Text() == "":
		case slices.Contains(required, name):
			parts = append(parts, name+"="+value.String())
		default:
			identity.Scope[name] = value.Text()
		}
	}
	if len(parts) == len(required) && !declared.HasUnknown() {
		identity.Name = strings.Join(parts, " ")
	}

	identity.Global = quirks.IsGlobal(identity)
	return identity
}

// claims describes what a configuration puts in place, by the texts of its required attributes and not by their names,
// so that types which do one job in different shapes agree. Each of these claims {admins, alice}:
//
//	aws_iam_user_group_membership{user: "alice", groups: ["admins"]}
//	aws_iam_group_membership{name: "team", group: "admins", users: ["alice"]}
func claims(kind string, schema *plugin.Type, config resource.Value) []string {
	if isSwitch(config) {
		return []string{kind}
	}
	var subject, members []string
	name := ""
	for _, a := range schema.Attributes {
		value := config.Field(a.Name)
		switch {
		case a.Type.IsSequence() && a.Type.Elem.Kind == plugin.String:
			for _, item := range value.Items() {
				members = append(members, item.Text())
			}
		case !a.Required || a.Type.Kind != plugin.String:
		case a.Name == "name":
			name = value.Text()
		default:
			subject = append(subject, value.Text())
		}
	}

	var found []string
	add := func(texts ...string) {
		texts = slices.Sorted(slices.Values(texts))
		switch {
		case len(texts) == 0 || texts[0] == "":
			// Nothing is required, or a part is not known yet.
		case len(texts) == 1:
			// One text, such as a bucket's name, is shared by every setting of that bucket.
			found = append(found, kind+"\x00"+texts[0])
		default:
			found = append(found, strings.Join(texts, "\x00"))
		}
	}
	if name == "" {
		add(subject...)
	} else {
		add(append(slices.Clip(subject), name)...)
	}
	if len(subject) > 0 {
		// Beside a list of members, a name is only a label.
		for _, member := range members {
			add(append(slices.Clip(subject), member)...)
		}
	}
	return found
}

// isSwitch reports whether a configuration holds only flags and numbers, and so names no object of its own. There is
// then likely just one for the account, as with aws_ebs_encryption_by_default, whatever ids the provider makes up.
func isSwitch(config resource.Value) bool {
	for name, value := range config.Fields() {
		isFlag := value.Kind() == resource.KindBool || value.Kind() == resource.KindNumber
		if !isFlag && !value.IsEmpty() && !slices.Contains(quirks.ScopeOutputs, name) {
			return false
		}
	}
	return true
}
