package bundler

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// A program that declares nothing deletes every resource. So a file that may only have been mistaken for the program
// is refused here: a data file, or an empty file.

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
