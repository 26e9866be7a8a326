package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// Line returns the line that sets a full config key, or 0.
func (f *StackFile) Line(key string) int {
	if n := f.keys[key]; n != nil {
		return n.Line
	}
	return 0
}

// DeclarationLine returns the line that declares a full config key, or 0.
func (p *Project) DeclarationLine(key string) int {
	for typed := range Entries(Field(p.root, "config")) {
		if full, _ := p.FullKey(typed.Value); full == key {
			return typed.Line
		}
	}
	return 0
}

// Origin returns the place that gives a stack a full config key: the stack's file, else the project's declaration, else
// the stack's list of environments.
func (p *Project) Origin(stack *StackFile, key string) (path string, line int) {
	if line := stack.Line(key); line > 0 {
		return stack.path, line
	}
	if line := p.DeclarationLine(key); line > 0 {
		return p.path, line
	}
	return stack.path, stack.EnvironmentLine()
}

// EnvironmentLine returns the line that attaches environments, or 0.
func (f *StackFile) EnvironmentLine() int {
	for key := range Entries(f.root) {
		if key.Value == "environment" {
			return key.Line
		}
	}
	return 0
}

var stackFileName = regexp.MustCompile(`^(?:Cairn|Pulumi)\.(.+)\.ya?ml$`)

// StackNames lists the stacks that have a file.
func (p *Project) StackNames() ([]string, error) {
	files, err := os.ReadDir(filepath.Dir(p.StackPath("any")))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stacks []string
	for _, file := range files {
		if m := stackFileName.FindStringSubmatch(file.Name()); m != nil && CheckName("stack", m[1]) == nil {
			stacks = append(stacks, m[1])
		}
	}
	slices.Sort(stacks)
	return slices.Compact(stacks), err
}
