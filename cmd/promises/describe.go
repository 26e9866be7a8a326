package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// An API is a sorted list of facts, one to a line, each of which starts with the name that it is about:
//
//	engine/auto.Stack type struct
//	engine/auto.Stack field Name string
//	engine/auto.Stack pointer method Select func() (error)
//
// Later code keeps the promise if every fact is still true of it. It may have more.

// describePromised returns the facts of a release.
func describePromised(p packages) []string {
	d := describer{packages: p, queue: promisedNames(p)}
	return d.describeAll()
}

// broken returns the facts of a release that are not true of later packages.
func broken(facts []string, later packages) []string {
	d := describer{packages: later, oldNames: map[*types.TypeName]string{}}
	for _, fact := range facts {
		name, rest, _ := strings.Cut(fact, " ")
		d.queue = append(d.queue, name)
		if object := later.lookup(name); object != nil && strings.HasPrefix(rest, "type ") {
			if named, ok := types.Unalias(object.Type()).(*types.Named); ok {
				d.oldNames[named.Obj()] = name
			}
		}
	}
	now := d.describeAll()
	return slices.DeleteFunc(slices.Clone(facts), func(fact string) bool {
		_, holds := slices.BinarySearch(now, fact)
		return holds
	})
}

type describer struct {
	packages packages
	// oldNames has the name that each type had in the release. A type that has since moved, and left an alias behind,
	// is therefore still spelt as it was.
	oldNames map[*types.TypeName]string
	// queue holds the names that are yet to be described.
	queue []string
	facts []string
}

func (d *describer) describeAll() []string {
	done := map[string]bool{}
	for len(d.queue) > 0 {
		name := d.queue[0]
		d.queue = d.queue[1:]
		if !done[name] {
			done[name] = true
			d.describe(name)
		}
	}
	slices.Sort(d.facts)
	return d.facts
}

func (d *describer) add(words ...string) { d.facts = append(d.facts, strings.Join(words, " ")) }

func (d *describer) describe(name string) {
	switch object := d.packages.lookup(name).(type) {
	case *types.Const:
		d.add(name, "const", d.spell(object.Type()), "=", object.Val().ExactString())
	case *types.Var:
		d.add(name, "var", d.spell(object.Type()))
	case *types.Func:
		d.add(name, d.spell(object.Type()))
	case *types.TypeName:
		named, isNamed := types.Unalias(object.Type()).(*types.Named)
		if isNamed && d.nameOf(named) == name {
			d.describeType(name, named)
		} else {
			d.add(name, "alias", d.spell(object.Type()))
		}
	}
}

func (d *describer) describeType(name string, named *types.Named) {
	kind := "type" + d.spellTypeParams(named.TypeParams(), " ")
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		d.add(name, kind, "struct")
		d.describeFields(name, named, underlying)
	case *types.Interface:
		d.add(name, kind, "interface")
		if name != mayGainMethods {
			d.add(name, "is implemented by", fmt.Sprint(underlying.NumMethods()), "methods")
		}
	default:
		d.add(name, kind, d.spell(underlying))
	}
	for receiver, of := range map[string]types.Type{"value": named, "pointer": types.NewPointer(named)} {
		for method := range types.NewMethodSet(of).Methods() {
			if method.Obj().Exported() {
				d.add(name, receiver, "method", method.Obj().Name(), d.spell(method.Type()))
			}
		}
	}
}

// describeFields tells a struct's own fields from embedded ones, since a literal can set only its own.
func (d *describer) describeFields(name string, named *types.Named, own *types.Struct) {
	for _, field := range fieldsOf(own, map[*types.Struct]bool{}) {
		found, path, _ := types.LookupFieldOrMethod(named, true, field.Pkg(), field.Name())
		if found != field || !field.Exported() || !isPromisedField(name, field.Name()) {
			continue
		}
		d.add(name, "field", field.Name(), d.spell(field.Type()))
		if len(path) == 1 {
			d.add(name, "literal can set", field.Name())
		}
	}
}

// fieldsOf returns the fields of a struct and of all that it embeds.
func fieldsOf(s *types.Struct, seen map[*types.Struct]bool) []*types.Var {
	if seen[s] {
		return nil
	}
	seen[s] = true
	var fields []*types.Var
	for field := range s.Fields() {
		fields = append(fields, field)
		inner := field.Type().Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if embedded, ok := inner.(*types.Struct); ok && field.Embedded() {
			fields = append(fields, fieldsOf(embedded, seen)...)
		}
	}
	return fields
}
