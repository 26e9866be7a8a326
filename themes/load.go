package themes

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/userfile"
)

//go:embed builtin/*.yaml
var builtIn embed.FS

// DefaultName is the theme that is used when no other is, and that a theme file extends unless it names another.
const DefaultName = "dark"

const extension = ".yaml"

// Default returns the default theme.
func Default() Theme {
	theme, err := loadBuiltIn(DefaultName)
	if err != nil {
		panic(err) // the file is embedded, and tested
	}
	return theme
}

// Names lists the built-in themes and those in dir, which may be empty or missing.
func Names(dir string) []string {
	entries, _ := builtIn.ReadDir("builtin") // embedded
	own, _ := os.ReadDir(dir)                // a folder that cannot be read offers no themes
	var names []string
	for _, entry := range append(entries, own...) {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Load reads the theme of that name from dir, or else a built-in one. Beside an error it returns the default.
func Load(name, dir string) (Theme, error) {
	theme, err := load(strings.TrimSpace(name), dir)
	if err != nil {
		return Default(), err
	}
	return theme, nil
}

func load(name, dir string) (Theme, error) {
	if dir != "" {
		path := filepath.Join(dir, name+extension)
		var f file
		err := userfile.DecodeYAML(path, &f)
		if err == nil {
			return f.theme(path)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return Theme{}, err
		}
	}
	theme, err := loadBuiltIn(name)
	if errors.Is(err, fs.ErrNotExist) {
		return theme, fmt.Errorf("there is no theme named %q: choose from %s", name, strings.Join(Names(dir), ", "))
	}
	return theme, err
}

func loadBuiltIn(name string) (Theme, error) {
	data, err := builtIn.ReadFile("builtin/" + strings.ToLower(name) + extension)
	var f file
	if err == nil {
		err = yaml.Unmarshal(data, &f)
	}
	if err != nil {
		return Theme{}, err
	}
	return f.theme("")
}

type file struct {
	Extends yaml.Node            `yaml:"extends"`
	Colors  map[string]yaml.Node `yaml:"colors"`
	Basic   map[string]yaml.Node `yaml:"basic"`
	Other   map[string]yaml.Node `yaml:",inline"`
}

// theme checks a theme file. A built-in one has no path.
func (f *file) theme(path string) (Theme, error) {
	var faults []fault
	for key, node := range f.Other {
		faults = append(faults, faultAt(node, "%q is not a part of a theme: expected extends, colors or basic", key))
	}
	var theme Theme
	switch base := f.Extends.Value; {
	case base != "":
		var err error
		if theme, err = loadBuiltIn(base); err != nil {
			choices := strings.Join(Names(""), ", ")
			faults = append(faults, faultAt(f.Extends, "%q is not a built-in theme: choose from %s", base, choices))
		}
	case path != "":
		theme = Default()
	}
	faults = slices.Concat(faults, theme.Colors.set(f.Colors), theme.Basic.set(f.Basic))
	if len(faults) > 0 {
		first := slices.MinFunc(faults, func(a, b fault) int { return a.line - b.line })
		return Theme{}, fmt.Errorf("%s:%d: %s", path, first.line, first.message)
	}
	return theme, nil
}

type fault struct {
	line    int
	message string
}

func faultAt(node yaml.Node, format string, args ...any) fault {
	return fault{line: node.Line, message: fmt.Sprintf(format, args...)}
}

func (p *Palette) set(colors map[string]yaml.Node) (faults []fault) {
	for name, node := range colors {
		role := slices.Index(roleNames(), strings.ToLower(name))
		color, ok := ParseColor(node.Value)
		switch {
		case role < 0:
			choices := strings.Join(roleNames(), ", ")
			faults = append(faults, faultAt(node, "%q is not a role: choose from %s", name, choices))
		case node.Tag == "!!null":
			const advice = `write "#rrggbb" in quotes, since # starts a comment`
			faults = append(faults, faultAt(node, "%s has no colour: %s", name, advice))
		case !ok:
			const expected = `"#rrggbb", 0 to 255, a name such as bright-red, or default`
			faults = append(faults, faultAt(node, "%q is not a colour: expected %s", node.Value, expected))
		default:
			p[role] = color
		}
	}
	return faults
}
