package state

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// adoptFromPulumi turns Pulumi's records into the ones that Cairn would have written, as far as that needs no provider.
func (x *Exported) adoptFromPulumi() {
	s := x.Snapshot
	x.Plugins = pluginVersions(s.Records)
	merged := x.mergeDefaultProviders()
	records := slices.Clone(s.Records)
	for _, op := range s.Open {
		records = append(records, op.Record)
	}
	for _, r := range records {
		r.Provider = cmp.Or(merged[r.Provider], r.Provider)
		r.Inputs, r.Outputs = withoutBookkeeping(r.Inputs), withoutBookkeeping(r.Outputs)
		if r.URN.Type().IsProvider() {
			// This is the version of Pulumi's plugin, which says nothing of the provider that Cairn runs.
			r.Inputs = r.Inputs.Without("version").Without("pluginDownloadURL")
			r.Outputs = r.Outputs.Without("version").Without("pluginDownloadURL")
		}
		for property, from := range r.PropertyDependencies {
			if len(from) == 0 {
				delete(r.PropertyDependencies, property)
			}
		}
	}
}

// pluginVersions returns the versions of the providers that some resource uses. Pulumi may keep a provider of an
// earlier version in its state for one more update, with no users.
func pluginVersions(records []*resource.Record) map[string][]string {
	used := map[resource.Instance]bool{}
	for _, r := range records {
		used[r.Provider] = true
	}
	versions := map[string][]string{}
	for _, r := range records {
		if version := r.Inputs.Field("version").Text(); used[r.Instance] && version != "" {
			pkg := r.URN.Type().Package()
			versions[pkg] = append(versions[pkg], version)
		}
	}
	return versions
}

// mergeDefaultProviders keeps one default provider a package, named "default", where Pulumi has one a version. It
// returns the instance that stands for each of those that it dropped.
func (x *Exported) mergeDefaultProviders() map[resource.Instance]resource.Instance {
	kept := map[resource.Type]*resource.Record{}
	merged := map[resource.Instance]resource.Instance{}
	for _, r := range x.Snapshot.Records {
		if t := r.URN.Type(); r.URN.IsDefaultProvider() && r.Status != resource.Replaced {
			if kept[t] == nil {
				kept[t] = r
			}
		}
	}
	x.Snapshot.Records = slices.DeleteFunc(x.Snapshot.Records, func(r *resource.Record) bool {
		if !r.URN.IsDefaultProvider() {
			return false
		}
		t := r.URN.Type()
		if first := kept[t]; first != nil && first != r && r.Status != resource.Replaced {
			merged[r.Instance] = first.Instance
			return true
		}
		r.URN = resource.NewURN(r.URN.Stack(), r.URN.Project(), "", t, "default")
		return false
	})
	return merged
}

// withoutBookkeeping drops the keys that only Pulumi's own plugins read. "__meta" stays for the provider, since it
// has the schema version and private bytes.
func withoutBookkeeping(v resource.Value) resource.Value {
	for key := range v.Fields() {
		if key == "__defaults" || key == "__internal" || strings.HasPrefix(key, "__pulumi") {
			v = v.Without(key)
		}
	}
	return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return withoutBookkeeping(child) })
}
