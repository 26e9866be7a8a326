package main

import (
	"fmt"
	"go/types"
	"strings"
)

// nameOf returns a type's name in the release. One of the module's own types is put in line to be described.
func (d *describer) nameOf(named *types.Named) string {
	object := named.Obj()
	if old, known := d.oldNames[object]; known {
		return old
	}
	if object.Pkg() == nil {
		return object.Name()
	}
	path, own := strings.CutPrefix(object.Pkg().Path(), module)
	name := path + "." + object.Name()
	if own {
		d.queue = append(d.queue, name)
	}
	return name
}

// spell writes a type without what a caller cannot depend on: aliases, and the names of parameters.
func (d *describer) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		var arguments []string
		for argument := range t.TypeArgs().Types() {
			arguments = append(arguments, d.spell(argument))
		}
		if len(arguments) == 0 {
			return d.nameOf(t)
		}
		return d.nameOf(t) + "[" + strings.Join(arguments, ", ") + "]"
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	case *types.TypeParam:
		return fmt.Sprint("T", t.Index())
	case *types.Pointer:
		return "*" + d.spell(t.Elem())
	case *types.Slice:
		return "[]" + d.spell(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.spell(t.Elem()))
	case *types.Map:
		return "map[" + d.spell(t.Key()) + "]" + d.spell(t.Elem())
	case *types.Chan:
		arrows := map[types.ChanDir]string{
			types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan ",
		}
		return arrows[t.Dir()] + d.spell(t.Elem())
	case *types.Signature:
		parameters := d.spellTuple(t.Params(), t.Variadic())
		return "func" + d.spellTypeParams(t.TypeParams(), "") + parameters + " " + d.spellTuple(t.Results(), false)
	case *types.Struct:
		var fields []string
		for field := range t.Fields() {
			fields = append(fields, field.Name()+" "+d.spell(field.Type()))
		}
		return "struct{" + strings.Join(fields, "; ") + "}"
	case *types.Interface:
		if !t.IsMethodSet() {
			return t.String()
		}
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+" "+d.spell(method.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	default:
		return t.String()
	}
}

func (d *describer) spellTuple(tuple *types.Tuple, variadic bool) string {
	var parts []string
	for v := range tuple.Variables() {
		parts = append(parts, d.spell(v.Type()))
	}
	if variadic {
		last := len(parts) - 1
		parts[last] = "..." + strings.TrimPrefix(parts[last], "[]")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// spellTypeParams returns "" if there are none, and otherwise their constraints in brackets after a separator.
func (d *describer) spellTypeParams(parameters *types.TypeParamList, separator string) string {
	var constraints []string
	for parameter := range parameters.TypeParams() {
		constraints = append(constraints, d.spell(parameter.Constraint()))
	}
	if len(constraints) == 0 {
		return ""
	}
	return separator + "[" + strings.Join(constraints, ", ") + "]"
}
