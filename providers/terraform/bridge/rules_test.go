package bridge

import (
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func parse(t *testing.T, text string) resource.Value {
	t.Helper()
	v, err := resource.ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func parsePaths(t *testing.T, texts string) (paths []resource.Path) {
	t.Helper()
	for text := range strings.FieldsSeq(texts) {
		path, err := resource.ParsePath(text)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, path)
	}
	return paths
}

// objectOf returns an object type. An attribute is optional, unless its name ends in "!".
func objectOf(attributes map[string]*plugin.Type) *plugin.Type {
	t := &plugin.Type{Kind: plugin.Object, Nested: true}
	for name, inner := range attributes {
		name, required := strings.CutSuffix(name, "!")
		t.Attributes = append(t.Attributes, &plugin.Attribute{Name: name, Type: inner, Required: required, Optional: !required})
	}
	slices.SortFunc(t.Attributes, func(a, b *plugin.Attribute) int { return strings.Compare(a.Name, b.Name) })
	return t
}

// tableType is the schema that the tests of pure rules share.
func tableType() *plugin.Type {
	type attributes = map[string]*plugin.Type
	text, number := &plugin.Type{Kind: plugin.String}, &plugin.Type{Kind: plugin.Number}
	setOf := func(elem *plugin.Type) *plugin.Type { return &plugin.Type{Kind: plugin.Set, Elem: elem} }
	rule := objectOf(attributes{"port!": number, "note": text, "weight": number, "ranges": setOf(text)})
	return objectOf(attributes{
		"indexes":  setOf(objectOf(attributes{"name!": text, "read": number, "write": number, "rules": setOf(rule)})),
		"rules":    setOf(rule),
		"steps":    {Kind: plugin.List, Elem: rule},
		"tags":     {Kind: plugin.Map, Elem: text},
		"everyone": objectOf(nil),
		"text":     text,
	})
}
