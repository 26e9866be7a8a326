package typings

import (
	"fmt"
	"go/token"
	"strconv"
	"strings"

	"github.com/cairn/cairn/providers/names"
)

// use says which of an object's three declarations is wanted.
type use int

const (
	// asInput takes Outputs and promises at any depth, and asPlain, for a function's arguments, takes none.
	asInput use = iota
	asPlain
	asOutput
)

// place is where a type is written.
type place struct {
	// name and suffix surround the names of the types nested here.
	name, suffix string
	use          use
	// outside is true in a module, which reaches nested types through an import.
	outside bool
}

// nested is the file of a module's nested input types, or of its output types.
type nested struct {
	space string
	text  strings.Builder
	named map[declared]string
	taken map[string]bool
}

type declared struct {
	object *names.Object
	use    use
}

// declare returns the interface for an object.
func (n *nested) declare(name string, o *names.Object, at place) string {
	role, always, readonly := names.Input, names.Required, ""
	if at.use == asOutput {
		role, always, readonly = names.Output, names.Present, "readonly "
	}
	var text strings.Builder
	fmt.Fprintf(&text, "export interface %s {\n", name)
	for _, f := range o.Fields {
		if !f.Is(role) {
			continue
		}
		t, mark := n.typeOf(f, at), ""
		if !f.Is(always) {
			mark = "?"
			if at.use == asInput {
				t += " | undefined"
			}
		}
		fmt.Fprintf(&text, "%s  %s%s%s: %s;\n", docComment(f), readonly, property(f.Name), mark, at.wrap(t))
	}
	return text.String() + "}\n"
}

func (at place) wrap(t string) string {
	if at.use == asInput {
		return "pulumi.Input<" + t + ">"
	}
	return t
}

func (n *nested) typeOf(f *names.Field, at place) string {
	if f.Type.Shape == names.ShapeList {
		at.name += capital(singular(f.Name))
	} else {
		at.name += capital(f.Name)
	}
	return n.spell(f, f.Type, at)
}

func (n *nested) spell(f *names.Field, t names.Type, at place) string {
	switch t.Shape {
	case names.ShapeList:
		return "(" + at.wrap(n.spell(f, *t.Elem, at)) + ")[]"
	case names.ShapeMap:
		return "{ [key: string]: " + at.wrap(n.spell(f, *t.Elem, at)) + " }"
	case names.ShapeObject:
		if at.outside {
			return n.space + n.object(t.Object, at)
		}
		return n.object(t.Object, at)
	case names.ShapeNumber:
		return "number"
	case names.ShapeBool:
		return "boolean"
	case names.ShapeString:
		return stringType(f, at.use)
	default:
		return "any"
	}
}

func stringType(f *names.Field, u use) string {
	switch {
	case f.Asset != nil && f.Asset.Archive:
		return "pulumi.asset.Archive"
	case f.Asset != nil:
		return "pulumi.asset.Asset | pulumi.asset.Archive"
	case u != asOutput && f.Is(names.Document):
		return "string | object"
	case u != asOutput && f.Is(names.Reference):
		return "string | pulumi.CustomResource"
	default:
		return "string"
	}
}

// object returns the name of an object's interface, which it declares on first use.
func (n *nested) object(o *names.Object, at place) string {
	key := declared{o, at.use}
	if name, ok := n.named[key]; ok {
		return name
	}
	if n.named == nil {
		n.named, n.taken = map[declared]string{}, map[string]bool{}
	}
	name := strings.ReplaceAll(at.name, "-", "") + at.suffix
	for n.taken[name] {
		name += "_"
	}
	n.named[key], n.taken[name], at.outside = name, true, false
	n.text.WriteString(n.declare(name, o, at))
	return name
}

func docComment(f *names.Field) string {
	if f.Is(names.Deprecated) {
		return "  /** @deprecated */\n"
	}
	return ""
}

func property(name string) string {
	if token.IsIdentifier(name) || token.IsKeyword(name) {
		return name
	}
	return strconv.Quote(name)
}

func capital(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

func singular(name string) string {
	endings := [][2]string{
		{"ies", "y"}, {"sses", "ss"}, {"ases", "as"}, {"xes", "x"}, {"ches", "ch"},
		{"ss", "ss"}, {"us", "us"}, {"s", ""},
	}
	for _, ending := range endings {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok && stem != "" {
			return stem + ending[1]
		}
	}
	return name
}
