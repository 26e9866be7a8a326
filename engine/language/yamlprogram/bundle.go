// Package yamlprogram runs programs in Pulumi's YAML language on the engine.
package yamlprogram

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/userfile"
)

const (
	bundleFormat  = "cairn-yaml"
	bundleVersion = 1
)

// Bundle is a program that has been read and checked. It does not change, and may run many times at once.
type Bundle struct {
	stored   stored
	root     *yaml.Node
	template *template
	// warnings names the top-level keys of the program's file that are ignored.
	warnings []string
}

// stored is a bundle as history holds it. Format comes first, as IsBundle expects.
type stored struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	File    string `json:"file"`
	Source  string `json:"source"`
}

// Build reads a project's program: what its compiler prints, if it names one; else Main.json or Main.yaml in the
// project's folder, or in the one that `main` names; else the project file itself. A fault in the program is an
// *event.ProgramError.
func Build(ctx context.Context, p *project.Project, environ []string) (*Bundle, error) {
	var runtime struct{ Options struct{ Compiler string } }
	_ = p.Decode("runtime", &runtime) // `runtime: yaml` is no map, and has no options
	if words := strings.Fields(runtime.Options.Compiler); len(words) > 0 {
		var faults bytes.Buffer
		compiler := exec.CommandContext(ctx, words[0], words[1:]...)
		compiler.Dir, compiler.Env, compiler.Stderr = p.Dir(), append([]string{}, environ...), &faults
		source, err := compiler.Output()
		if err != nil {
			message := fmt.Sprintf("the compiler `%s` failed: %v\n%s", runtime.Options.Compiler, err, &faults)
			return nil, &event.ProgramError{Message: strings.TrimSpace(message)}
		}
		return build(p, "(compiled)", source)
	}
	path, err := sourcePath(p)
	if err != nil {
		return nil, err
	}
	source, err := userfile.Read(path, userfile.MaxYAMLSize)
	if err != nil {
		return nil, &event.ProgramError{Message: err.Error(), Cause: err}
	}
	file, err := filepath.Rel(p.Dir(), path)
	if err != nil {
		return nil, err
	}
	return build(p, filepath.ToSlash(file), source)
}

// build parses a program, and checks that no part of it lies where it would be ignored.
func build(p *project.Project, file string, source []byte) (*Bundle, error) {
	b, err := parse(file, source)
	if err != nil {
		return nil, err
	}
	if file != filepath.Base(p.Path()) {
		if err := checkSeparateFile(p, b); err != nil {
			return nil, err
		}
		for _, key := range unreadKeys(b.root) {
			warning := fmt.Sprintf("%s:%d: %s is ignored: a YAML program has no such section", file, key.Line, key.Value)
			b.warnings = append(b.warnings, warning)
		}
	}
	if err := cmp.Or(checkTopLevel(b.root), checkSections(b.root, b.template), checkRequiredVersion(b.root)); err != nil {
		return nil, b.fault(err)
	}
	return b, nil
}

// checkSeparateFile checks a program that is not in the project file, which must then hold no part of one.
func checkSeparateFile(p *project.Project, b *Bundle) error {
	own := filepath.Base(p.Path())
	if key := programSection(p); key != nil && len(project.Field(p.Root(), key.Value).Content) > 0 {
		return &event.ProgramError{
			Message: fmt.Sprintf("%s would not be read, since the program is %s; move it there", key.Value, b.stored.File),
			Source:  resource.Position{File: own, Line: key.Line},
		}
	}
	if fault, found := errors.AsType[*expression.Error](checkTopLevel(p.Root())); found {
		return &event.ProgramError{Message: fault.Err.Error(), Source: resource.Position{File: own, Line: fault.Line}}
	}
	if len(b.root.Content) == 0 {
		message := fmt.Sprintf("the program %s is empty; to declare nothing, write `resources: {}`", b.stored.File)
		return &event.ProgramError{Message: message}
	}
	return nil
}

// Packages lists the package that provides each resource and function in the program, with repeats.
func (b *Bundle) Packages() (packages []string) {
	add := func(token *expr) {
		pkg := resource.Type(token.Value.Text()).Package()
		packages = append(packages, cmp.Or(names.ComponentProvider(pkg), pkg))
	}
	for _, d := range b.template.declarations {
		if d.section == resourceSection {
			add(d.Field("type"))
		}
	}
	_ = b.template.walk(func(e *expr) error { // it fails only if this does
		if call, ok := invocationOf(e); ok {
			add(call.token)
		}
		return nil
	})
	return packages
}

func sourcePath(p *project.Project) (string, error) {
	main := filepath.Join(p.Dir(), p.Main)
	candidates := []string{main}
	for _, name := range []string{"Main.json", "Main.yaml", filepath.Base(p.Path())} {
		candidates = append(candidates, filepath.Join(main, name))
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, nil
		}
	}
	message := fmt.Sprintf("`main: %s` leads to no YAML file, and to no folder with a Main.yaml", p.Main)
	return "", &event.ProgramError{Message: message}
}

func parse(file string, source []byte) (*Bundle, error) {
	b := &Bundle{stored: stored{Format: bundleFormat, Version: bundleVersion, File: file, Source: string(source)}}
	root, text, err := project.ParseYAML(file, source)
	if err == nil {
		b.stored.Source, b.root = text, root
		b.template, err = parseTemplate(root)
	}
	if err != nil {
		return nil, b.fault(err)
	}
	return b, nil
}

// IsBundle reports whether stored bytes are a YAML program's.
func IsBundle(data []byte) bool {
	return bytes.HasPrefix(data, []byte(`{"format":"`+bundleFormat+`"`))
}

// ParseBundle reads what Bytes wrote.
func ParseBundle(data []byte) (*Bundle, error) {
	var s stored
	if err := json.Unmarshal(data, &s); err != nil || s.Format != bundleFormat {
		return nil, errors.New("the stored YAML program is damaged")
	}
	if err := formats.Check("the stored YAML program", s.Version, bundleVersion); err != nil {
		return nil, err
	}
	return parse(s.File, []byte(s.Source))
}

// Bytes returns the bundle for history. It holds the program's text, and so any secret typed there.
func (b *Bundle) Bytes() []byte {
	data, _ := json.Marshal(b.stored) // strings and a number cannot fail
	return data
}

// Digest returns the SHA-256 of Bytes in hex. It is the same on every machine.
func (b *Bundle) Digest() string {
	sum := sha256.Sum256(b.Bytes())
	return hex.EncodeToString(sum[:])
}

// Files lists the program's source, relative to the project's folder.
func (b *Bundle) Files() []string { return []string{b.stored.File} }

// Options is what a program needs from its surroundings.
type Options struct {
	// Dir is the project's folder.
	Dir string
	// WorkDir is the base of relative paths. The default is Dir.
	WorkDir string
	// Listed names the providers that the project file lists, and Derived describes one of them. Both may be nil.
	Listed  []string
	Derived func(ctx context.Context, name string) (*names.Package, error)
	// Components runs the SDK's components. If it is nil, there are none.
	Components engine.Components
}

// Program returns the bundle as the engine runs it.
func (b *Bundle) Program(o Options) engine.Program {
	o.WorkDir = cmp.Or(o.WorkDir, o.Dir)
	return engine.Func(func(ctx context.Context, m engine.Monitor) error {
		for _, warning := range b.warnings {
			m.Log(event.Warning, "", warning)
		}
		// The program's first failure stops its components too.
		runCtx, cancel := context.WithCancel(ctx)
		defer cancel()
		var program engine.Program = engine.Func(func(_ context.Context, m engine.Monitor) error {
			return newEvaluator(runCtx, cancel, m, b, o).execute()
		})
		if o.Components != nil {
			program = engine.WithComponents(program, o.Components)
		}
		err := program.Run(runCtx, m)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		default:
			return b.fault(err)
		}
	})
}
