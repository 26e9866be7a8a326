package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cairn/cairn/state/userfile"
)

// WorkspaceFile marks the root of a workspace.
const WorkspaceFile = "Cairn.workspace.yaml"

// ErrNotFound says that no folder on the way up holds a project file.
var ErrNotFound = errors.New("no Cairn.yaml or Pulumi.yaml here or in a folder above")

// Project is a project file.
type Project struct {
	*document
	Name, Description, Runtime string
	// Main is the entry point or its folder, relative to Dir, if the file names one.
	Main string
	// TSConfig is runtime.options.tsconfig: the file to use in place of tsconfig.json, if the project names one.
	TSConfig string
	// Backend is the URL of the project's state, if the file names one.
	Backend string
	// Refresh says that every preview and up reads the live objects first.
	Refresh bool
	// KeepHistory is how many updates each stack keeps, or 0 for all.
	KeepHistory int
	Providers   map[string]Provider
	// Declarations is keyed by full config key.
	Declarations map[string]Declaration
	// KnownRuntimes has the keys that each language adds, for Warnings. Whoever loads the project sets it.
	KnownRuntimes []RuntimeSettings

	stackConfigDir string
}

// Provider is a Terraform provider that the project lists.
type Provider struct {
	Source  string `yaml:"source"`
	Version string `yaml:"version"`
}

// Path returns the project file's path.
func (p *Project) Path() string { return p.path }

// Dir returns the project's folder.
func (p *Project) Dir() string { return filepath.Dir(p.path) }

// WorkDir returns the folder that the program and its providers run in, and where their relative paths start. As in
// Pulumi, that is Main if it is a folder, and otherwise the folder that holds it.
func (p *Project) WorkDir() string {
	main := filepath.Clean(p.Main)
	if !filepath.IsAbs(main) {
		main = filepath.Join(p.Dir(), main)
	}
	// If the folder is missing, return it all the same. Falling back on its parent would run the wrong files.
	isFolder := filepath.Ext(main) == ""
	if info, err := os.Stat(main); err == nil {
		isFolder = info.IsDir()
	} else if siblings, _ := fs.Glob(os.DirFS(filepath.Dir(main)), filepath.Base(main)+".*[jt]s"); len(siblings) > 0 {
		isFolder = false // a file named without its extension
	}
	if isFolder {
		return main
	}
	return filepath.Dir(main)
}

// Load reads a project file.
func Load(path string) (*Project, error) {
	d, err := readDocument(path)
	if err != nil {
		return nil, err
	}
	return d.project()
}

// Inline returns the project that a file in dir would be if it held only a name.
func Inline(dir, name string) (*Project, error) {
	d, err := parseDocument(filepath.Join(dir, fileNames()[0]), fmt.Appendf(nil, "name: %q\n", name))
	if err != nil {
		return nil, err
	}
	return d.project()
}

func (d *document) project() (*Project, error) {
	p := &Project{document: d, Runtime: d.runtime()}
	var sections struct {
		backend struct{ URL string }
		options struct{ Refresh string }
		history struct{ Keep int }
	}
	if err := d.refuseMisspelt(d.root, strictKeys(inProject)...); err != nil {
		return nil, err
	}
	for _, err := range []error{
		d.Decode("name", &p.Name), d.Decode("description", &p.Description), d.Decode("main", &p.Main),
		d.Decode("stackConfigDir", &p.stackConfigDir), d.section("backend", &sections.backend, inBackend),
		d.section("options", &sections.options, inOptions), d.section("history", &sections.history, inHistory),
		p.readTSConfig(), p.readProviders(), p.readConfig(),
	} {
		if err != nil {
			return nil, err
		}
	}
	if err := CheckName("project", p.Name); err != nil {
		return nil, d.errorf(Field(d.root, "name"), "%v", err)
	}
	if sections.history.Keep < 0 {
		return nil, d.errorf(Field(d.root, "history"), "history.keep must be a number of updates, or 0 for all")
	}
	if refresh := strings.ToLower(sections.options.Refresh); refresh != "" && refresh != "always" && refresh != "never" {
		return nil, d.errorf(Field(d.root, "options"), "options.refresh is always or never, not %q",
			sections.options.Refresh)
	}
	p.Backend, p.KeepHistory = sections.backend.URL, sections.history.Keep
	p.Refresh = strings.EqualFold(sections.options.Refresh, "always")
	return p, nil
}

// readConfig reads `config`, which in an old project file is text, and means what stackConfigDir does.
func (p *Project) readConfig() error {
	config := Field(p.root, "config")
	if config == nil || config.Tag != "!!str" {
		return p.readDeclarations()
	}
	if p.stackConfigDir != "" {
		return p.errorf(config, "config names a folder, and so does stackConfigDir; remove config")
	}
	// `config: size=2` is a mistake. If it were taken for a folder's name, no stack file would be found.
	folder := config.Value
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(p.Dir(), folder)
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return p.readDeclarations()
	}
	p.stackConfigDir = config.Value
	return nil
}

// section decodes a top-level map.
func (d *document) section(key string, v any, where place) error {
	n, err := d.mapping(key)
	if err != nil {
		return err
	}
	if err := d.refuseMisspelt(n, strictKeys(where)...); err != nil {
		return err
	}
	return d.Decode(key, v)
}

// runtime reads `runtime: name` or `runtime: {name, options}`.
func (d *document) runtime() string {
	n := Field(d.root, "runtime")
	if name := Field(n, "name"); name != nil {
		n = name
	}
	if n == nil || n.Value == "" {
		return "nodejs"
	}
	return strings.ToLower(n.Value)
}

func (p *Project) readTSConfig() error {
	n := p.RuntimeOption("tsconfig")
	if n == nil {
		return nil
	}
	return userfile.Locate(p.path, n.Decode(&p.TSConfig))
}

// readProviders reads entries of the form `name: {source, version}` or `name: source`.
func (p *Project) readProviders() error {
	listed, err := p.mapping("providers")
	p.Providers = map[string]Provider{}
	for key, value := range Entries(listed) {
		provider := Provider{Source: value.Value}
		if len(value.Content) > 0 {
			if err := p.refuseMisspelt(value, strictKeys(inProvider)...); err != nil {
				return err
			}
			if err := value.Decode(&provider); err != nil {
				return p.located(err)
			}
		}
		p.Providers[key.Value] = provider
	}
	return err
}

var namePattern = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}$`)

// CheckName checks the name of a project or stack, which becomes part of URNs and of file names.
func CheckName(kind, name string) error {
	switch {
	case name == "":
		return fmt.Errorf("the %s needs a name", kind)
	case !namePattern.MatchString(name):
		return fmt.Errorf("%q is not a %s name: "+
			"use up to 100 letters, digits, '_', '-' and '.', the last two not first", name, kind)
	case kind == "stack" && strings.EqualFold(name, "workspace"):
		return fmt.Errorf("a stack cannot be named %q, as %s is the workspace's file", name, WorkspaceFile)
	}
	return nil
}

func fileNames() []string { return []string{"Cairn.yaml", "Cairn.yml", "Pulumi.yaml", "Pulumi.yml"} }

// nearest returns the path of the first of names that exists in dir or the closest folder above it.
func nearest(dir string, names ...string) string {
	for {
		if path := firstExisting(dir, names...); path != "" {
			return path
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

func firstExisting(dir string, names ...string) string {
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return filepath.Join(dir, name)
		}
	}
	return ""
}

// Find returns the path of the project file around dir, which is absolute.
func Find(dir string) (string, error) {
	if path := nearest(dir, fileNames()...); path != "" {
		return path, nil
	}
	return "", ErrNotFound
}

// Root returns the workspace around dir: the nearest folder with a WorkspaceFile, else the git root, else dir.
func Root(dir string) string {
	for _, marker := range []string{WorkspaceFile, ".git"} {
		if path := nearest(dir, marker); path != "" {
			return filepath.Dir(path)
		}
	}
	return dir
}

// Discover lists the project files below root, leaving out hidden folders, node_modules and what it may not read.
func Discover(root string) ([]string, error) {
	var found []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && path == ".":
			return err
		case err != nil || !entry.IsDir():
			return nil
		case path != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		}
		if file := firstExisting(filepath.Join(root, path), fileNames()...); file != "" {
			found = append(found, file)
		}
		return nil
	})
	return found, err
}
