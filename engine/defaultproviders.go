package engine

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// disableDefaultsKey is the config key that lists the packages whose resources must each name their provider. Teams
// use it so that nothing lands in whichever account the shell happens to point to.
const disableDefaultsKey = "pulumi:disable-default-providers"

// defaultProviderURN is spelt as Pulumi spells it.
func defaultProviderURN(stack Stack, pkg, version string) resource.URN {
	name := "default"
	if version != "" {
		name += "_" + strings.NewReplacer(".", "_", "-", "_", "+", "_").Replace(version)
	}
	return resource.NewURN(stack.Name, stack.Project, "", resource.ProviderType(pkg), name)
}

// checkDefaultAllowed fails if the stack's config disables a package's default provider. Stack references, whose
// package is "pulumi", have no other provider and are always allowed.
func checkDefaultAllowed(config map[string]resource.Value, pkg string) error {
	disabled := config[disableDefaultsKey]
	if disabled.IsNull() || pkg == "pulumi" {
		return nil
	}
	if document, ok := disabled.Document(); ok {
		disabled = document
	}
	if disabled.Kind() != resource.KindList {
		return fmt.Errorf(`%s must be a list of packages, such as ["aws"] or ["*"]`, disableDefaultsKey)
	}
	for _, item := range disabled.Items() {
		name := strings.TrimSpace(item.Text())
		if name == "*" || strings.EqualFold(name, pkg) {
			return fmt.Errorf("the default provider for %s is disabled by %s in the stack's config; "+
				"pass a provider with the `provider` option", pkg, disableDefaultsKey)
		}
	}
	return nil
}
