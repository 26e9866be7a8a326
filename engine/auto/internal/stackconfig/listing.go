package stackconfig

import (
	"cmp"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/project"
)

// Listing is what a stack file has under `environment`: one import, a list of them, or a map with `imports` and
// `values`. An import is a name, or a name with options as in `shared: {merge: false}`.
type Listing struct {
	// Names has the imports as they are written, the weakest first.
	Names []string
	// HasValues says that the file writes out values of its own.
	HasValues bool
	// beyondNames describes the first thing that a plain list of Names could not hold. It is empty if there is none.
	beyondNames string
}

// ReadListing reads a stack file's `environment`. It does not check the form, since a run reports what is wrong there.
func ReadListing(file *project.StackFile) (Listing, error) {
	var node yaml.Node
	if err := file.Decode(EnvironmentKey, &node); err != nil {
		return Listing{}, err
	}
	var listing Listing
	if project.FollowAlias(&node).Kind != yaml.MappingNode {
		listing.addImports(&node)
		return listing, nil
	}
	var definition struct {
		Imports yaml.Node `yaml:"imports"`
		Values  any       `yaml:"values"`
	}
	if err := file.Decode(EnvironmentKey, &definition); err != nil {
		return Listing{}, err
	}
	listing = Listing{HasValues: definition.Values != nil, beyondNames: "`imports` or `values`"}
	listing.addImports(&definition.Imports)
	return listing, nil
}

// addImports reads nodes and not values, so that a name such as 1.10 keeps its spelling.
func (l *Listing) addImports(imports *yaml.Node) {
	imports = project.FollowAlias(imports)
	items := []*yaml.Node{imports}
	if imports.Kind == yaml.SequenceNode {
		items = imports.Content
	}
	for _, item := range items {
		item = project.FollowAlias(item)
		switch {
		case item.Kind == yaml.ScalarNode && item.ShortTag() != "!!null":
			l.Names = append(l.Names, item.Value)
		case item.Kind == yaml.MappingNode:
			for i := 0; i < len(item.Content); i += 2 {
				name := item.Content[i].Value
				l.Names = append(l.Names, name)
				l.beyondNames = cmp.Or(l.beyondNames, "options for "+name)
			}
		case item.Kind == yaml.SequenceNode:
			l.beyondNames = cmp.Or(l.beyondNames, "a list within its list")
		}
	}
}

// SetListing replaces a stack file's `environment` with a list of names. It refuses if that would drop anything but
// names.
func SetListing(file *project.StackFile, names []string) error {
	old, err := ReadListing(file)
	if err != nil {
		return err
	}
	if old.beyondNames != "" {
		return fmt.Errorf("%s: `%s` has %s, and Cairn changes only a plain list of names. Edit the file instead",
			file.Path(), EnvironmentKey, old.beyondNames)
	}
	if len(names) == 0 {
		return file.Set(EnvironmentKey, nil)
	}
	return file.Set(EnvironmentKey, names)
}
