package auto

import (
	"context"
	"maps"
	"slices"
)

// providerNames returns the names that were given, or else those of the packages that need a Terraform provider.
func (p *Project) providerNames(ctx context.Context, given []string) ([]string, error) {
	if p.Err != nil || len(given) > 0 {
		return given, p.Err
	}
	found, err := p.runtime().Packages(ctx, p.forLanguage(nil))
	found = slices.AppendSeq(found, maps.Keys(p.file.Providers))
	slices.Sort(found)
	return slices.Compact(found), err
}
