package project

import (
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// CheckRequiredVersion fails if the project's program needs another release of Pulumi.
func (p *Project) CheckRequiredVersion() error {
	required := Field(p.root, "requiredPulumiVersion")
	if required != nil && !isBlank(required) && (required.Value != "" || required.Kind != yaml.ScalarNode) {
		if err := CheckPulumiVersion(required.Value); err != nil {
			return p.errorf(required, "requiredPulumiVersion: %v", err)
		}
	}
	return nil
}

// RuntimeOption returns the value of a key below `runtime.options`, or nil.
func (p *Project) RuntimeOption(key string) *yaml.Node {
	return Field(Field(Field(p.root, "runtime"), "options"), key)
}

// RuntimeErrorf returns a *FileError at the line of `runtime`.
func (p *Project) RuntimeErrorf(format string, args ...any) error {
	return p.errorf(Field(p.root, "runtime"), format, args...)
}

// MainIsFile reports whether `main` is set, and names anything but a folder. The file need not exist.
func (p *Project) MainIsFile() bool {
	if p.Main == "" {
		return false
	}
	info, err := os.Stat(filepath.Join(p.Dir(), p.Main))
	return err != nil || !info.IsDir()
}

// FirstInWorkDir returns the first of names that exists in WorkDir, or "".
func (p *Project) FirstInWorkDir(names ...string) string {
	if path := firstExisting(p.WorkDir(), names...); path != "" {
		return filepath.Base(path)
	}
	return ""
}

// Root returns the project file's top-level map.
func (p *Project) Root() *yaml.Node { return p.root }
