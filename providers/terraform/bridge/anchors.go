package bridge

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Moves implements providers.Mover.
func (p *provider) Moves(req providers.MoveRequest) bool {
	c, err := p.resourceClass(req.URN)
	if err != nil || p.Table == nil {
		return true
	}
	has := func(property string) bool { return c.shape.members().byOutput[property] != nil }
	return moves(placeProperties(p.Table.Name, p.Version, req.Anchor), has, req)
}

// placeProperties returns the properties in which a provider's types say where an anchor has put them. A type with
// none of them is not in any such place. It returns nil for an anchor that the provider's types do not show.
func placeProperties(pkg, version, anchor string) []string {
	major, _, _ := strings.Cut(version, ".")
	switch {
	case pkg == "aws" && len(major) == 1 && major < "6":
		return nil // version 6 gave every regional type a region
	case pkg == "gcp" && anchor != "project":
		return []string{anchor, "location"}
	case pkg == "aws", pkg == "gcp", pkg == "openstack":
		return []string{anchor}
	default:
		return nil
	}
}

// moves decides a MoveRequest. has says whether the object's type has a property.
func moves(properties []string, has func(string) bool, req providers.MoveRequest) bool {
	if properties == nil {
		return !inNoRegion(req.Object.Outputs)
	}
	for _, property := range properties {
		if !has(property) || !req.Inputs.Field(property).IsNull() {
			continue
		}
		recorded := req.Object.Outputs.Field(property).Text()
		if recorded == "" && property == req.Anchor {
			return true // recorded by a provider that did not yet have the property
		}
		// Google gives some of these as a URL that ends in the name.
		if strings.EqualFold(path.Base(recorded), req.From.Text()) {
			return true
		}
	}
	return false
}

// inNoRegion is true of an AWS object such as "arn:aws:iam::123456789012:user/alice". A bucket's ARN has no region
// either, but the bucket has one as a property.
func inNoRegion(outputs resource.Value) bool {
	const regionPart = 3
	parts := strings.Split(outputs.Field("arn").Text(), ":")
	return len(parts) > regionPart && parts[regionPart] == "" && outputs.Field("region").IsNull()
}

// ownerVariables are read by GitHub's provider in this order, and win even over an owner in its settings.
var ownerVariables = []string{"GITHUB_ORGANIZATION", "GITHUB_OWNER"}

// AnchorVariables returns, for each anchor that a provider's settings leave out, the variable that supplies it.
func AnchorVariables(table *names.Package, config resource.Value, env []string) (map[string]string, error) {
	if table == nil || len(table.Anchors) == 0 || config.IsUnknown() {
		return nil, nil
	}
	entry, err := table.Provider()
	if err != nil {
		return nil, err
	}
	variables := map[string]string{}
	for _, f := range entry.Fields.Fields {
		if !slices.Contains(table.Anchors, f.Name) || !config.Field(f.Name).IsNull() {
			continue
		}
		candidates := f.DefaultEnv
		if followsOwnerVariables(table, config) {
			candidates = ownerVariables
		}
		if name, _ := firstSet(candidates, env); name != "" {
			variables[f.Name] = name
		}
	}
	return variables, nil
}

// followsOwnerVariables is false beside the older setting "organization", which wins over everything.
func followsOwnerVariables(table *names.Package, config resource.Value) bool {
	return table != nil && table.Name == "github" && config.Field("organization").IsNull()
}

// checkOwner refuses to run GitHub's provider where a variable would send it to another owner than its settings name.
func checkOwner(table *names.Package, config resource.Value, env []string) error {
	if !followsOwnerVariables(table, config) {
		return nil
	}
	owner := config.Field("owner")
	name, value := firstSet(ownerVariables, env)
	if name == "" || owner.Text() == "" || strings.EqualFold(owner.Text(), value) {
		return nil
	}
	return fmt.Errorf("the owner is %s, but %s is %q, and the provider would follow the variable; unset it",
		owner, name, value)
}

// firstSet returns the first of some variables that is not empty.
func firstSet(variables, env []string) (name, value string) {
	for _, name := range variables {
		for _, pair := range slices.Backward(env) {
			value, found := strings.CutPrefix(pair, name+"=")
			if found && value != "" {
				return name, value
			}
			if found {
				break
			}
		}
	}
	return "", ""
}
