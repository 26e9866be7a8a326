package bundler

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/jsruntime/tsconfig"
)

// readTSConfig reads the file that the project names, or else the tsconfig.json beside the entry point, or else the
// project's. Entry ends in a slash if it is a folder.
func readTSConfig(dir, entry, named string) (tsconfig.Config, error) {
	name := "tsconfig.json"
	if named != "" {
		name = named
	}
	for _, folder := range []string{filepath.Dir(entry), dir} {
		path := name
		if !filepath.IsAbs(name) {
			path = filepath.Join(folder, name)
		}
		if _, err := os.Stat(path); err == nil {
			return tsconfig.Read(path)
		}
	}
	if named != "" {
		return tsconfig.Config{}, fmt.Errorf("runtime.options.tsconfig names %s, which does not exist", named)
	}
	return tsconfig.Config{}, nil
}

// typeScript is what a tsconfig means for the code that runs. The defaults are those of Pulumi's Node host, which
// sets target and module unless the file itself does: the values of a file that it extends do not count.
type typeScript struct {
	config tsconfig.Config
	// interop is esModuleInterop, defineFields is useDefineForClassFields, and legacyDecorators is
	// experimentalDecorators.
	interop, defineFields, legacyDecorators bool
}

// targetBeforeFields matches the targets that have no class fields of their own.
var targetBeforeFields = regexp.MustCompile(`^es([356]|201\d|202[01])$`)

func newTypeScript(config tsconfig.Config, esModule bool) typeScript {
	own := func(name, otherwise string) string {
		if text, ok := config.Own[name].(string); ok {
			return strings.ToLower(text)
		}
		return otherwise
	}
	flag := func(name string, otherwise bool) bool {
		if value, ok := config.Options[name].(bool); ok {
			return value
		}
		return otherwise
	}
	target := own("target", "es2020")
	if esModule {
		target = own("target", "es2022")
	}
	// What `cairn types` writes is not committed, so a program must run the same with it and without it.
	cairnDefaults := config.Path == "" || slices.ContainsFunc(config.Bases, isEditorTypes)
	return typeScript{
		config:           config,
		interop:          flag("esModuleInterop", cairnDefaults || own("module", "nodenext") != "commonjs"),
		defineFields:     flag("useDefineForClassFields", !targetBeforeFields.MatchString(target)),
		legacyDecorators: flag("experimentalDecorators", cairnDefaults),
	}
}

func isEditorTypes(base string) bool { return strings.Contains(base, ".cairn/types") }

// forFile returns the options with which esbuild transpiles one file.
func (t typeScript) forFile() string {
	options := t.decided()
	for _, name := range []string{
		"strict", "alwaysStrict", "verbatimModuleSyntax", "importsNotUsedAsValues", "preserveValueImports",
		"jsx", "jsxFactory", "jsxFragmentFactory", "jsxImportSource",
	} {
		if value, ok := t.config.Options[name]; ok {
			options[name] = value
		}
	}
	return toJSON(map[string]any{"compilerOptions": options})
}

// forBundle returns the options with which esbuild also finds files, by paths and baseUrl.
func (t typeScript) forBundle() string {
	config := map[string]any{"compilerOptions": t.decided()}
	if t.config.Path != "" {
		config["extends"] = t.config.Path
	}
	return toJSON(config)
}

func (t typeScript) decided() map[string]any {
	return map[string]any{"useDefineForClassFields": t.defineFields, "experimentalDecorators": t.legacyDecorators}
}

// supports returns the syntax that esbuild must rewrite. Defined fields become calls, so that the interop helper
// defineField can keep `readonly url!: Output<string>` from erasing what the base class set.
func (t typeScript) supports() map[string]bool {
	syntax := GojaSupports()
	if t.defineFields {
		syntax["class-field"] = false
	}
	return syntax
}

// warnings names the settings that would change the code, and are not obeyed.
func (t typeScript) warnings() []string {
	var warnings []string
	name := filepath.Base(t.config.Path)
	if t.config.Options["emitDecoratorMetadata"] == true {
		warnings = append(warnings, name+": emitDecoratorMetadata has no effect, since Cairn does not read types")
	}
	for _, base := range t.config.Missing {
		if !isEditorTypes(base) {
			warnings = append(warnings, name+" extends "+base+", which was not found, so its options have no effect")
		}
	}
	return warnings
}

// GojaSupports lists the syntax of ES2022 that esbuild must rewrite for goja.
func GojaSupports() map[string]bool {
	return map[string]bool{"async-generator": false, "for-await": false, "dynamic-import": false, "hashbang": false}
}

// toJSON is for values that always marshal, such as those that were read from JSON.
func toJSON(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}
