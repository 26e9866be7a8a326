package quirks

import "github.com/cairn/cairn/state/resource"

// googlePlaceProperties knows that many types call their region or zone a location.
func googlePlaceProperties(_, anchor string) []string {
	if anchor == "project" {
		return []string{anchor}
	}
	return []string{anchor, "location"}
}

// Each tool's google provider labels what it creates with the tool's name.
const (
	pulumiLabel    = "goog-pulumi-provisioned"
	terraformLabel = "goog-terraform-provisioned"

	// managedLabels are those that the provider has put on an object, and will remove once nothing asks for them.
	// effectiveLabels are all that the object has. On some types, any change to those is a replace.
	managedLabels   = "terraform_labels"
	effectiveLabels = "effective_labels"
)

// keepAttributionLabel keeps the provider from changing the label on an object that Pulumi made. Pulumi's label then
// passes for one that was added by hand, and stands in for Terraform's where the provider is set to add that to every
// object. Labels may be nested, as in Cloud Run's metadata.
func keepAttributionLabel(prior, planned resource.Value) resource.Value {
	prior = prior.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		next, _ := planned.Get(resource.Path{step})
		return keepAttributionLabel(child, next)
	})
	managed, effective, wanted := prior.Field(managedLabels), prior.Field(effectiveLabels), planned.Field(managedLabels)
	// In the object's own labels, it is there because a program asked for it.
	declared := hasLabel(prior.Field("labels"), pulumiLabel) || hasLabel(prior.Field("resource_labels"), pulumiLabel)
	if declared || !hasLabel(effective, pulumiLabel) {
		return prior
	}
	if hasLabel(managed, pulumiLabel) && !hasLabel(wanted, pulumiLabel) {
		managed = managed.Without(pulumiLabel)
		prior = prior.With(managedLabels, managed)
	}
	if hasLabel(wanted, terraformLabel) && !hasLabel(effective, terraformLabel) {
		value := wanted.Field(terraformLabel)
		prior = prior.With(managedLabels, managed.With(terraformLabel, value))
		prior = prior.With(effectiveLabels, effective.With(terraformLabel, value))
	}
	return prior
}

func hasLabel(labels resource.Value, key string) bool { return !labels.Field(key).IsNull() }
