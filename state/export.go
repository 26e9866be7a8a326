package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

// An export is Pulumi's version 3 deployment. An import reads Pulumi's fields first, so editing an export works as it
// does in Pulumi. A "cairn" field beside them holds only what Pulumi has no field for.
const exportVersion = 3

type envelope struct {
	Version    int         `json:"version"`
	Deployment *deployment `json:"deployment,omitempty"`
	// Checkpoint takes the place of Deployment in a file from Pulumi's own state folder.
	Checkpoint *struct {
		Latest *deployment `json:"latest"`
	} `json:"checkpoint,omitempty"`
}

type deployment struct {
	Manifest struct {
		Time    time.Time `json:"time"`
		Magic   string    `json:"magic"`
		Version string    `json:"version"`
	} `json:"manifest"`
	Secrets   *secretsProvider    `json:"secrets_providers,omitempty"`
	Resources []*exportedResource `json:"resources"`
	Pending   []exportedOperation `json:"pending_operations,omitempty"`
	Cairn     *deploymentExtras   `json:"cairn,omitempty"`
}

type secretsProvider struct {
	Type  string `json:"type"`
	State struct {
		Salt         string `json:"salt,omitempty"`
		URL          string `json:"url,omitempty"`
		EncryptedKey string `json:"encryptedkey,omitempty"`
	} `json:"state"`
}

type deploymentExtras struct {
	Format  int          `json:"format"`
	Version string       `json:"version,omitempty"`
	Lineage string       `json:"lineage"`
	Serial  uint64       `json:"serial"`
	Keys    secrets.Keys `json:"keys,omitzero"`
}

type exportedResource struct {
	URN                  resource.URN              `json:"urn"`
	Custom               bool                      `json:"custom"`
	Delete               bool                      `json:"delete,omitempty"`
	ID                   string                    `json:"id,omitempty"`
	Type                 resource.Type             `json:"type"`
	Inputs               json.RawMessage           `json:"inputs,omitempty"`
	Outputs              json.RawMessage           `json:"outputs,omitempty"`
	Parent               resource.URN              `json:"parent,omitempty"`
	Protect              bool                      `json:"protect,omitempty"`
	Taint                bool                      `json:"taint,omitempty"`
	External             bool                      `json:"external,omitempty"`
	Dependencies         []resource.URN            `json:"dependencies,omitempty"`
	InitErrors           []string                  `json:"initErrors,omitempty"`
	Provider             string                    `json:"provider,omitempty"`
	PropertyDependencies map[string][]resource.URN `json:"propertyDependencies,omitempty"`
	PendingReplacement   bool                      `json:"pendingReplacement,omitempty"`
	SecretOutputs        []string                  `json:"additionalSecretOutputs,omitempty"`
	Timeouts             timeoutSeconds            `json:"customTimeouts,omitzero"`
	RetainOnDelete       bool                      `json:"retainOnDelete,omitempty"`
	DeletedWith          resource.URN              `json:"deletedWith,omitempty"`
	Created              time.Time                 `json:"created,omitzero"`
	Modified             time.Time                 `json:"modified,omitzero"`
	SourcePosition       string                    `json:"sourcePosition,omitempty"`
	IgnoreChanges        []string                  `json:"ignoreChanges,omitempty"`
	Cairn                resourceExtras            `json:"cairn,omitzero"`
}

type timeoutSeconds struct {
	Create float64 `json:"create,omitempty"`
	Update float64 `json:"update,omitempty"`
	Delete float64 `json:"delete,omitempty"`
}

type resourceExtras struct {
	Instance resource.Instance `json:"instance"`
	// ID is set where the id is not a plain string.
	ID             json.RawMessage `json:"id,omitempty"`
	Native         json.RawMessage `json:"native,omitempty"`
	Needs          string          `json:"needs,omitempty"`
	Version        string          `json:"version,omitempty"`
	ProviderKind   string          `json:"providerKind,omitempty"`
	ProviderSource string          `json:"providerSource,omitempty"`
	InApply        bool            `json:"inApply,omitempty"`
	// Edges is set where a URN does not tell which record an edge leads to, as in the middle of a replace.
	Edges json.RawMessage `json:"edges,omitempty"`
}

type exportedOperation struct {
	Resource *exportedResource `json:"resource"`
	Type     Action            `json:"type"`
	Cairn    struct {
		Replaces resource.Instance `json:"replaces,omitempty"`
		Recreate bool              `json:"recreate,omitempty"`
		Started  time.Time         `json:"started,omitzero"`
	} `json:"cairn,omitzero"`
}

// ExportOptions shapes an export.
type ExportOptions struct {
	// Keys is the stack's wrapped key, without which an import could not open the secrets.
	Keys secrets.Keys
	// ShowSecrets writes opened secrets in clear. Without it, the snapshot's secrets must be sealed.
	ShowSecrets bool
	// Version is Cairn's.
	Version string
}

// Export returns a snapshot as Pulumi's version 3 deployment, with all that ParseExport needs to rebuild it.
func Export(s *Snapshot, options ExportOptions) ([]byte, error) {
	x := exporter{reveal: options.ShowSecrets, records: make(map[resource.Instance]*resource.Record, len(s.Records))}
	for _, r := range s.Records {
		x.records[r.Instance] = r
	}
	d := &deployment{
		Secrets:   providerOf(options.Keys),
		Resources: make([]*exportedResource, len(s.Records)),
		Cairn:     &deploymentExtras{format, options.Version, s.Lineage, s.Serial, options.Keys},
	}
	d.Manifest.Time = time.Now().UTC()
	for i, r := range s.Records {
		d.Resources[i] = x.resource(r)
	}
	for _, op := range s.Open {
		pending := exportedOperation{Resource: x.resource(op.Record), Type: op.Action}
		pending.Cairn.Replaces, pending.Cairn.Recreate, pending.Cairn.Started = op.Replaces, op.Recreate, op.Started
		d.Pending = append(d.Pending, pending)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "    ")
	if err := cmp.Or(x.err, encoder.Encode(envelope{Version: exportVersion, Deployment: d})); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func providerOf(keys secrets.Keys) *secretsProvider {
	p := &secretsProvider{Type: "cairn"}
	switch {
	case keys.IsZero():
		return nil
	case keys.Salt != "":
		p.Type, p.State.Salt = "passphrase", keys.Salt
	case keys.EncryptedKey != "":
		p.Type, p.State.URL, p.State.EncryptedKey = "cloud", keys.Provider, keys.EncryptedKey
	}
	return p
}

type exporter struct {
	records map[resource.Instance]*resource.Record
	reveal  bool
	err     error
}

func (x *exporter) encode(v resource.Value) json.RawMessage {
	e := encoder{reveal: x.reveal}
	e.value(v)
	x.err = cmp.Or(x.err, e.err)
	return e.out
}

func (x *exporter) unlessNull(v resource.Value) json.RawMessage {
	if v.IsZero() {
		return nil
	}
	return x.encode(v)
}

func (x *exporter) resource(r *resource.Record) *exportedResource {
	out := &exportedResource{
		URN: r.URN, Type: r.URN.Type(), Custom: r.Custom, External: r.External, ID: x.id(r),
		Delete:             r.Status == resource.Replaced,
		Taint:              r.Status == resource.Tainted,
		PendingReplacement: r.Status == resource.Awaiting,
		Inputs:             x.unlessNull(r.Inputs), Outputs: x.unlessNull(r.Outputs),
		Protect: r.Protect, RetainOnDelete: r.RetainOnDelete, SecretOutputs: r.SecretOutputs,
		Timeouts: timeoutSeconds{r.Timeouts.Create.Seconds(), r.Timeouts.Update.Seconds(), r.Timeouts.Delete.Seconds()},
		Created:  r.Created, Modified: r.Modified,
		Cairn: resourceExtras{
			Instance:       r.Instance,
			Native:         x.unlessNull(r.Native),
			Needs:          r.Needs,
			Version:        r.Version,
			ProviderKind:   r.ProviderKind,
			ProviderSource: r.ProviderSource,
			InApply:        r.InApply,
		},
	}
	if !idOf(out.ID).Identical(r.ID) {
		out.Cairn.ID = x.encode(r.ID)
	}
	if r.Source.File != "" {
		out.SourcePosition = fmt.Sprintf("%s%s#%d,%d", projectScheme, r.Source.File, r.Source.Line, r.Source.Column)
	}
	for _, path := range r.IgnoreChanges {
		out.IgnoreChanges = append(out.IgnoreChanges, path.String())
	}
	x.edges(r, out)
	return out
}

const projectScheme = "project:///"

// id gives a provider configuration one if it has none, since Pulumi refers to a provider by URN and id.
func (x *exporter) id(r *resource.Record) string {
	switch {
	case r.ID.IsSecret() && (!x.reveal || r.ID.HasSealed()):
		return resource.SecretText
	case r.ID.Text() == "" && r.URN.Type().IsProvider():
		return string(r.Instance)
	default:
		return r.ID.Text()
	}
}

func idOf(text string) resource.Value {
	if text == "" {
		return resource.Null()
	}
	return resource.String(text)
}

func (x *exporter) urn(instance resource.Instance) resource.URN {
	if r := x.records[instance]; r != nil {
		return r.URN
	}
	return ""
}

func (x *exporter) urns(instances []resource.Instance) []resource.URN {
	urns := []resource.URN{}
	for _, instance := range instances {
		if urn := x.urn(instance); urn != "" {
			urns = append(urns, urn)
		}
	}
	return urns
}

func (x *exporter) edges(r *resource.Record, out *exportedResource) {
	out.Parent, out.DeletedWith, out.Dependencies = x.urn(r.Parent), x.urn(r.DeletedWith), x.urns(r.Dependencies)
	if provider := x.records[r.Provider]; provider != nil {
		out.Provider = string(provider.URN) + "::" + x.id(provider)
	}
	out.PropertyDependencies = map[string][]resource.URN{}
	for property, from := range r.PropertyDependencies {
		out.PropertyDependencies[property] = x.urns(from)
	}
	replaced := func(to resource.Instance) bool {
		return x.records[to] != nil && x.records[to].Status == resource.Replaced
	}
	if slices.ContainsFunc(slices.Collect(r.Edges()), replaced) {
		e := encoder{out: []byte("{")}
		e.edges(r)
		out.Cairn.Edges = append(e.out, '}')
	}
}
