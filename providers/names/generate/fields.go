package main

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

func squeeze(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// pluralEndings pairs the ending of a plural with that of its singular.
var pluralEndings = [][2]string{
	{"s", ""}, {"es", ""}, {"ies", "y"}, {"ices", "ex"}, {"ices", "ix"}, {"ves", "f"}, {"ves", "fe"}, {"ses", "sis"},
	{"a", "um"}, {"a", "on"}, {"i", "us"}, {"ren", ""}, {"people", "person"}, {"ta", ""},
}

// isPlural reports whether one squeezed name is the plural of another.
func isPlural(plural, singular string) bool {
	return slices.ContainsFunc(pluralEndings, func(ending [2]string) bool {
		stem, ok := strings.CutSuffix(plural, ending[0])
		return ok && stem+ending[1] == singular
	})
}

// fits reports whether a field can carry an attribute. It keeps a list of blocks from a string of the same name.
func fits(f *names.Field, a *plugin.Attribute) bool {
	t := f.Type
	for t.Elem != nil {
		t = *t.Elem
	}
	wire := a.Type.Innermost().Kind
	return t.Shape == names.ShapeAny || wire == plugin.Dynamic || (t.Shape == names.ShapeObject) == (wire == plugin.Object)
}

// pair matches an object's fields with a schema's attributes, by the strictest rule that applies. Given holds what
// the overlay says, and class is the name that Pulumi puts before a resource's own "id" and "urn".
func pair(
	o *names.Object, t *plugin.Type, given func(field string) string, class string,
) map[*names.Field]*plugin.Attribute {
	pairs, taken := map[*names.Field]*plugin.Attribute{}, map[*plugin.Attribute]bool{}
	rules := []func(f *names.Field, a *plugin.Attribute) bool{
		func(f *names.Field, a *plugin.Attribute) bool { return given(f.Name) == a.Name },
		func(f *names.Field, a *plugin.Attribute) bool { return f.Name == names.Camel(a.Name) && fits(f, a) },
		func(f *names.Field, a *plugin.Attribute) bool {
			return squeeze(f.Name) == squeeze(a.Name) && fits(f, a)
		},
		func(f *names.Field, a *plugin.Attribute) bool {
			name, native := squeeze(f.Name), squeeze(a.Name)
			return a.Type.IsSequence() && fits(f, a) && (isPlural(name, native) || isPlural(native, name))
		},
		func(f *names.Field, a *plugin.Attribute) bool {
			return (a.Name == "id" || a.Name == "urn") && squeeze(f.Name) == squeeze(class+a.Name)
		},
	}
	for n, rule := range rules {
		for _, f := range o.Fields {
			if pairs[f] != nil || n > 0 && given(f.Name) != "" {
				continue
			}
			matches := func(a *plugin.Attribute) bool { return !taken[a] && rule(f, a) }
			if i := slices.IndexFunc(t.Attributes, matches); i >= 0 {
				pairs[f], taken[t.Attributes[i]] = t.Attributes[i], true
			}
		}
	}
	return pairs
}

// unpaired lists the attributes that no field took, less those that Pulumi leaves out.
func unpaired(t *plugin.Type, pairs map[*names.Field]*plugin.Attribute) []*plugin.Attribute {
	taken := map[string]bool{"id": true, "timeouts": true}
	for _, a := range pairs {
		taken[a.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(t.Attributes), func(a *plugin.Attribute) bool {
		return taken[a.Name] || a.WriteOnly && !a.Required || strings.HasSuffix(a.Name, "_wo_version")
	})
}

// binder gives the fields of one member their Terraform names.
type binder struct {
	*mapper
	member string
	done   map[*names.Object]bool
}

// bind names the fields of o and of everything below it. Without a schema, t is nil.
func (b *binder) bind(o *names.Object, t *plugin.Type, path string) {
	if o == nil || b.done[o] {
		return
	}
	b.done[o] = true
	given := b.given(b.member, path)
	var pairs map[*names.Field]*plugin.Attribute
	if t != nil {
		pairs = pair(o, t, given, lastPart(b.member))
		b.review(o, t, pairs, path)
	}
	for _, f := range o.Fields {
		if value, ok := b.Defaults[b.member][f.Name]; ok && path == "" {
			f.Default = value
		}
		var inner *plugin.Type
		switch a := pairs[f]; {
		case a != nil:
			f.Native, inner = a.Name, a.Type.Innermost()
			if inner.Kind != plugin.Object {
				inner = nil
			}
		case given(f.Name) != "":
			f.Native = given(f.Name)
		default:
			f.Native = names.Snake(f.Name)
		}
		b.bind(f.Type.Inner(), inner, path+f.Name+".")
	}
}

// review reports what pair left over. An unpaired field is newer than the provider, and the bridge refuses it by name.
// An unpaired required attribute makes the member useless, and is most likely a rename that the overlay lacks.
func (b *binder) review(o *names.Object, t *plugin.Type, pairs map[*names.Field]*plugin.Attribute, path string) {
	var fields, attributes []string
	for _, f := range o.Fields {
		if pairs[f] == nil && f.Name != "id" {
			fields = append(fields, f.Name)
		}
	}
	required := false
	for _, a := range unpaired(t, pairs) {
		attributes, required = append(attributes, a.Name), required || a.Required
	}
	switch at := strings.TrimSuffix(b.member+"."+path, "."); {
	case required && len(fields) > 0:
		b.fault("%s: fields %v and attributes %v are left over, and one is required", at, fields, attributes)
	case len(fields)+len(attributes) > 0:
		b.note("%s: fields %v and attributes %v are left over", at, fields, attributes)
	}
}
