package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/testbed"
	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/install"
	"github.com/cairn/cairn/providers/terraform/plugin"
)

func realSchema(t *testing.T, p *names.Package) *plugin.Schema {
	t.Helper()
	installer := install.New(driver.InstallOptions{Paths: []string{testbed.Providers(t, p.Name)}, Cache: t.TempDir()})
	binary, err := installer.Locate(t.Context(), install.Want{Source: p.Source, Version: p.Version})
	if err != nil {
		t.Fatalf("the testbed lacks %s %s: %v", p.Source, p.Version, err)
	}
	schema, err := plugin.LoadSchema(t.Context(), plugin.Launch{Name: p.Name, Path: binary.Path})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

// TestTablesCoverRealSchemas checks the embedded tables from the other side: every resource type of the pinned
// provider has a class, and every attribute that a program must set has an input.
func TestTablesCoverRealSchemas(t *testing.T) {
	for _, name := range []string{"aws", "local", "null", "random", "time", "tls"} {
		t.Run(name, func(t *testing.T) {
			p := names.ByName(name)
			schema, classes := realSchema(t, p), map[string]*names.Entry{}
			var collect func(module string)
			collect = func(module string) {
				members, _ := p.Members(module)
				for _, m := range members {
					if m.Kind == names.KindModule {
						collect(m.Token)
					} else if e, err := p.Entry(m.Token); err == nil && e.Kind == names.KindResource {
						classes[e.Native] = e
					}
				}
			}
			collect("")
			for _, native := range schema.Resources() {
				block, err := schema.Resource(native)
				if err != nil || classes[native] == nil {
					t.Errorf("%s has no class: %v", native, err)
					continue
				}
				checkRequired(t, native, block.Type, classes[native].Fields, 3)
			}
		})
	}
}

func checkRequired(t *testing.T, at string, schema *plugin.Type, fields *names.Object, depth int) {
	for _, a := range schema.Attributes {
		f := fields.ByNative(a.Name, names.Input)
		switch {
		case f == nil && a.Required:
			t.Errorf("%s.%s has no input", at, a.Name)
		case f != nil && !fits(f, a):
			t.Errorf("%s.%s does not fit %s", at, a.Name, f.Name)
		case f != nil && f.Type.Inner() != nil && depth > 0:
			checkRequired(t, at+"."+a.Name, a.Type.Innermost(), f.Type.Inner(), depth-1)
		}
	}
}

func TestClassThatOnlyResemblesATypeIsRefused(t *testing.T) {
	class := func(name, properties string) map[string]string {
		return map[string]string{
			"x.js": "X.__pulumiType = 'random:index/x:" + name + "';\n",
			"x.d.ts": "export declare class " + name + " extends pulumi.CustomResource {\n constructor(name: string);\n}\n" +
				"export interface " + name + "Args {\n" + properties + "\n}\n",
		}
	}
	schema := realSchema(t, names.ByName("random"))
	generate := func(files map[string]string) (*names.Entry, []error) {
		kit, err := readSDK("random", files)
		if err != nil {
			t.Fatal(err)
		}
		m := &mapper{overlay: &overlay{Prefix: "random"}, schema: schema}
		return m.table(kit)[0], m.faults
	}

	e, faults := generate(class("Pet", `/** A "comment"; {. */ keepers?: pulumi.Input<{[key: string]: pulumi.Input<string>;} | undefined>;
		length?: pulumi.Input<number>; prefix?: string; separator?: string;`))
	if faults != nil || e.Native != "random_pet" || e.Fields.ByName("keepers").Type.Shape != names.ShapeMap {
		t.Errorf("got %+v and %v", e, faults)
	}
	if _, faults = generate(class("Pet", "species: string; legs: number; prefix?: string;")); len(faults) != 1 || !strings.Contains(faults[0].Error(), "shares only") {
		t.Errorf("got %v", faults)
	}
	if e, _ = generate(class("Dice", "sides: number;")); e.Unsupported == "" {
		t.Errorf("got %+v", e)
	}
}

func TestEveryOverlayHasItsTable(t *testing.T) {
	overlays, err := readOverlays()
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range overlays {
		_, err := os.Stat(filepath.Join("..", "tables", o.name+".zip"))
		if p := names.ByName(o.name); err != nil || p == nil || p.SDK != o.SDK || p.Version != o.Version {
			t.Errorf("the table of %s is missing or stale: run go generate in providers/names", o.name)
		}
	}
}
