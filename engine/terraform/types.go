package terraform

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// typeIndex finds the class for a Terraform type.
type typeIndex struct {
	options Options
	// tokens maps each package that has been read to its tokens, by Terraform type.
	tokens map[string]map[string]string
}

// sameSource compares providers across the two public registries, which list the same ones.
func sameSource(a, b string) bool {
	short := func(source string) string {
		parts := strings.Split(strings.ToLower(source), "/")
		withoutHost := strings.Join(parts[max(len(parts)-2, 0):], "/")
		return strings.Replace(withoutHost, "opentofu/", "hashicorp/", 1)
	}
	return short(a) == short(b)
}

// classOf looks in the names that Cairn carries, and then in the schemas of the providers that the project lists.
func (x *typeIndex) classOf(ctx context.Context, b *block) (resource.Type, error) {
	match := providerAddress.FindStringSubmatch(b.Provider)
	if match == nil {
		return "", fmt.Errorf("its provider %q has no source address; "+
			"run `terraform apply -refresh-only` with Terraform 0.13 or later first", b.Provider)
	}
	source, alias := match[1], match[2]
	if alias != "" {
		return "", fmt.Errorf("it uses the provider alias %q, whose settings a state does not hold; "+
			"move such resources to a state and a stack of their own with `terraform state mv -state-out`", alias)
	}
	for _, table := range names.Packages() {
		if sameSource(table.Source, source) {
			if token, err := x.find(table, b.Type); token != "" || err != nil {
				return token, err
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(x.options.Sources)) {
		if sameSource(x.options.Sources[name], source) {
			return x.findDerived(ctx, name, b.Type)
		}
	}
	return "", fmt.Errorf("there is no class for it; add this to the project file, and import again:\n"+
		"providers:\n  %s:\n    source: %s", path.Base(source), source)
}

func (x *typeIndex) findDerived(ctx context.Context, name, native string) (resource.Type, error) {
	derived, err := x.options.Derive(ctx, name)
	if err != nil {
		return "", err
	}
	token, err := x.find(derived, native)
	if token == "" && err == nil {
		err = fmt.Errorf("version %s of the %s provider has no such type; pin the version that Terraform uses",
			derived.Version, name)
	}
	return token, err
}

// find returns "" if the package has no class for a Terraform type.
func (x *typeIndex) find(p *names.Package, native string) (resource.Type, error) {
	if x.tokens[p.Import] == nil {
		x.tokens[p.Import] = map[string]string{}
		if err := addTokens(x.tokens[p.Import], p, ""); err != nil {
			return "", err
		}
	}
	return resource.Type(x.tokens[p.Import][native]), nil
}

// addTokens indexes a module. Where two classes share a type, the shorter name is the one that is not deprecated.
func addTokens(tokens map[string]string, p *names.Package, module string) error {
	members, err := p.Members(module)
	if err != nil {
		return err
	}
	for _, m := range members {
		switch m.Kind {
		case names.KindModule:
			if err := addTokens(tokens, p, m.Token); err != nil {
				return err
			}
		case names.KindResource:
			entry, err := p.Entry(m.Token)
			if err != nil {
				continue // Cairn does not support this class
			}
			if other := tokens[entry.Native]; other == "" || len(m.Token) < len(other) {
				tokens[entry.Native] = m.Token
			}
		}
	}
	return nil
}
