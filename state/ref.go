package state

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Ref names a stack.
type Ref struct {
	Project string `json:"project"`
	Name    string `json:"stack"`
}

func (r Ref) String() string { return r.Project + "/" + r.Name }

var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

func checkName(what, name string) error {
	if !validName.MatchString(name) || len(name) > 100 || strings.Trim(name, ".") == "" {
		return fmt.Errorf("%q is not a valid %s name: "+
			"use up to 100 letters, digits, hyphens, underscores and full stops", name, what)
	}
	return nil
}

// Check reports whether both names are valid.
func (r Ref) Check() error {
	return cmp.Or(checkName("project", r.Project), checkName("stack", r.Name))
}
