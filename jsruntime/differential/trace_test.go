package differential

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

const (
	organization = "org"
	project      = "site"
	stack        = "dev"
)

// trace is what one run of a program asked of the engine.
type trace struct {
	Resources map[resource.URN]*registration `json:"resources"`
	Calls     []call                         `json:"calls"`
	// Outputs has those of the stack and of components.
	Outputs map[resource.URN]map[string]any `json:"outputs,omitempty"`
	Failed  bool                            `json:"failed,omitempty"`
	// Log is shown when a test fails, and is not compared.
	Log string `json:"log,omitempty"`
}

type registration struct {
	Parent               resource.URN              `json:"parent,omitempty"`
	Custom               bool                      `json:"custom,omitempty"`
	ReadID               any                       `json:"readID,omitempty"`
	Inputs               map[string]any            `json:"inputs,omitempty"`
	Dependencies         []resource.URN            `json:"dependencies,omitempty"`
	PropertyDependencies map[string][]resource.URN `json:"propertyDependencies,omitempty"`

	Provider            resource.URN   `json:"provider,omitempty"`
	Providers           []resource.URN `json:"providers,omitempty"`
	Version             string         `json:"version,omitempty"`
	Protect             *bool          `json:"protect,omitempty"`
	RetainOnDelete      *bool          `json:"retainOnDelete,omitempty"`
	DeleteBeforeReplace *bool          `json:"deleteBeforeReplace,omitempty"`
	DeletedWith         resource.URN   `json:"deletedWith,omitempty"`
	GivenAliases        []engine.Alias `json:"givenAliases,omitempty"`
	Aliases             []resource.URN `json:"aliases,omitempty"`
	IgnoreChanges       []string       `json:"ignoreChanges,omitempty"`
	ReplaceOnChanges    []string       `json:"replaceOnChanges,omitempty"`
	SecretOutputs       []string       `json:"secretOutputs,omitempty"`
	Timeouts            [3]string      `json:"timeouts,omitzero"`
	Import              string         `json:"import,omitempty"`

	// Transformed, which only Pulumi's side sets, says that a transform was called for the resource.
	Transformed bool `json:"transformed,omitempty"`
}

type call struct {
	Token    string         `json:"token"`
	Args     map[string]any `json:"args"`
	Provider resource.URN   `json:"provider,omitempty"`
}

// canonical returns two traces as text that is equal if the runs mean the same to their engines.
func canonical(pulumi, cairn *trace) (string, string) {
	for urn, theirs := range pulumi.Resources {
		if ours := cairn.Resources[urn]; ours != nil {
			dropMeantDifferences(theirs, ours)
		}
	}
	return pulumi.text(), cairn.text()
}

// dropMeantDifferences leaves out what the table in docs/programs.md says is different.
func dropMeantDifferences(theirs, ours *registration) {
	hasImplicitDependencies := len(slices.Concat(slices.Collect(maps.Values(theirs.PropertyDependencies))...)) > 0
	for _, r := range []*registration{ours, theirs} {
		// A component's arguments are not stored, and it does not wait for them.
		if !r.Custom {
			r.Inputs = nil
			if hasImplicitDependencies {
				r.Dependencies = nil
			}
		}
		// Pulumi has no dependencies by property for a read, and loses them in a transform.
		if !r.Custom || r.ReadID != nil || theirs.Transformed {
			r.PropertyDependencies = nil
		}
		// A transform in Pulumi turns a flag that was not given into false.
		for _, flag := range []**bool{&r.Protect, &r.RetainOnDelete, &r.DeleteBeforeReplace} {
			if theirs.Transformed && *flag == nil {
				*flag = new(false)
			}
		}
	}
	theirs.Transformed = false
}

func (t *trace) text() string {
	shown := trace{Resources: map[resource.URN]*registration{}, Outputs: maps.Clone(t.Outputs), Failed: t.Failed}
	for urn := range t.Resources {
		shown.Resources[urn] = t.effective(urn)
	}
	maps.DeleteFunc(shown.Outputs, func(_ resource.URN, outputs map[string]any) bool { return len(outputs) == 0 })
	shown.Calls = slices.SortedFunc(slices.Values(t.Calls), func(a, b call) int {
		return cmp.Compare(asJSON(a), asJSON(b))
	})
	return asJSON(shown)
}

func asJSON(v any) string {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		panic(err)
	}
	return string(data)
}

// effective returns a registration with what it inherits. Pulumi's SDK works out some of that and Cairn's leaves it
// all to the engine, so the two agree only afterwards.
func (t *trace) effective(urn resource.URN) *registration {
	r := *t.Resources[urn]
	for above := t.Resources[r.Parent]; above != nil; above = t.Resources[above.Parent] {
		r.Protect = cmp.Or(r.Protect, above.Protect)
	}
	r.Provider, r.Providers = t.providerFor(urn, urn.Type().Package()), nil
	if !r.Custom || urn.Type().IsProvider() {
		r.Provider = ""
	}
	for _, alias := range r.GivenAliases {
		r.Aliases = append(r.Aliases, aliasURN(urn, r.Parent, alias))
	}
	r.GivenAliases = nil
	addClassFacts(urn, &r)

	r.Aliases, r.Dependencies, r.SecretOutputs = set(r.Aliases), set(r.Dependencies), set(r.SecretOutputs)
	r.PropertyDependencies = map[string][]resource.URN{}
	for key, from := range t.Resources[urn].PropertyDependencies {
		if len(from) > 0 {
			r.PropertyDependencies[key] = set(from)
		}
	}
	for i, text := range r.Timeouts {
		duration, _ := time.ParseDuration(text) // none is zero
		r.Timeouts[i] = ""
		if duration > 0 {
			r.Timeouts[i] = duration.String()
		}
	}
	return &r
}

func (t *trace) providerFor(urn resource.URN, pkg string) resource.URN {
	for r := t.Resources[urn]; r != nil; r = t.Resources[r.Parent] {
		for _, provider := range append([]resource.URN{r.Provider}, r.Providers...) {
			if provider != "" && provider.Type().Package() == pkg {
				return provider
			}
		}
	}
	return ""
}

func aliasURN(urn, parent resource.URN, alias engine.Alias) resource.URN {
	if alias.URN != "" {
		return alias.URN
	}
	parent = cmp.Or(alias.Parent, parent)
	if alias.NoParent {
		parent = ""
	}
	kind, name := cmp.Or(alias.Type, urn.Type()), cmp.Or(alias.Name, urn.Name())
	return resource.NewURN(cmp.Or(alias.Stack, stack), cmp.Or(alias.Project, project), parent, kind, name)
}

// addClassFacts adds what Pulumi's classes put in a registration, and Cairn takes from the name tables later on. On
// Pulumi's side it adds nothing new unless a table says more than the class does.
func addClassFacts(urn resource.URN, r *registration) {
	entry, err := names.Lookup(string(urn.Type()))
	if err != nil {
		return
	}
	r.Version = cmp.Or(r.Version, names.ByName(urn.Type().Package()).SDK)
	for _, earlier := range entry.Aliases {
		r.Aliases = append(r.Aliases, aliasURN(urn, r.Parent, engine.Alias{Type: resource.Type(earlier)}))
	}
	r.Aliases = slices.DeleteFunc(r.Aliases, func(alias resource.URN) bool { return alias == urn })
	inputs := map[string]any{}
	for _, field := range entry.Fields.Fields {
		if field.Is(names.Secret) {
			r.SecretOutputs = append(r.SecretOutputs, field.Name)
		}
		if field.Default != nil && r.ReadID == nil {
			inputs[field.Name] = field.Default
		}
	}
	maps.Copy(inputs, r.Inputs)
	for key, input := range inputs {
		if _, isText := input.(string); !isText && urn.Type().IsProvider() {
			data, _ := json.Marshal(input) // it is JSON's own data
			inputs[key] = string(data)
		}
	}
	r.Inputs = inputs
}

func set[T cmp.Ordered](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }
