package yamlprogram

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// One wrong indent moves part of a program to where it is not read, and what is not declared gets deleted. The checks
// in this file find such parts. They apply to a project's files, and not to a program from history.

var (
	resourceKeys = []string{"type", "name", "defaultProvider", "properties", "options", "get"}
	configKeys   = []string{"type", "name", "default", "value", "secret", "items", "description", "allowedValues", "enum"}
	sectionNames = []string{"config", "configuration", "variables", "resources", "outputs", builtIn}
)

// checkTopLevel refuses a top-level entry that is part of a program, and lies outside every section.
func checkTopLevel(root *yaml.Node) error {
	seen := map[string]int{}
	for key, value := range project.Entries(root) {
		at := &expr{Line: key.Line, Column: key.Column}
		if name, isSection := expression.Spelling(key.Value, sectionNames); isSection {
			if isMisplacedResource(value) {
				return at.Errorf("%s is a section, and this is a resource; indent it below `resources:`", key.Value)
			}
			if first, twice := seen[name]; twice && name == "outputs" {
				return at.Errorf("%s is already set on line %d; join the two", key.Value, first)
			}
			seen[name] = key.Line
			continue
		}
		if err := checkNonSection(root, key, value); err != nil {
			return err
		}
	}
	return nil
}

// checkNonSection checks a top-level entry that is not a section. Plain data, such as `owner: payments`, may be
// another tool's, and gets only a warning.
func checkNonSection(root, key, value *yaml.Node) error {
	at := &expr{Line: key.Line, Column: key.Column}
	ofProject := project.IsProjectKey(key.Value)
	switch {
	case strings.HasPrefix(key.Value, "x-") && (value.Anchor != "" || !isMisplacedResource(value)):
		// An x- key holds a block for others to merge in. But one that has no anchor and looks like a resource is more
		// likely a misplaced resource with a name such as x-ray.
		return nil
	case isResource(value):
		return at.Errorf("%s is a resource outside `resources:`; indent it below that line "+
			"(if it is only there to be merged into others, give it an anchor and start its key with x-)", key.Value)
	case key.Value == "options" && hasKeyAmong(value, optionNames):
		return at.Errorf("these are a resource's options, outside any resource; indent them below theirs")
	case ofProject:
		return checkNoResourceBelow(key, value, func(_, value *yaml.Node) bool { return value.Anchor != "" })
	case project.IsAside(root, key, value):
		return nil
	}
	if name, ofResource := expression.Spelling(key.Value, resourceKeys); ofResource && name != "name" {
		return at.Errorf("%s is outside any resource; indent it below its own", key.Value)
	}
	if name, isOption := expression.Spelling(key.Value, optionNames); isOption && name != "version" {
		return at.Errorf("%s is outside any resource; indent it below the `options` of its own", key.Value)
	}
	if holdsProgram(value) {
		return at.Errorf("%s is not a section, so it would not be read; "+
			"indent it below `resources:`, `variables:` or `outputs:`", key.Value)
	}
	return nil
}

var dottedType = regexp.MustCompile(`^[a-z][\w-]*(\.\w+)*\.[A-Z]\w*$`)

// isTypeName reports whether text is spelt like aws:s3:Bucket, or like aws.s3.Bucket as previews print it.
func isTypeName(text string) bool { return strings.Contains(text, ":") || dottedType.MatchString(text) }

// isResource reports whether n is a map with a type such as aws:s3:Bucket.
func isResource(n *yaml.Node) bool {
	for key, value := range project.Entries(n) {
		if strings.EqualFold(key.Value, "type") && isTypeName(value.Value) {
			return true
		}
	}
	return false
}

// isMisplacedResource is isResource for places where a map with a type may also be data. It takes a known type, and
// nothing but a resource's keys. A map of only a type and a name is data that describes a resource.
func isMisplacedResource(n *yaml.Node) bool {
	token, keys := "", []string{}
	for key, value := range project.Entries(n) {
		name, ofResource := expression.Spelling(key.Value, resourceKeys)
		if !ofResource {
			return false
		}
		if name == "type" {
			token = value.Value
		}
		keys = append(keys, name)
	}
	if len(keys) == 2 && slices.Contains(keys, "name") || !isTypeName(token) {
		return false
	}
	token = string(resource.TypeNamed(token))
	if slices.Contains(keys, "properties") || resource.Type(token) == resource.StackReferenceType {
		return true
	}
	_, err := names.Lookup(token)
	return err == nil
}

func hasKeyAmong(n *yaml.Node, known []string) bool {
	for key := range project.Entries(n) {
		if _, found := expression.Spelling(key.Value, known); found {
			return true
		}
	}
	return false
}

// holdsProgram reports whether there is a resource, a reference or a function anywhere in n.
func holdsProgram(n *yaml.Node) bool {
	if isResource(n) || strings.Contains(n.Value, "${") || strings.HasPrefix(strings.ToLower(n.Value), "fn::") {
		return true
	}
	return slices.ContainsFunc(n.Content, holdsProgram)
}

// checkSections refuses a resource in another section than `resources`, and a key that its section would not read.
func checkSections(root *yaml.Node, t *template) error {
	for key, section := range project.Entries(root) {
		name, _ := expression.Spelling(key.Value, sectionNames)
		if name != "variables" && name != "outputs" {
			continue
		}
		// A variable that the program uses is data, whatever it looks like.
		isData := func(entry, value *yaml.Node) bool {
			return project.IsAside(root, entry, value) || name == "variables" && t.refersTo(entry.Value)
		}
		if err := checkNoResourceBelow(key, section, isData); err != nil {
			return err
		}
	}
	for _, d := range t.declarations {
		if d.section == configSection && d.Kind == expression.Map {
			if _, err := d.Fields("the config value "+d.Key, configKeys...); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkNoResourceBelow refuses an entry of a top-level map that is a resource, unless isData excuses it.
func checkNoResourceBelow(key, section *yaml.Node, isData func(entry, value *yaml.Node) bool) error {
	for entry, value := range project.Entries(section) {
		if isMisplacedResource(value) && !isData(entry, value) {
			at := &expr{Line: entry.Line, Column: entry.Column}
			return at.Errorf("%s is a resource below `%s:`; move it below `resources:`", entry.Value, key.Value)
		}
	}
	return nil
}

// refersTo reports whether any expression of the program starts with the name.
func (t *template) refersTo(name string) bool {
	found := false
	_ = t.walk(func(e *expr) error { // it fails only if this does
		found = found || e.Kind == expression.Reference && e.Path.Root() == name
		return nil
	})
	return found
}

// checkRequiredVersion obeys `pulumi: {requiredVersion: RANGE}`.
func checkRequiredVersion(root *yaml.Node) error {
	section := project.Field(root, builtIn)
	if section == nil {
		return nil
	}
	e, err := expression.Parse(section)
	if err != nil {
		return err
	}
	if _, err := e.Fields(builtIn, "requiredVersion"); err != nil {
		return err
	}
	required := e.Field("requiredVersion")
	if required.IsBlank() {
		return nil
	}
	if required.Kind != expression.Literal {
		return required.Errorf("requiredVersion takes the range itself, and no expression")
	}
	if err := project.CheckPulumiVersion(required.Value.Text()); err != nil {
		return required.Errorf("%w", err)
	}
	return nil
}

// unreadKeys returns the top-level keys that nothing reads, in a program that has a file of its own.
func unreadKeys(root *yaml.Node) []*yaml.Node {
	var unread []*yaml.Node
	for key, value := range project.Entries(root) {
		_, isSection := expression.Spelling(key.Value, sectionNames)
		describes := slices.Contains([]string{"name", "description", "runtime"}, key.Value)
		if !isSection && !describes && !project.IsAside(root, key, value) {
			unread = append(unread, key)
		}
	}
	return unread
}
