// Package typings writes TypeScript declarations for the SDK and for provider packages, so that editors complete
// a program and tsc checks it.
package typings

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/providers/names"
)

// Folder is where declarations go, below a project's folder. Write owns everything in it.
const Folder = ".cairn/types"

// Config is the tsconfig file that a project's own must extend.
const Config = "./" + Folder + "/tsconfig.json"

// files holds content by slash-separated path.
type files map[string]string

// Write replaces a project's declarations with those of the SDK, given as its source, and of the packages. It gives
// the project a tsconfig.json if it has none, and reports whether the project's leads to the declarations.
func Write(project string, sdk fs.FS, packages []*names.Package) (configured bool, err error) {
	out, paths := files{".gitignore": "*\n"}, map[string][]string{}
	if err := out.addSDK(sdk, paths, !hasNodeTypes(project)); err != nil {
		return false, err
	}
	for _, p := range packages {
		if err := out.addPackage(p, sdk); err != nil {
			return false, fmt.Errorf("%s: %w", p.Import, err)
		}
		paths[p.Import] = []string{"./" + moduleFile(p.Import, p.Root)}
		paths[p.Import+"/*"] = []string{"./" + p.Import + "/*"}
	}
	out.addFallbacks(paths)
	config, err := json.MarshalIndent(map[string]any{"compilerOptions": map[string]any{
		"strict": true, "noEmit": true, "allowJs": true, "skipLibCheck": true,
		"esModuleInterop": true, "resolveJsonModule": true,
		"target": "es2022", "lib": []string{"es2023"}, "module": "preserve", "moduleResolution": "bundler", "paths": paths,
		"typeRoots": typeRoots(project), "experimentalDecorators": true,
	}}, "", "  ")
	if err != nil {
		return false, err
	}
	out["tsconfig.json"] = string(config) + "\n"
	if err := out.replace(filepath.Join(project, Folder)); err != nil {
		return false, err
	}

	own := filepath.Join(project, "tsconfig.json")
	text, err := os.ReadFile(own)
	if errors.Is(err, fs.ErrNotExist) {
		return true, os.WriteFile(own, fmt.Appendf(nil, "{\n  \"extends\": %q\n}\n", Config), 0o644)
	}
	return strings.Contains(string(text), Folder), err
}

func (out files) replace(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, content := range out {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func hasNodeTypes(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, "node_modules", "@types", "node")); err == nil {
		return true
	}
	return filepath.Dir(dir) != dir && hasNodeTypes(filepath.Dir(dir))
}

// addSDK copies the SDK's source, marked so that a project's own compiler options find no fault in it.
func (out files) addSDK(sdk fs.FS, paths map[string][]string, withNode bool) error {
	header := "// @ts-nocheck\n"
	if withNode {
		var node strings.Builder
		for _, name := range []string{"Buffer", "TextDecoder", "TextEncoder", "URL", "URLSearchParams"} {
			fmt.Fprintf(&node, "declare var %s: any;\ntype %s = any;\n", name, name)
		}
		const globals = "__dirname __filename atob btoa clearInterval clearTimeout console exports module " +
			"process queueMicrotask require setImmediate setInterval setTimeout structuredClone"
		for name := range strings.FieldsSeq(globals) {
			fmt.Fprintf(&node, "declare var %s: any;\n", name)
		}
		out["node.d.ts"] = node.String()
	}
	paths["@cairn/test"] = []string{"./sdk/globals/testing/api.ts"}
	return fs.WalkDir(sdk, ".", func(file string, _ fs.DirEntry, err error) error {
		module, isSource := strings.CutSuffix(file, ".ts")
		if err != nil || !isSource {
			return err
		}
		source, err := fs.ReadFile(sdk, file)
		reference := ""
		switch top, rest, _ := strings.Cut(module, "/"); {
		case top == "node" && withNode:
			out["node.d.ts"] += fmt.Sprintf("declare module %q;\ndeclare module %q;\n", rest, "node:"+rest)
		case rest == "index" && names.ByName(top) == nil:
			paths["@pulumi/"+top], paths["@pulumi/"+top+"/*"] = []string{"./sdk/" + file}, []string{"./sdk/" + top + "/*"}
			if withNode {
				reference = "/// <reference path=\"../../node.d.ts\" />\n"
			}
		}
		out[path.Join("sdk", file)] = header + reference + string(source)
		return err
	})
}
