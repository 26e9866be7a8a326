package main

import (
	"bytes"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
)

const module = "github.com/cairn/cairn/"

// packages holds a module's packages by their path within it, such as "engine/auto".
type packages map[string]*types.Package

// load reads the types of the module in a folder, as the compiler exports them.
func load(dir string) (packages, error) {
	const format = "{{.ImportPath}} {{.Export}}"
	list := exec.Command("go", "list", "-export", "-deps", "-f", format, "./engine/...", "./state/...")
	var complaints bytes.Buffer
	list.Dir, list.Stderr = dir, &complaints
	listing, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w\n%s", err, &complaints)
	}
	files := map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		files[path] = file
	}
	open := func(path string) (io.ReadCloser, error) { return os.Open(files[path]) }
	imports := importer.ForCompiler(token.NewFileSet(), "gc", open)
	loaded := packages{}
	for path, file := range files {
		if within, own := strings.CutPrefix(path, module); own && file != "" {
			if loaded[within], err = imports.Import(path); err != nil {
				return nil, err
			}
		}
	}
	return loaded, nil
}

// lookup returns what a name such as "engine/auto.Stack" stands for, or nil.
func (p packages) lookup(name string) types.Object {
	path, name, _ := strings.Cut(name, ".")
	if p[path] == nil {
		return nil
	}
	return p[path].Scope().Lookup(name)
}
