// Package codegen writes the TypeScript program that declares some records as they are.
package codegen

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Program is generated code. No secret is in its Source.
type Program struct {
	Source string
	// Secrets holds the secret config that the program reads, as text by key.
	Secrets map[string]string
}

type writer struct {
	body strings.Builder
	// config is the expression for the stack's config.
	config string
	// imports maps each import path to its name in the program.
	imports map[string]string
	// taken has the names that a new variable cannot have.
	taken    map[string]bool
	declared map[resource.Instance]*declaration
	secrets  map[string]string
}

// declaration is a resource that has been written.
type declaration struct {
	record   *resource.Record
	variable string
	// upstream holds everything that it depends on, directly or not.
	upstream map[*declaration]bool
}

// Write declares the managed objects among records, which are in dependency order, and exports outputs, a map or
// null. An input that repeats an output of one of its resource's dependencies refers to that output.
func Write(records []*resource.Record, outputs resource.Value) Program {
	w := newWriter("config")
	records = slices.DeleteFunc(slices.Clone(records), func(r *resource.Record) bool { return !r.Managed() })
	classes := make([]string, len(records))
	for i, record := range records {
		classes[i] = w.class(record.URN.Type())
	}
	var all []*declaration
	for i, record := range records {
		all = append(all, w.declare(record, classes[i], nil))
	}
	everything := newScope(all)
	for name, v := range outputs.Fields() {
		w.export(name, v, everything)
	}
	return w.program()
}

// Addition is a resource to add to a program, with its parent and its provider if they are not the default.
type Addition struct {
	Record           *resource.Record
	Parent, Provider resource.URN
}

// Declare writes resources that are to be added to a program. A parent or provider that is not among them is taken to
// be there already, in a variable named after it.
func Declare(additions ...Addition) Program {
	w := newWriter("new pulumi.Config()")
	classes := make([]string, len(additions))
	for i, a := range additions {
		classes[i] = w.class(a.Record.URN.Type())
	}
	variables := map[resource.URN]string{}
	option := func(name string, urn resource.URN, qualifier string) []string {
		if urn == "" {
			return nil
		}
		if variables[urn] == "" {
			variables[urn] = w.variable(urn.Name(), qualifier)
		}
		return []string{name + ": " + variables[urn]}
	}
	for i, a := range additions {
		options := append(option("parent", a.Parent, "Parent"), option("provider", a.Provider, "Provider")...)
		variables[a.Record.URN] = w.declare(a.Record, classes[i], options).variable
	}
	return w.program()
}

func newWriter(config string) *writer {
	w := &writer{
		config: config, imports: map[string]string{}, taken: map[string]bool{},
		declared: map[resource.Instance]*declaration{}, secrets: map[string]string{},
	}
	for _, word := range strings.Fields(reserved) {
		w.taken[word] = true
	}
	return w
}

const pulumiImport = "@pulumi/pulumi"

func (w *writer) program() Program {
	var b strings.Builder
	if len(w.secrets) > 0 {
		w.imports[pulumiImport] = "pulumi"
	}
	for _, from := range slices.Sorted(maps.Keys(w.imports)) {
		fmt.Fprintf(&b, "import * as %s from %s;\n", w.imports[from], quote(from))
	}
	if len(w.secrets) > 0 && isIdentifier(w.config) {
		fmt.Fprintf(&b, "\nconst %s = new pulumi.Config();\n", w.config)
	}
	return Program{Source: b.String() + "\n" + strings.TrimRight(w.body.String(), "\n") + "\n", Secrets: w.secrets}
}

// class returns the expression for a type's class, and imports its package.
func (w *writer) class(t resource.Type) string {
	from := names.DerivedPrefix + t.Package()
	module := strings.ToLower(names.ModuleOf(string(t)))
	if table := names.ByName(t.Package()); table != nil && isInTable(table, t) {
		from = table.Import
		if module == table.Root {
			module = ""
		}
	}
	if w.imports[from] == "" {
		w.imports[from] = w.variable(path.Base(from), "Provider")
	}
	if module != "" {
		module += "."
	}
	return w.imports[from] + "." + module + className(t)
}

// isInTable is false for a type that has the name from its provider's schema, and not Pulumi's.
func isInTable(table *names.Package, t resource.Type) bool {
	_, err := table.Entry(string(t))
	return err == nil
}

func className(t resource.Type) string { return string(t[strings.LastIndexByte(string(t), ':')+1:]) }

// declare writes one resource. Options has resource options as code, such as "parent: network".
func (w *writer) declare(record *resource.Record, class string, options []string) *declaration {
	variable := w.variable(record.URN.Name(), className(record.URN.Type()))
	d := &declaration{record: record, variable: variable, upstream: map[*declaration]bool{}}
	var dependencies []*declaration
	for _, instance := range record.Dependencies {
		if on := w.declared[instance]; on != nil {
			dependencies = append(dependencies, on)
			d.upstream[on] = true
			maps.Copy(d.upstream, on.upstream)
		}
	}
	in := newScope(dependencies)
	inputs := w.fields(record.Inputs, in, variable, "")
	fmt.Fprintf(&w.body, "const %s = new %s(%s, %s", variable, class, quote(record.URN.Name()), inputs)

	// A dependency needs dependsOn only if no input refers to it, and no other dependency leads to it.
	var after []string
	for _, on := range dependencies {
		implied := slices.ContainsFunc(dependencies, func(other *declaration) bool { return other.upstream[on] })
		if !in.used[on] && !implied {
			after = append(after, on.variable)
		}
	}
	if len(after) > 0 {
		options = append(options, "dependsOn: ["+strings.Join(after, ", ")+"]")
	}
	if record.Protect {
		options = append(options, "protect: true")
	}
	if len(options) > 0 {
		w.body.WriteString(", { " + strings.Join(options, ", ") + " }")
	}
	w.body.WriteString(");\n\n")
	w.declared[record.Instance] = d
	return d
}

// export keeps an output's name exactly, since scripts and other stacks read it.
func (w *writer) export(name string, v resource.Value, in *scope) {
	code := w.expression(v, in, identifier(name), "")
	if isIdentifier(name) && !w.taken[name] {
		w.taken[name] = true
		fmt.Fprintf(&w.body, "export const %s = %s;\n", name, code)
		return
	}
	variable := w.variable(name, "Output")
	fmt.Fprintf(&w.body, "const %s = %s;\nexport { %[1]s as %[3]s };\n", variable, code, key(name))
}
