package environment

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

var variableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// Opened is an environment's values, with those of its imports merged in. It is not safe for concurrent use.
type Opened struct {
	// Values is a map.
	Values resource.Value

	top *layer
}

// Environ returns the variables in the form of os.Environ, in clear. Each entry of `files` is written into the folder
// that dir gives, and becomes a variable that holds the file's path.
func (o *Opened) Environ(dir func() (string, error)) ([]string, error) {
	var environ []string
	for name, v := range o.Values.Field(VariablesKey).Fields() {
		environ = append(environ, name+"="+v.Text())
	}
	for name, v := range o.Values.Field(FilesKey).Fields() {
		folder, err := dir()
		if err != nil {
			return nil, err
		}
		// The file is named after its content, so opening an environment again adds no more files.
		path := filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(folder+v.Text())))[:32])
		if _, err := os.Stat(path); err != nil {
			if err := atomic.WriteFile(path, strings.NewReader(v.Text())); err != nil {
				return nil, err
			}
		}
		environ = append(environ, name+"="+path)
	}
	return environ, nil
}

// Place is a line of an environment.
type Place struct {
	Environment string `json:"environment"`
	Line        int    `json:"line"`
	// Source is the outside service that the line reads, if it reads one.
	Source string `json:"source,omitempty"`
}

// Origin is where a value is set, followed by each place that it is only copied from.
type Origin []Place

func (o Origin) String() string {
	var parts []string
	for _, p := range o {
		parts = append(parts, fmt.Sprintf("%s:%d", p.Environment, p.Line))
		if p.Source != "" {
			parts = append(parts, p.Source)
		}
	}
	return strings.Join(parts, " ← ")
}

// Origin says where the value at a path comes from. It is empty if nothing is there.
func (o *Opened) Origin(path resource.Path) Origin {
	if _, found := reach(o.Values, path); !found {
		return nil
	}
	return o.top.origin(path)
}

// reach is Value.Get, except that a path into an unknown value counts as present.
func reach(v resource.Value, path resource.Path) (resource.Value, bool) {
	for _, step := range path {
		var err error
		if v, err = expression.Step(v, nil, step); err != nil {
			return v, false
		}
	}
	return v, true
}

func (l *layer) origin(path resource.Path) Origin {
	if other, depth, _ := l.elsewhere(path); other != nil {
		return other.origin(path[depth:])
	}
	e, depth := l.descend(path)
	if _, own := reach(l.memo[e], path[depth:]); own && depth > 0 {
		source, _, isSource := sourceOf(e)
		here := Origin{{Environment: l.label, Line: e.Line}}
		if isSource {
			here[0].Source = source
		} else if e.Kind == expression.Reference {
			here = append(here, l.origin(slices.Concat(e.Path, path[depth:]))...)
		}
		return here
	}
	for _, other := range slices.Backward(l.below) {
		if _, found := reach(other.merged, path); found {
			return other.origin(path)
		}
	}
	return nil
}
