// Package template starts new projects. A template is a project's folder as in Pulumi: its project file may have a
// `template` section that asks for config, and any text file may hold ${PROJECT} and ${DESCRIPTION}.
package template

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// The limits of a template.
const (
	MaxFiles = 2000
	MaxSize  = 32 << 20
)

// Template is a folder that has been read into memory.
type Template struct {
	Name, Title, Description string
	// Quickstart is what the template has to say once a project has been made from it.
	Quickstart string
	// Catalogue is the folder or URL that it was found in, and empty for one that is built in.
	Catalogue string
	// Settings is the config to ask for, in order.
	Settings []Setting

	files       map[string]file
	projectFile string
}

// Setting is a config value that a template asks for. One that is left empty is not set.
type Setting struct {
	Key, Description, Default string
	Secret                    bool
}

type file struct {
	data       []byte
	executable bool
}

// Files lists the template's files in order, with forward slashes.
func (t *Template) Files() []string { return slices.Sorted(maps.Keys(t.files)) }

func projectFileIn(folder fs.FS, dir string) string {
	for _, name := range []string{"Cairn.yaml", "Cairn.yml", "Pulumi.yaml", "Pulumi.yml"} {
		if _, err := fs.Stat(folder, path.Join(dir, name)); err == nil {
			return name
		}
	}
	return ""
}

func read(folder fs.FS, name, catalogue string) (*Template, error) {
	t := &Template{Name: name, Catalogue: catalogue, files: map[string]file{}, projectFile: projectFileIn(folder, ".")}
	room := MaxSize
	err := fs.WalkDir(folder, ".", func(at string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".git", ".cairn", ".pulumi", "node_modules"}, entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir(), entry.Name() == ".git":
			return nil
		case !entry.Type().IsRegular():
			// A link could lead to any file of the user's, and copy it into the new project.
			return fmt.Errorf("%s is a link or a device; a template holds only files and folders", at)
		}
		f, err := readFile(folder, at, room)
		room -= len(f.data)
		if room < 0 || len(t.files) == MaxFiles {
			return fmt.Errorf("it is past the limit of %d files and %d MiB", MaxFiles, MaxSize>>20)
		}
		t.files[at] = f
		return err
	})
	if err == nil {
		err = t.describe()
	}
	if err != nil {
		return nil, fmt.Errorf("the template %s: %w", name, err)
	}
	return t, nil
}

func readFile(folder fs.FS, name string, room int) (file, error) {
	opened, err := folder.Open(name)
	if err != nil {
		return file{}, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return file{}, err
	}
	data, err := io.ReadAll(io.LimitReader(opened, int64(room)+1))
	return file{data: data, executable: info.Mode()&0o100 != 0}, err
}

func (t *Template) describe() error {
	root, _, err := project.ParseYAML(t.projectFile, t.files[t.projectFile].data)
	if err != nil {
		return err
	}
	text := func(n *yaml.Node, key string) string {
		if field := project.Field(n, key); field != nil && field.Tag != "!!null" {
			return field.Value
		}
		return ""
	}
	section := project.Field(root, "template")
	t.Title = cmp.Or(text(section, "displayName"), t.Name)
	t.Quickstart = text(section, "quickstart")
	ofProject := strings.ReplaceAll(text(root, "description"), "${DESCRIPTION}", "")
	t.Description = cmp.Or(text(section, "description"), ofProject)
	for key, value := range project.Entries(project.Field(section, "config")) {
		t.Settings = append(t.Settings, Setting{
			Key: key.Value, Description: text(value, "description"), Default: text(value, "default"),
			Secret: strings.EqualFold(text(value, "secret"), "true"),
		})
	}
	return nil
}

// render returns a file as the new project has it.
func (t *Template) render(at, name, description string) ([]byte, error) {
	data := t.files[at].data
	if at == t.projectFile {
		return renderProject(at, data, name, description)
	}
	if !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return data, nil
	}
	if path.Ext(at) == ".json" {
		quoted := resource.String(description).String()
		description = quoted[1 : len(quoted)-1]
	}
	return []byte(placeholders(name, description).Replace(string(data))), nil
}

func placeholders(name, description string) *strings.Replacer {
	return strings.NewReplacer("${PROJECT}", name, "${DESCRIPTION}", description)
}

// renderProject goes through the YAML tree, so that any description stays text.
func renderProject(at string, data []byte, name, description string) ([]byte, error) {
	root, _, err := project.ParseYAML(at, data)
	if err != nil {
		return nil, err
	}
	var fill func(*yaml.Node)
	fill = func(n *yaml.Node) {
		n.Value = placeholders(name, description).Replace(n.Value)
		for _, child := range n.Content {
			fill(child)
		}
	}
	fill(root)
	text := func(s string) *yaml.Node { return project.Node(resource.String(s)) }
	content := []*yaml.Node{text("name"), text(name)}
	if description != "" {
		content = append(content, text("description"), text(description))
	}
	for i := 0; i < len(root.Content); i += 2 {
		if !slices.Contains([]string{"name", "description", "template"}, root.Content[i].Value) {
			content = append(content, root.Content[i], root.Content[i+1])
		}
	}
	root.Content = content
	encoded, err := project.EncodeYAML(root)
	return []byte(encoded), err
}

// Conflicts lists the files in dir that Write would replace, and any project file that it would hide or be hidden by.
func (t *Template) Conflicts(dir string) []string {
	names := t.Files()
	if other := projectFileIn(os.DirFS(dir), "."); other != "" && other != t.projectFile {
		names = append(names, other)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
}

// Write puts a project in dir, over any files of the same names. It returns a function that puts back what was
// there, and on failure has called that itself.
func (t *Template) Write(dir, name, description string) (undo func(), err error) {
	var steps []func()
	undo = func() {
		for _, step := range slices.Backward(steps) {
			step()
		}
	}
	for _, at := range t.Files() {
		target, mode := filepath.Join(dir, at), fs.FileMode(0o666)
		if t.files[at].executable {
			mode = 0o777
		}
		first := len(steps)
		for missing := target; ; missing = filepath.Dir(missing) {
			if _, err := os.Lstat(missing); !errors.Is(err, fs.ErrNotExist) || missing == filepath.Dir(missing) {
				break
			}
			steps = slices.Insert(steps, first, func() { _ = os.Remove(missing) })
		}
		if old, err := os.ReadFile(target); err == nil {
			steps = append(steps, func() { _ = os.WriteFile(target, old, mode) })
		}
		data, err := t.render(at, name, description)
		if err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.WriteFile(target, data, mode))
		}
		if err != nil {
			undo()
			return nil, err
		}
	}
	return undo, nil
}
