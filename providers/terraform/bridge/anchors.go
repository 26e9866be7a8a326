package bridge

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

// Moves implements providers.Mover.
func (p *provider) Moves(req providers.MoveRequest) bool {
	c, err := p.classes.ofResource(req.URN)
	if err != nil || p.Table == nil {
		return true
	}
	has := func(property string) bool { return c.shape.members().byOutput[property] != nil }
	var properties []string
	if placeProperties := p.packageQuirks.PlaceProperties; placeProperties != nil {
		properties = placeProperties(p.Version, req.Anchor)
	}
	return moves(properties, has, req)
}

// moves decides a MoveRequest. properties are those in which the provider's types show the anchor, or nil if they do
// not. has says whether the object's type has a property.
func moves(properties []string, has func(string) bool, req providers.MoveRequest) bool {
	if properties == nil {
		return !quirks.InNoRegion(req.Object.Outputs)
	}
	for _, property := range properties {
		if !has(property) || !req.Inputs.Field(property).IsNull() {
			continue
		}
		recorded := req.Object.Outputs.Field(property).Text()
		if recorded == "" && property == req.Anchor {
			return true // recorded by a provider that did not yet have the property
		}
		// A place may be recorded as a URL that ends in its name.
		if strings.EqualFold(path.Base(recorded), req.From.Text()) {
			return true
		}
	}
	return false
}

// AnchorVariables returns, for each anchor that a provider's settings leave out, the variable that supplies it.
func AnchorVariables(table *names.Package, config resource.Value, env []string) (map[string]string, error) {
	if table == nil || len(table.Anchors) == 0 || config.IsUnknown() {
		return nil, nil
	}
	entry, err := table.Provider()
	if err != nil {
		return nil, err
	}
	variables, override := map[string]string{}, quirksOf(table).Override
	for _, f := range entry.Fields.Fields {
		if !slices.Contains(table.Anchors, f.Name) || !config.Field(f.Name).IsNull() {
			continue
		}
		candidates := f.DefaultEnv
		if f.Name == override.Setting && override.Applies(config) {
			candidates = override.Variables
		}
		if name, _ := firstSet(candidates, env); name != "" {
			variables[f.Name] = name
		}
	}
	return variables, nil
}

// checkOverride refuses to run a provider where a variable would send it to another place than its settings name.
func checkOverride(override quirks.Override, config resource.Value, env []string) error {
	if !override.Applies(config) {
		return nil
	}
	configured := config.Field(override.Setting)
	name, value := firstSet(override.Variables, env)
	if name == "" || configured.Text() == "" || strings.EqualFold(configured.Text(), value) {
		return nil
	}
	return fmt.Errorf("the %s is %s, but %s is %q, and the provider would follow the variable; unset it",
		override.Setting, configured, name, value)
}

// firstSet returns the first of some variables that is not empty.
func firstSet(variables, env []string) (name, value string) {
	for _, name := range variables {
		if value := lookUp(name, env); value != "" {
			return name, value
		}
	}
	return "", ""
}

// lookUp returns a variable's value, or "". As in a process, the last entry for it counts.
func lookUp(name string, env []string) string {
	for _, pair := range slices.Backward(env) {
		if value, found := strings.CutPrefix(pair, name+"="); found {
			return value
		}
	}
	return ""
}
