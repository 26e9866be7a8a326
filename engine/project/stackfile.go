package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
)

// StackFile is one stack's settings. Edits change it in memory until Save. It is not safe for concurrent use.
type StackFile struct {
	*document
	project *Project
	// Exists says whether the file was there. One that is not reads as empty.
	Exists    bool
	Protected bool
	// Accent is the stack's colour in the console.
	Accent string
	// Config is keyed by full key, with its secrets sealed.
	Config  map[string]resource.Value
	Snoozes []Snooze
	// Warnings names the values that Pulumi would read differently.
	Warnings []string

	// keys holds each config key's node, which may spell it without the namespace.
	keys    map[string]*yaml.Node
	changed bool
}

// Snooze hides a property from drift reports until a date. Deploys are not affected.
type Snooze struct {
	// Resource is a URN or a name.
	Resource string `yaml:"resource"`
	// Path is empty for the whole resource.
	Path   resource.Path `yaml:"path,omitempty"`
	Reason string        `yaml:"reason"`
	Until  time.Time     `yaml:"until"`
}

// StackPath returns where a stack's file is or would be. It is named after the project file, unless one of the
// other name exists.
func (p *Project) StackPath(stack string) string {
	dir, own := p.stackConfigDir, filepath.Base(p.path)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.Dir(), dir)
	}
	names := append([]string{own}, fileNames()...)
	for i, name := range names {
		names[i] = strings.Replace(name, ".", "."+stack+".", 1)
	}
	if path := firstExisting(dir, names...); path != "" {
		return path
	}
	return filepath.Join(dir, names[0])
}

// LoadStack reads a stack's file.
func (p *Project) LoadStack(stack string) (*StackFile, error) {
	return p.LoadStackFile(p.StackPath(stack))
}

// LoadStackFile reads a stack file of any name.
func (p *Project) LoadStackFile(path string) (*StackFile, error) {
	d, err := readDocument(path)
	exists := !errors.Is(err, fs.ErrNotExist)
	if !exists {
		d, err = parseDocument(path, nil)
	}
	if err != nil {
		return nil, err
	}
	f := &StackFile{document: d, project: p, Exists: exists}
	return f, f.read()
}

func (f *StackFile) read() error {
	f.Protected, f.Accent = false, ""
	for _, err := range []error{
		f.refuseMisspelt(f.root, strictKeys(inStack)...),
		f.Decode("protected", &f.Protected), f.Decode("accent", &f.Accent), f.readSnoozes(),
	} {
		if err != nil {
			return err
		}
	}
	if n := Field(f.root, "protected"); n != nil && isBlank(n) {
		return f.errorf(n, "protected has no value; write true or false")
	}
	for key := range Entries(f.root) {
		if strings.Contains(key.Value, ":") {
			return f.errorf(key, "%q is outside the config; indent it below `config:`", key.Value)
		}
	}
	return f.readConfig()
}

// readSnoozes is strict, since a snooze whose path is misspelt would hide the whole resource.
func (f *StackFile) readSnoozes() (err error) {
	f.Snoozes, err = readList(f.document, f.root, "snooze", func(n *yaml.Node) (s Snooze, err error) {
		err = f.decodeStrictly(n, &s, "resource", "path", "reason", "until")
		if until := Field(n, "until"); until != nil && until.Decode(new(time.Time)) != nil {
			err = f.errorf(until, "%q is not an end: "+
				"write a date such as 2030-01-31, or a time such as 2030-01-31T18:00:00Z", until.Value)
		}
		return s, err
	})
	return err
}

func (f *StackFile) readConfig() error {
	config, err := f.mapping("config")
	f.Config, f.keys, f.Warnings = map[string]resource.Value{}, map[string]*yaml.Node{}, nil
	for key, value := range Entries(config) {
		full, err := f.project.FullKey(key.Value)
		if err != nil {
			return f.errorf(key, "%v", err)
		}
		if first := f.keys[full]; first != nil {
			return f.errorf(key, "%s is already set on line %d; remove one of the two", full, first.Line)
		}
		f.Config[full], f.keys[full] = configValue(value), key
		misread(value, func(at *yaml.Node, other string) {
			f.Warnings = append(f.Warnings,
				f.errorf(at, "Pulumi would read %s in %s as %s; quote it to keep the text",
					at.Value, full, other).Error())
		})
	}
	return err
}

// Path returns the file's path.
func (f *StackFile) Path() string { return f.path }

func (f *StackFile) change(path resource.Path, value *yaml.Node) error {
	if err := f.rewrite(path, value); err != nil {
		return err
	}
	f.changed = true
	return f.read()
}

func (f *StackFile) configPath(key string, path resource.Path) resource.Path {
	if typed := f.keys[key]; typed != nil {
		key = typed.Value
	}
	return append(resource.Keys("config", key), path...)
}

// SetConfig puts v at path within a full key's value. Secrets in v must be sealed.
func (f *StackFile) SetConfig(key string, path resource.Path, v resource.Value) error {
	if err := CheckText(key+path.String(), v); err != nil {
		return err
	}
	if hasOpenSecret(v) {
		return fmt.Errorf("the secret in %s has not been sealed", key)
	}
	if len(path) > 0 && path[len(path)-1] == resource.Key(secureKey) && v.Kind() == resource.KindString {
		return fmt.Errorf("the key %q marks a sealed value, and cannot hold text; use --secret, or another name",
			secureKey)
	}
	return f.change(f.configPath(key, path), Node(v))
}

// CheckText refuses a key or value that a stack file, or a program, could not hold exactly.
func CheckText(key string, v resource.Value) error {
	if !utf8.ValidString(key) || !utf8.ValidString(v.Text()) {
		return fmt.Errorf("%q or its value is not UTF-8 text; encode binary data as base64", key)
	}
	return nil
}

func hasOpenSecret(v resource.Value) bool {
	open := v.IsSecret() && v.Kind() != resource.KindSealed
	v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value {
		open = open || hasOpenSecret(child)
		return child
	})
	return open
}

// RemoveConfig removes what lies at path within a full key's value, if anything does.
func (f *StackFile) RemoveConfig(key string, path resource.Path) error {
	if v, set := f.Config[key]; !set {
		return nil
	} else if _, found := v.Get(path); !found {
		return nil
	}
	return f.change(f.configPath(key, path), nil)
}

// Set writes a top-level key as the YAML library would encode v. A nil v removes the key.
func (f *StackFile) Set(key string, v any) error {
	if v == nil {
		if Field(f.root, key) == nil {
			return nil
		}
		return f.change(resource.Keys(key), nil)
	}
	var n yaml.Node
	if err := n.Encode(v); err != nil {
		return err
	}
	return f.change(resource.Keys(key), &n)
}

// DecodeAll reads the file's top level into v, as the YAML library would.
func (f *StackFile) DecodeAll(v any) error {
	if err := f.root.Decode(v); err != nil {
		return f.located(err)
	}
	return nil
}

// SetAll gives each of the top-level keys the value that it has in v's encoding, and removes those that v lacks.
// A key that would not change is not rewritten.
func (f *StackFile) SetAll(keys []string, v any) error {
	var all yaml.Node
	err := all.Encode(v)
	for _, key := range keys {
		old, value := Field(f.root, key), Field(&all, key)
		if err == nil && old != value && (old == nil || value == nil || !Literal(old).Equal(Literal(value))) {
			err = f.change(resource.Keys(key), value)
		}
	}
	return err
}

// Save writes the file, if anything has changed.
func (f *StackFile) Save() error {
	if !f.changed {
		return nil
	}
	return f.save()
}
