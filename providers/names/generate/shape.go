package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
)

// shaper joins the input and the output declarations of one member into one tree of fields.
type shaper struct {
	kit *sdk
	// objects holds what has been made of each pair of declarations, so that a recursive type ends.
	objects map[[2]string]*names.Object
}

func (s *shaper) fill(o *names.Object, inputs, outputs []tsProperty) *names.Object {
	pairs := map[string]*[2]*tsProperty{}
	for side, properties := range [][]tsProperty{inputs, outputs} {
		for i := range properties {
			name := properties[i].name
			pairs[name] = cmp.Or(pairs[name], new([2]*tsProperty))
			pairs[name][side] = &properties[i]
		}
	}
	for _, name := range keys(pairs) {
		f := &names.Field{Name: name}
		var types [2]*tsType
		for side, property := range pairs[name] {
			if property != nil {
				types[side] = property.typ
				f.Flags |= property.flags(side)
			}
		}
		f.Type = s.join(f, types[0], types[1])
		o.Fields = append(o.Fields, f)
	}
	return o
}

func (p *tsProperty) flags(side int) names.Flags {
	flags := [...]names.Flags{names.Input, names.Output}[side]
	if !p.optional && !slices.ContainsFunc(p.typ.union, func(t *tsType) bool { return t.name == "undefined" }) {
		flags |= [...]names.Flags{names.Required, names.Present}[side]
	}
	if p.deprecated {
		flags |= names.Deprecated
	}
	return flags
}

// join returns the type of an input and an output, either of which may be nil. The output's shape wins.
func (s *shaper) join(f *names.Field, input, output *tsType) names.Type {
	input, output = s.plain(f, input), s.plain(f, output)
	switch t := cmp.Or(output, input); {
	case t.list != nil:
		return names.Type{Shape: names.ShapeList, Elem: new(s.join(f, inside(input), inside(output)))}
	case t.dict != nil:
		return names.Type{Shape: names.ShapeMap, Elem: new(s.join(f, inside(input), inside(output)))}
	case s.kit.shared[t.name] != nil:
		return names.Type{Shape: names.ShapeObject, Object: s.object(input, output)}
	case t.name == "number":
		return names.Type{Shape: names.ShapeNumber}
	case t.name == "boolean":
		return names.Type{Shape: names.ShapeBool}
	case t.name == "any":
		return names.Type{Shape: names.ShapeAny}
	default:
		return names.Type{Shape: names.ShapeString}
	}
}

func inside(t *tsType) *tsType {
	if t == nil {
		return nil
	}
	return cmp.Or(t.list, t.dict, t)
}

func (s *shaper) object(input, output *tsType) *names.Object {
	var key [2]string
	for side, t := range []*tsType{input, output} {
		for t != nil && t.name == "" {
			t = s.plain(&names.Field{}, inside(t))
		}
		if t != nil {
			key[side] = t.name
		}
	}
	if s.objects[key] == nil {
		s.objects[key] = &names.Object{}
		s.fill(s.objects[key], s.kit.shared[key[0]], s.kit.shared[key[1]])
	}
	return s.objects[key]
}

// plain reduces a union to its first part, and notes on f what the others allow in place of a string.
func (s *shaper) plain(f *names.Field, t *tsType) *tsType {
	if t == nil || t.union == nil {
		return t
	}
	first := t.union[0]
	for i, part := range t.union {
		switch {
		case strings.HasPrefix(part.name, "pulumi.asset."):
			// An asset field that also takes an archive is declared as the union, with the asset first.
			f.Asset = cmp.Or(f.Asset, &names.Asset{Archive: part.name == "pulumi.asset.Archive"})
		case i == 0 || first.name != "string":
		case part.list != nil || s.kit.shared[part.name] != nil || strings.HasSuffix(part.name, "Document"):
			f.Flags |= names.Document
		case !strings.HasPrefix(part.name, "enums.") && s.kit.classes[lastPart(part.name)]:
			f.Flags |= names.Reference
		}
	}
	return first
}
