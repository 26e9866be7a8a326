package bridge

import "github.com/cairn/cairn/state/resource"

// pulumiGoogleSettings turn off two checks that Pulumi's gcp provider adds to Terraform's. Cairn makes neither.
var pulumiGoogleSettings = []string{"skipRegionValidation", "disableGlobalProjectWarning"}

// Each tool's google provider labels what it creates with the tool's name.
const (
	pulumiLabel    = "goog-pulumi-provisioned"
	terraformLabel = "goog-terraform-provisioned"

	// managedLabels are those that the provider has put on an object, and will remove once nothing asks for them.
	// effectiveLabels are all that the object has. On some types, any change to those is a replace.
	managedLabels   = "terraform_labels"
	effectiveLabels = "effective_labels"

	googleProject = "google_project"
)

func (p *provider) isGoogle() bool { return p.Table != nil && p.Table.Name == "gcp" }

// spareAttribution returns an object's attributes as the provider must see them to leave its attribution label alone,
// given what it planned for them. Pulumi's label then passes for one that was added by hand, and stands in for
// Terraform's where the provider is set to add that to every object. Labels may be nested, as in Cloud Run's metadata.
func spareAttribution(prior, planned resource.Value) resource.Value {
	prior = prior.MapChildren(func(step resource.Step, child resource.Value) resource.Value {
		next, _ := planned.Get(resource.Path{step})
		return spareAttribution(child, next)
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
