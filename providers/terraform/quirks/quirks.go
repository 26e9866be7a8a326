// Package quirks holds what Cairn knows of particular Terraform providers beyond their schemas and name tables. No
// other code under providers/terraform names a provider.
package quirks

import (
	"context"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// table is keyed by the name of the package that programs import. Most providers need no row.
var table = map[string]row{
	"aws":          {Package: Package{PlaceProperties: awsPlaceProperties}},
	"azure":        {Package: Package{NewInputDefault: newAzureLocations}},
	"cloudflare":   {source: "cloudflare/cloudflare", Binary: Binary{FormerNamespace: "hashicorp"}},
	"digitalocean": {source: "digitalocean/digitalocean", Binary: Binary{FormerNamespace: "hashicorp"}},
	"gcp": {Package: Package{
		PulumiOnlySettings: []string{"skipRegionValidation", "disableGlobalProjectWarning"},
		PlaceProperties:    googlePlaceProperties,
		DisplayNames:       map[string]string{"google_project": "name"},
		AdjustPrior:        keepAttributionLabel,
	}},
	"github": {
		source: "integrations/github",
		Binary: Binary{FormerNamespace: "hashicorp"},
		Package: Package{Override: Override{
			Setting:   "owner",
			Variables: []string{"GITHUB_ORGANIZATION", "GITHUB_OWNER"},
			Unless:    "organization",
		}},
	},
	"hcloud": {source: "hetznercloud/hcloud", Binary: Binary{FormerNamespace: "hashicorp"}},
	"local":  {source: "hashicorp/local", Binary: Binary{FileTypes: []string{"local_file", "local_sensitive_file"}}},
	"null":   {source: "hashicorp/null", Binary: Binary{InStateOnly: true}},
	"openstack": {
		source:  "terraform-provider-openstack/openstack",
		Binary:  Binary{FormerNamespace: "hashicorp"},
		Package: Package{PlaceProperties: propertyOfTheSameName},
	},
	"postgresql": {source: "cyrilgdn/postgresql", Binary: Binary{FormerNamespace: "hashicorp"}},
	"random":     {source: "hashicorp/random", Binary: Binary{InStateOnly: true}},
	"time":       {source: "hashicorp/time", Binary: Binary{InStateOnly: true}},
	"tls":        {source: "hashicorp/tls", Binary: Binary{InStateOnly: true}},
}

type row struct {
	// source is the "namespace/name" of the provider that Binary describes.
	source  string
	Package Package
	Binary  Binary
}

// Package holds the quirks that go with a package's name. They also hold when a fork serves the package.
type Package struct {
	// PulumiOnlySettings are settings that Pulumi's provider adds to Terraform's. They are accepted, and do nothing.
	PulumiOnlySettings []string
	// Override is an anchor for which the provider prefers a variable to its own setting.
	Override Override
	// PlaceProperties returns the properties in which the provider's types say where an anchor has put them. A type
	// with none of them is in no such place. It returns nil for an anchor that the types do not show.
	PlaceProperties func(version, anchor string) []string
	// DisplayNames has, by Terraform's type, a required input that gets the resource's name if a program leaves it out.
	DisplayNames map[string]string
	// NewInputDefault starts an InputDefault for one configuration. It also returns the settings that are left for
	// the provider.
	NewInputDefault func(settings resource.Value, getenv Getenv, invoke Invoke) (InputDefault, resource.Value)
	// AdjustPrior returns an object's attributes as the provider must see them so as not to plan a needless change,
	// given what it planned for them.
	AdjustPrior func(prior, planned resource.Value) resource.Value
}

// Binary holds the quirks that go with a provider's source, under whatever name a project lists it.
type Binary struct {
	// InStateOnly says that the provider's objects exist nowhere but in state.
	InStateOnly bool
	// FileTypes are the types whose objects are files of this machine; see ReadFile.
	FileTypes []string
	// FormerNamespace is one that the provider was once published in, and where mirrors such as conda-forge's file it.
	FormerNamespace string
}

// Override describes a setting that variables win over.
type Override struct {
	Setting string
	// Variables are in the order in which the provider reads them.
	Variables []string
	// Unless is another setting, which wins over the variables in turn.
	Unless string
}

// Applies reports whether a provider with these settings would follow the variables.
func (o Override) Applies(settings resource.Value) bool {
	return o.Setting != "" && settings.Field(o.Unless).IsNull()
}

// InputDefault supplies an input that a program may leave out, where no fixed default will do.
type InputDefault interface {
	// Input is the input's name. Types that lack it are left alone.
	Input() string
	// Complete returns the inputs with the default filled in. prior is nil for a create.
	Complete(ctx context.Context, typeName string, inputs resource.Value, prior *resource.Object) (resource.Value, error)
}

// Getenv returns one of the provider's variables, or "".
type Getenv func(name string) string

// Invoke calls one of the provider's functions.
type Invoke func(ctx context.Context, token string, args resource.Value) (resource.Value, error)

// OfPackage returns the quirks of a package, such as "gcp". Any field may be zero.
func OfPackage(name string) Package { return table[name].Package }

// OfBinary returns the quirks of the provider at a source, in whichever registry.
func OfBinary(source string) Binary {
	for _, r := range table {
		if r.source != "" && strings.HasSuffix("/"+source, "/"+r.source) {
			return r.Binary
		}
	}
	return Binary{}
}

func propertyOfTheSameName(_, anchor string) []string { return []string{anchor} }
