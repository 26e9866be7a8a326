package typings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
)

const preamble = "// Written by `cairn types`. Do not edit.\nimport * as pulumi from \"@pulumi/pulumi\";\n"

func moduleFile(dir, module string) string { return dir + "/" + cmp.Or(module, "index") + ".d.ts" }

// module is the text of one module, and of the nested types that its members use.
type module struct {
	text            strings.Builder
	inputs, outputs nested
}

// addPackage lays a package out as Pulumi does: its modules, and their nested types below types/input and types/output.
func (out files) addPackage(p *names.Package, sdk fs.FS) error {
	root, err := p.Members("")
	if err != nil {
		return err
	}
	modules := []string{""}
	for _, member := range root {
		if member.Kind == names.KindModule {
			modules = append(modules, member.Name)
		}
	}
	for _, name := range modules {
		if err := out.addModule(p, name); err != nil {
			return err
		}
		if name != "" {
			for _, dir := range []string{p.Import, p.Import + "/types/input", p.Import + "/types/output"} {
				out[moduleFile(dir, "")] += fmt.Sprintf("export * as %s from \"./%s\";\n", name, name)
				if spelt := tokenSpelling(p, name); spelt != name {
					out[moduleFile(dir, "")] += fmt.Sprintf("export * as %s from \"./%s\";\n", spelt, name)
				}
			}
		}
	}
	out[moduleFile(p.Import+"/types", "")] = "export * as input from \"./input\";\nexport * as output from \"./output\";\n"
	out[moduleFile(p.Import, p.Root)] += "export * as types from \"./types\";\n"
	if p != names.ByName(p.Name) {
		return nil
	}

	if _, err := fs.Stat(sdk, p.Name+"/config.ts"); err != nil {
		out.addConfig(p)
	}

	// The SDK adds to some modules by hand, and has some of its own.
	extras, err := fs.Glob(sdk, p.Name+"/*.ts")
	for _, file := range extras {
		name := strings.TrimSuffix(path.Base(file), ".ts")
		out[moduleFile(p.Import, name)] += fmt.Sprintf("export * from \"../../sdk/%s/%s\";\n", p.Name, name)
		if name != "index" && !slices.Contains(modules, name) {
			out[moduleFile(p.Import, "")] += fmt.Sprintf("export * as %s from \"./%s\";\n", name, name)
		}
	}
	return err
}

// tokenSpelling returns a module's name as its tokens have it: "appRole" for "approle". Programs may use either.
func tokenSpelling(p *names.Package, module string) string {
	members, _ := p.Members(module) // it was listed
	return names.ModuleOf(members[0].Token)
}

// addConfig declares the module that reads the stack's settings for a package's default provider.
func (out files) addConfig(p *names.Package) {
	provider, err := p.Provider()
	if err != nil || len(provider.Fields.Fields) == 0 {
		return
	}
	var text strings.Builder
	for i, f := range provider.Fields.Fields {
		kind := "any"
		if f.Type.Shape == names.ShapeString {
			kind = "string | undefined"
		}
		// A setting's name may be a reserved word, which only an export list takes.
		fmt.Fprintf(&text, "declare const setting%d: %s;\nexport { setting%[1]d as %[3]s };\n", i, kind, f.Name)
	}
	file := moduleFile(p.Import, "config")
	if out[file] == "" { // vault has classes in a module of this name
		out[file] = preamble
		out[moduleFile(p.Import, "")] += "export * as config from \"./config\";\n"
	}
	out[file] += text.String()
}

func (out files) addModule(p *names.Package, name string) error {
	members, err := p.Members(name)
	if err != nil {
		return err
	}
	m := &module{inputs: nested{space: "inputs."}, outputs: nested{space: "outputs."}}
	for _, member := range members {
		if member.Kind == names.KindModule {
			continue
		}
		// A member that cannot be used is left out, so that tsc reports it as a run would.
		if e, err := p.Entry(member.Token); err == nil {
			m.add(member.Name, e)
		}
	}
	file := cmp.Or(name, "index")
	imports := fmt.Sprintf("import * as inputs from \"./types/input/%s\";\n"+
		"import * as outputs from \"./types/output/%s\";\n", file, file)
	out[moduleFile(p.Import, name)] = preamble + imports + m.text.String()
	out[moduleFile(p.Import+"/types/input", name)] = preamble + m.inputs.text.String()
	out[moduleFile(p.Import+"/types/output", name)] = preamble + m.outputs.text.String()
	return nil
}

func (m *module) add(name string, e *names.Entry) {
	switch e.Kind {
	case names.KindEnum:
		fmt.Fprintf(&m.text, "export declare const %s: {\n", name)
		for _, v := range e.Values {
			value, _ := json.Marshal(v.Value) // a string or a number
			fmt.Fprintf(&m.text, "  readonly %s: %s;\n", property(v.Name), value)
		}
		fmt.Fprintf(&m.text, "};\nexport type %s = (typeof %[1]s)[keyof typeof %[1]s];\n", name)
	case names.KindFunction:
		m.function(name, e.Fields)
	case names.KindProvider:
		m.class(name, e.Fields, "ProviderResource", "ResourceOptions", "")
	default:
		get := fmt.Sprintf("  static get(name: string, id: pulumi.Input<string>, state?: pulumi.Inputs, "+
			"opts?: pulumi.CustomResourceOptions): %s;\n", name)
		m.class(name, e.Fields, "CustomResource", "CustomResourceOptions", get)
	}
}

// argsMark returns "?" if a program need give no argument.
func argsMark(o *names.Object) string {
	if slices.ContainsFunc(o.Fields, func(f *names.Field) bool { return f.Is(names.Required) }) {
		return ""
	}
	return "?"
}

func (m *module) class(name string, o *names.Object, base, options, statics string) {
	fmt.Fprintf(&m.text, "export declare class %s extends pulumi.%s {\n"+
		"%s  static isInstance(value: unknown): value is %[1]s;\n", name, base, statics)
	fmt.Fprintf(&m.text, "  constructor(name: string, args%s: %sArgs, opts?: pulumi.%s);\n", argsMark(o), name, options)
	for _, f := range o.Fields {
		if f.Is(names.Output) {
			t := m.outputs.typeOf(f, place{name: name, use: asOutput, outside: true})
			if !f.Is(names.Present) {
				t += " | undefined"
			}
			fmt.Fprintf(&m.text, "%s  readonly %s: pulumi.Output<%s>;\n", docComment(f), property(f.Name), t)
		}
	}
	m.text.WriteString("}\n" + m.inputs.declare(name+"Args", o, place{name: name, use: asInput, outside: true}))
}

func (m *module) function(name string, o *names.Object) {
	stem := capital(name)
	fmt.Fprintf(&m.text, "export declare function %s(args%s: %sArgs, opts?: pulumi.InvokeOptions): "+
		"globalThis.Promise<%[3]sResult>;\n", name, argsMark(o), stem)
	fmt.Fprintf(&m.text, "export declare function %sOutput(args%s: %sOutputArgs, opts?: pulumi.InvokeOutputOptions): "+
		"pulumi.Output<%[3]sResult>;\n", name, argsMark(o), stem)
	m.text.WriteString(m.inputs.declare(stem+"Args", o, place{name: stem, use: asPlain, outside: true}))
	outputArgs := place{name: stem, use: asInput, suffix: "Args", outside: true}
	m.text.WriteString(m.inputs.declare(stem+"OutputArgs", o, outputArgs))
	m.text.WriteString(m.outputs.declare(stem+"Result", o, place{name: stem, use: asOutput, outside: true}))
}
