package state

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/userfile"
)

// Exported is a parsed export, Cairn's or Pulumi's.
type Exported struct {
	// Snapshot has been verified. Its secrets are as the export had them, sealed under Keys or opened.
	Snapshot   *Snapshot
	Keys       secrets.Keys
	FromPulumi bool
	// Plugins has the versions of Pulumi's plugins that wrote the export, by package.
	Plugins map[string][]string
	// Notes tells the operator what could not be carried over as it was.
	Notes []string
}

// ParseExport reads what Export or `pulumi stack export` wrote, or a checkpoint from Pulumi's own state folder.
func ParseExport(data []byte) (*Exported, error) {
	d, err := parseEnvelope(data)
	if err != nil {
		return nil, err
	}
	x := &Exported{Snapshot: &Snapshot{}, FromPulumi: d.Cairn == nil}
	if d.Cairn != nil {
		x.Snapshot.Lineage, x.Snapshot.Serial, x.Keys = d.Cairn.Lineage, d.Cairn.Serial, d.Cairn.Keys
	} else if p := d.Secrets; p != nil && (p.Type == "passphrase" || p.Type == "cloud") {
		x.Keys = secrets.Keys{Salt: p.State.Salt, Provider: p.State.URL, EncryptedKey: p.State.EncryptedKey}
	}
	im := &importer{
		Exported:  x,
		current:   map[resource.URN]*resource.Record{},
		earlier:   map[resource.URN]*resource.Record{},
		providers: map[string]resource.Instance{},
	}
	if err := im.read(d); err != nil {
		return nil, err
	}
	if x.FromPulumi {
		x.adoptFromPulumi()
	}
	if err := Verify(x.Snapshot); err != nil {
		return nil, fmt.Errorf("the export is not a valid state: %w", err)
	}
	x.Snapshot = NewFold(x.Snapshot).Snapshot()
	return x, nil
}

func parseEnvelope(data []byte) (*deployment, error) {
	data, err := io.ReadAll(userfile.UTF8(bytes.NewReader(data)))
	var e envelope
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n")), err)
	}
	if e.Deployment == nil && e.Checkpoint != nil {
		e.Deployment = cmp.Or(e.Checkpoint.Latest, &deployment{})
	}
	d := e.Deployment
	switch {
	case err != nil:
		return nil, fmt.Errorf("this is not a stack export: %w", err)
	case d == nil:
		return nil, errors.New(`this is not a stack export: it has no "deployment". Make one with ` +
			"`cairn stack export` or `pulumi stack export`")
	case e.Version != exportVersion && e.Version != exportVersion+1: // 4 is 3 with features that add fields
		return nil, fmt.Errorf("the export has version %d, and Cairn reads versions 3 and 4", e.Version)
	}
	if d.Cairn != nil {
		if err := formats.Check("the export", d.Cairn.Format, format); err != nil {
			return nil, err
		}
	}
	return d, nil
}

// Open returns the snapshot with its secrets opened, by the export's own key or else by the stack's, which may be nil.
func (x *Exported) Open(ctx context.Context, access *secrets.Access, key *Key) (*Snapshot, error) {
	var unwrapped *secrets.Key
	var unwrapErr error
	return OpenSnapshot(x.Snapshot, openOnly(func(sealed string) (plain []byte, err error) {
		if x.Keys.IsZero() {
			unwrapErr = errors.New("the export does not hold its key, as with Pulumi Cloud; " +
				"make it again with `stack export --show-secrets`")
		} else if unwrapped == nil && unwrapErr == nil {
			unwrapped, unwrapErr = access.Open(ctx, x.Keys)
		}
		if err = unwrapErr; err == nil {
			plain, err = unwrapped.Open(sealed)
		}
		if err != nil && key != nil {
			if plain, err := key.Open(sealed); err == nil {
				return plain, nil
			}
		}
		return plain, err
	}))
}

type openOnly func(sealed string) ([]byte, error)

func (f openOnly) Open(sealed string) ([]byte, error) { return f(sealed) }

func (openOnly) Seal([]byte) (string, error) { return "", errors.New("this key only opens") }

// importer turns URNs back into instances.
type importer struct {
	*Exported
	// current has the record of each URN that is not Replaced, and earlier the last with that URN so far.
	current, earlier map[resource.URN]*resource.Record
	// providers is by URN and id.
	providers map[string]resource.Instance
}

func (im *importer) read(d *deployment) error {
	for i, in := range d.Resources {
		r, err := importRecord(in)
		if err != nil {
			return fmt.Errorf("resource %d of the export: %w", i+1, err)
		}
		im.Snapshot.Records = append(im.Snapshot.Records, r)
		im.providers[string(in.URN)+"::"+in.ID] = r.Instance
		if r.Status != resource.Replaced {
			im.current[r.URN] = r
		}
		if len(in.InitErrors) > 0 {
			im.note("%s was not fully set up when Pulumi made it; `cairn refresh` reads what it is now.", r.URN.Name())
		}
	}
	for i, r := range im.Snapshot.Records {
		if err := im.link(r, d.Resources[i]); err != nil {
			return err
		}
		im.earlier[r.URN] = r
	}
	clear(im.earlier)
	for i, pending := range d.Pending {
		if err := im.operation(pending); err != nil {
			return fmt.Errorf("pending operation %d of the export: %w", i+1, err)
		}
	}
	return nil
}

func (x *Exported) note(format string, args ...any) {
	x.Notes = append(x.Notes, fmt.Sprintf(format, args...))
}

func importRecord(in *exportedResource) (*resource.Record, error) {
	if in == nil {
		return nil, errors.New("it is null")
	}
	if _, err := resource.ParseURN(string(in.URN)); err != nil {
		return nil, err
	}
	seconds := func(s float64) time.Duration { return time.Duration(math.Round(s * float64(time.Second))) }
	r := &resource.Record{
		Instance: cmp.Or(in.Cairn.Instance, resource.NewInstance()), URN: in.URN, Status: in.status(),
		Custom: in.Custom, External: in.External, Version: in.Cairn.Version, InApply: in.Cairn.InApply,
		ProviderKind: in.Cairn.ProviderKind, ProviderSource: in.Cairn.ProviderSource,
		Object:  resource.Object{ID: idOf(in.ID), Needs: in.Cairn.Needs},
		Protect: in.Protect, RetainOnDelete: in.RetainOnDelete, SecretOutputs: in.SecretOutputs,
		Timeouts: resource.Timeouts{
			Create: seconds(in.Timeouts.Create),
			Update: seconds(in.Timeouts.Update),
			Delete: seconds(in.Timeouts.Delete),
		},
		Source: parsePosition(in.SourcePosition), Created: in.Created, Modified: in.Modified,
	}
	for _, text := range in.IgnoreChanges {
		r.IgnoreChanges = append(r.IgnoreChanges, lenientPath(text))
	}
	values := map[*resource.Value]json.RawMessage{
		&r.ID:      in.Cairn.ID,
		&r.Inputs:  in.Inputs,
		&r.Outputs: in.Outputs,
		&r.Native:  in.Cairn.Native,
	}
	for into, raw := range values {
		if raw != nil {
			var err error
			if *into, err = DecodeValue(raw); err != nil {
				return nil, fmt.Errorf("%s: %w", in.URN, err)
			}
		}
	}
	return r, nil
}

func (in *exportedResource) status() resource.Status {
	switch {
	case in.Delete:
		return resource.Replaced
	case in.PendingReplacement:
		return resource.Awaiting
	case in.Taint:
		return resource.Tainted
	default:
		return resource.Live
	}
}

func parsePosition(text string) (p resource.Position) {
	rest, inProject := strings.CutPrefix(text, projectScheme)
	if at := strings.LastIndexByte(rest, '#'); inProject && at >= 0 {
		p.File = rest[:at]
		_, _ = fmt.Sscanf(rest[at+1:], "%d,%d", &p.Line, &p.Column) // the column may be absent
	}
	return p
}

// resolve finds the record that a URN means. In Pulumi's order that is the nearest one before; in Cairn's exports
// it is the one that is not Replaced, since any other edge is spelt out.
func (im *importer) resolve(urn resource.URN) *resource.Record {
	if im.FromPulumi {
		return cmp.Or(im.earlier[urn], im.current[urn])
	}
	return cmp.Or(im.current[urn], im.earlier[urn])
}

func (im *importer) link(r *resource.Record, in *exportedResource) (err error) {
	if in.Cairn.Edges != nil {
		edges, err := decodeRecord(in.Cairn.Edges)
		r.Parent, r.Provider, r.DeletedWith = edges.Parent, edges.Provider, edges.DeletedWith
		r.Dependencies, r.PropertyDependencies = edges.Dependencies, edges.PropertyDependencies
		return err
	}
	one := func(urn resource.URN) resource.Instance {
		if to := im.resolve(urn); to != nil {
			return to.Instance
		} else if urn != "" {
			err = fmt.Errorf("%s needs %s, which is not in the export", in.URN, urn)
		}
		return ""
	}
	many := func(urns []resource.URN) (instances []resource.Instance) {
		for _, urn := range urns {
			instances = append(instances, one(urn))
		}
		return instances
	}
	r.Parent, r.DeletedWith, r.Dependencies = one(in.Parent), one(in.DeletedWith), many(in.Dependencies)
	r.Provider = im.providers[in.Provider]
	if r.Provider == "" || !im.FromPulumi {
		r.Provider = one(resource.URN(in.Provider[:max(0, strings.LastIndex(in.Provider, "::"))]))
	}
	for property, from := range in.PropertyDependencies {
		if r.PropertyDependencies == nil {
			r.PropertyDependencies = map[string][]resource.Instance{}
		}
		r.PropertyDependencies[property] = many(from)
	}
	return err
}

func (im *importer) operation(pending exportedOperation) error {
	r, err := importRecord(pending.Resource)
	if err != nil {
		return err
	}
	if pending.Type != Creating && pending.Type != Updating && pending.Type != Deleting {
		return nil // Pulumi also lists reads and imports, which change nothing
	}
	op := Operation{
		Action:   pending.Type,
		Record:   r,
		Replaces: pending.Cairn.Replaces,
		Recreate: pending.Cairn.Recreate,
		Started:  pending.Cairn.Started,
	}
	if existing := im.existing(r); im.FromPulumi && existing != nil {
		if op.Action == Creating && existing.Status != resource.Awaiting {
			op.Replaces = existing.Instance
		} else {
			r.Instance = existing.Instance
		}
	}
	im.Snapshot.Open = append(im.Snapshot.Open, op)
	return im.link(r, pending.Resource)
}

// existing returns the record that one of Pulumi's operations is about.
func (im *importer) existing(r *resource.Record) *resource.Record {
	for _, other := range im.Snapshot.Records {
		bothReplaced := other.Status == resource.Replaced && r.Status == resource.Replaced
		if bothReplaced && other.URN == r.URN && other.ID.Equal(r.ID) {
			return other
		}
	}
	return im.current[r.URN]
}
