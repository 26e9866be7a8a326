// Package jsruntime runs a JavaScript or TypeScript program against the engine. Build turns the program's files into
// a Bundle with esbuild, and Bundle.Program runs it in goja on the embedded SDK. No package outside this folder
// uses either. The type run, in run.go, lists the parts of a running program and says which goroutine owns them.
package jsruntime

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"

	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
)

const (
	// firstFormat links every program as an ES module, and runs with goja's own locale functions and with
	// sdk/pulumi/firstRelease.ts. bundleFormat has modules and names as Node has them.
	firstFormat  = 1
	bundleFormat = 2
	// bundleName is what goja calls the bundle's code. It tells the program's stack frames from the SDK's.
	bundleName = "cairn:bundle"
)

// Bundle is a whole program, with its sources and without the SDK. It is immutable and safe for concurrent use.
type Bundle struct {
	stored   storedBundle
	bytes    func() []byte
	digest   func() string
	compiled func() (*goja.Program, error)
	sources  func() (*sourcemap.Consumer, error)
	// tree parses the code again, which few runs need.
	tree func() (*ast.Program, error)

	// These are known only of a bundle that was built, and not of one that was read.
	imports           []string
	unlikeFirstFormat bool
}

// storedBundle is the format that history keeps. Code is a function body that finds everything outside itself
// through `require` and `__cairn`; later releases must keep supplying both.
type storedBundle struct {
	Format    int      `json:"format"`
	Files     []string `json:"files"`
	Code      string   `json:"code"`
	SourceMap string   `json:"sourceMap"`
	// Warnings are the build's, which each run shows.
	Warnings []string `json:"warnings,omitempty"`
	// Aliases has an earlier URN for some of the program's resources, by their present URNs.
	Aliases map[resource.URN]resource.URN `json:"aliases,omitempty"`
}

func newBundle(stored storedBundle) *Bundle {
	b := &Bundle{
		stored: stored,
		bytes: sync.OnceValue(func() []byte {
			data, _ := json.Marshal(stored) // strings and numbers always marshal
			return data
		}),
		compiled: sync.OnceValues(func() (*goja.Program, error) {
			// A throw keeps its place only outside an async function, so one is used only where it may be needed.
			return compileFunction(bundleName, "require, __cairn", stored.Code, strings.Contains(stored.Code, "await"))
		}),
		tree: sync.OnceValues(func() (*ast.Program, error) {
			return parseFunction(bundleName, "", stored.Code, strings.Contains(stored.Code, "await"))
		}),
		sources: sync.OnceValues(func() (*sourcemap.Consumer, error) {
			return sourcemap.Parse("", []byte(stored.SourceMap))
		}),
	}
	b.digest = sync.OnceValue(func() string {
		sum := sha256.Sum256(b.bytes())
		return hex.EncodeToString(sum[:])
	})
	return b
}

// wrapperLines is how many lines compileFunction puts before the body.
const wrapperLines = 1

// compileFunction compiles a script whose value is a function with the given body.
func compileFunction(name, parameters, body string, async bool) (*goja.Program, error) {
	tree, err := parseFunction(name, parameters, body, async)
	if err != nil {
		return nil, err
	}
	return goja.CompileAST(tree, false)
}

func parseFunction(name, parameters, body string, async bool) (*ast.Program, error) {
	keyword := "function"
	if async {
		keyword = "async function"
	}
	return parser.ParseFile(nil, name, "("+keyword+"("+parameters+"){\n"+body+"\n})", 0, parser.WithDisableSourceMaps)
}

// ParseBundle reads what Bytes wrote.
func ParseBundle(data []byte) (*Bundle, error) {
	var stored storedBundle
	err := json.Unmarshal(data, &stored)
	if newer := formats.Check("the bundle", stored.Format, bundleFormat); newer != nil {
		return nil, newer
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the bundle is damaged: %w", err)
	case stored.Format < 1 || stored.Code == "":
		return nil, fmt.Errorf("the bundle is damaged: it holds no program")
	}
	b := newBundle(stored)
	kept := slices.Clone(data)
	b.bytes = func() []byte { return kept }
	return b, nil
}

// Bytes returns the bundle for storing. It holds the program's text, with any secret that is written there. The
// caller must not change it.
func (b *Bundle) Bytes() []byte { return b.bytes() }

// Digest returns the SHA-256 of Bytes in hex. It does not depend on where the project lies.
func (b *Bundle) Digest() string { return b.digest() }

// Files lists the program's source files outside node_modules, relative to its folder and with forward slashes.
func (b *Bundle) Files() []string { return slices.Clone(b.stored.Files) }

// Imports lists the import paths that the runtime answers for, from the program's files and from its packages.
func (b *Bundle) Imports() []string { return slices.Clone(b.imports) }
