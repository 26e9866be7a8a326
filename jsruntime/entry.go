package jsruntime

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dop251/goja"
	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/cairn/cairn/engine/event"
)

// A program that declares nothing deletes everything. So whatever is only mistaken for a program is refused here: a
// data file, an empty file, and a main function that nothing would call.

// entryError is a fault in the choice of the entry point, which has no place in any file.
type entryError string

func (e entryError) Error() string { return string(e) }

// resolveEntry finds the file that the program starts at.
func (b *builder) resolveEntry(pass esbuild.PluginBuild) (esbuild.OnResolveResult, error) {
	b.entryFile = b.entry
	if !b.inline {
		path, from := b.entry, b.files.dir
		if strings.HasSuffix(b.entry, "/") {
			// Given any other way, a folder loses to a file that has its name, such as network/network.ts.
			path, from = "./", b.entry
		}
		found := pass.Resolve(path, esbuild.ResolveOptions{Kind: esbuild.ResolveJSImportStatement, ResolveDir: from})
		if len(found.Errors) > 0 && found.Errors[0].Location != nil {
			return esbuild.OnResolveResult{Errors: found.Errors[:1]}, nil // such as a package.json that does not parse
		}
		if len(found.Errors) > 0 || slices.Contains([]string{".json", ".css", ".txt"}, filepath.Ext(found.Path)) {
			return esbuild.OnResolveResult{}, b.noEntry()
		}
		b.entryFile, b.entryWarnings = found.Path, b.otherEntries(found.Path)
	}
	text, err := b.files.read(b.entryFile)
	if err == nil && !b.test && strings.TrimSpace(text) == "" {
		const advice = "restore it, or run `cairn destroy` to delete a stack's resources"
		err = entryError(fmt.Sprintf("the program %s is empty: %s", b.files.name(b.entryFile), advice))
	}
	return esbuild.OnResolveResult{Path: b.entryFile}, err
}

func (b *builder) noEntry() error {
	if strings.HasSuffix(b.entry, "/") {
		const advice = "add index.ts or index.js, or name the file as `main` in the project file"
		return entryError(fmt.Sprintf("no program in %s: %s", filepath.Clean(b.entry), advice))
	}
	return entryError(fmt.Sprintf("the program %s does not exist: check `main` in the project file", b.entry))
}

// otherEntries warns where Pulumi's Node host would start a folder's program at another file.
func (b *builder) otherEntries(chosen string) []string {
	if !strings.HasSuffix(b.entry, "/") {
		return nil
	}
	other := ""
	if filepath.Base(chosen) == "index.ts" {
		other = filepath.Join(filepath.Dir(chosen), "index.js")
	}
	manifest, _ := readManifest(b.entry) // a project need not have one
	if main := mainExport(manifest.Exports); main != "" {
		other = filepath.Join(b.entry, main)
	}
	otherInfo, otherErr := os.Stat(other)
	chosenInfo, chosenErr := os.Stat(chosen)
	if otherErr != nil || chosenErr != nil || os.SameFile(otherInfo, chosenInfo) {
		return nil
	}
	const warning = "the program starts at %s, where Pulumi would start at %s: name one as `main` in the project file"
	return []string{fmt.Sprintf(warning, b.files.name(chosen), b.files.name(other))}
}

// mainExport returns the file that package.json's exports gives for the package itself, or "".
func mainExport(exports any) string {
	conditions, _ := exports.(map[string]any)
	for _, key := range []string{".", "default", "require", "import"} {
		if value, ok := conditions[key]; ok {
			return mainExport(value)
		}
	}
	file, _ := exports.(string)
	return file
}

// uncalledMain returns an error if the entry module's default export is a function that will not be called, because
// named exports stand beside it. Pulumi refuses that in an ES module, and in CommonJS never calls a default export.
func uncalledMain(namespace *goja.Object) error {
	main, ok := namespace.Get("default").(*goja.Object)
	if !ok || !isFunction(main) || strings.HasPrefix(main.String(), "class") {
		return nil
	}
	named := namedExports(namespace, main)
	if len(named) == 0 {
		return nil
	}
	const message = "the entry file exports both a default function and %s, so the function would never be called: " +
		"return the outputs from the function, or call it yourself and keep only named exports"
	return &event.ProgramError{Message: fmt.Sprintf(message, strings.Join(named, ", "))}
}

// namedExports lists what a module exports beside its default export. A CommonJS module arrives as the default export
// with copies of its properties, which do not count. Nor does a type that is exported again, which is undefined.
func namedExports(namespace, whole *goja.Object) []string {
	return slices.DeleteFunc(namespace.Keys(), func(key string) bool {
		value := namespace.Get(key)
		if key == "default" || goja.IsUndefined(value) {
			return true
		}
		// Every function has a name and a length, so having the key does not make it a copy.
		return whole.Get(key) != nil && (!isFunction(whole) || value.SameAs(whole.Get(key)))
	})
}

func isFunction(v goja.Value) bool {
	_, ok := goja.AssertFunction(v)
	return ok
}
