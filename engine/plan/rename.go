package plan

import (
	"fmt"
	"strconv"

	"github.com/cairn/cairn/state/resource"
)

// maxRenamePairs bounds how many pairs of one type are compared.
const maxRenamePairs = 250_000

// FindRenames pairs each delete with a create of the same type that declares what the deleted object already is.
// Where several would fit, only one with the same name counts: a wrong alias is worse than none.
func FindRenames(changes []*Change) []Rename {
	creates, deletes := map[resource.Type][]*Change{}, map[resource.Type][]*Change{}
	for _, c := range changes {
		switch t := c.URN.Type(); {
		case c.Role != Object || c.Held != "" && c.Held != Failed || c.Key != Key(c.URN):
		case c.Op == Create:
			creates[t] = append(creates[t], c)
		case c.Op == Delete:
			deletes[t] = append(deletes[t], c)
		}
	}
	var renames []Rename
	for _, gone := range changes {
		t := gone.URN.Type()
		if gone.Op != Delete || gone.Role != Object || len(creates[t])*len(deletes[t]) > maxRenamePairs {
			continue
		}
		made := soleMatch(gone, creates[t], func(made *Change) bool { return declaresSame(made, gone) })
		if made == nil {
			continue
		}
		if soleMatch(made, deletes[t], func(other *Change) bool { return declaresSame(made, other) }) == gone {
			renames = append(renames, Rename{From: gone.URN, To: made.URN, Alias: alias(gone, made)})
		}
	}
	return renames
}

// soleMatch returns the fitting candidate with the same name as of, or else the only one that fits, or else nil.
func soleMatch(of *Change, candidates []*Change, fits func(*Change) bool) *Change {
	var match *Change
	matches := 0
	for _, c := range candidates {
		if !fits(c) {
			continue
		}
		if c.URN.Name() == of.URN.Name() {
			return c
		}
		match, matches = c, matches+1
	}
	if matches != 1 {
		return nil
	}
	return match
}

func declaresSame(made, gone *Change) bool {
	for key, value := range made.Declared.Fields() {
		if !value.HasUnknown() && !resource.Equivalent(gone.Inputs.Field(key), value) {
			return false
		}
	}
	return true
}

func alias(gone, made *Change) string {
	if gone.URN.QualifiedType() == made.URN.QualifiedType() {
		return fmt.Sprintf("aliases: [{ name: %s }]", strconv.Quote(gone.URN.Name()))
	}
	return fmt.Sprintf("aliases: [%s]", strconv.Quote(string(gone.URN)))
}
