package bridge

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

func TestIdentify(t *testing.T) {
	type texts = map[string]string
	object := func(id string, declared, outputs texts) providers.Identity {
		recorded := resource.Object{ID: resource.String(id), Outputs: resource.From(outputs)}
		return identify("kind", []string{"bucket", "key"}, resource.From(declared), recorded)
	}
	stored := texts{"bucket": "site", "key": "index", "account_id": "1", "region": "north"}
	for _, c := range []struct {
		name string
		a, b providers.Identity
		want providers.Relation
	}{
		{"a stored identity and a planned one", object("x", stored, nil), object("", texts{"bucket": "site", "key": "index"}, nil), providers.LikelySame},
		{"another region in the outputs", object("x", stored, nil), object("x", nil, texts{"region": "south"}), providers.Unrelated},
		{"half of an identity", object("x", stored, nil), object("", texts{"bucket": "site"}, nil), providers.Unrelated},
		{"one ARN", object("x", nil, texts{"arn": "a"}), object("x", nil, texts{"arn": "a"}), providers.Same},
		{"only an id", object("x", nil, nil), object("x", stored, nil), providers.LikelySame},
		{"the id of a type that has none", object(missingID, nil, nil), object(missingID, nil, nil), providers.Unrelated},
	} {
		if got := providers.Relate(c.a, c.b, true); got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, got, c.want)
		}
	}
}

func TestADNSRecordIsOneObjectHoweverItsNameIsSpelt(t *testing.T) {
	record := func(name, fqdn string) providers.Identity {
		declared := resource.From(map[string]string{"zone_id": "z", "name": name})
		object := resource.Object{ID: resource.String("z_" + name), Outputs: resource.From(map[string]string{"fqdn": fqdn})}
		return identify("record", []string{"zone_id", "name"}, declared, object)
	}
	www := record("www", "www.example.com")
	if got := providers.Relate(www, record("WWW.example.com.", "WWW.example.com"), true); got != providers.Same {
		t.Errorf("two spellings: got %d", got)
	}
	if got := providers.Relate(www, record("api", "api.example.com"), true); got != providers.Unrelated {
		t.Errorf("two names: got %d", got)
	}
}

func TestClaims(t *testing.T) {
	type config = map[string]any
	// claiming takes every string of a configuration to be required.
	claiming := func(kind string, values config) providers.Identity {
		schema := &plugin.Type{Kind: plugin.Object}
		for name, value := range resource.From(values).Fields() {
			attribute := &plugin.Attribute{Name: name, Required: true, Type: &plugin.Type{Kind: plugin.String}}
			if value.Kind() == resource.KindList {
				attribute.Type = &plugin.Type{Kind: plugin.Set, Elem: attribute.Type}
			}
			schema.Attributes = append(schema.Attributes, attribute)
		}
		return providers.Identity{Kind: kind, Claims: claims(kind, schema, resource.From(values))}
	}
	alice := claiming("user's groups", config{"user": "alice", "groups": []string{"admins", "staff"}})
	record := claiming("record", config{"zone": "z", "type": "A", "name": "www"})
	for _, c := range []struct {
		name    string
		a, b    providers.Identity
		overlap bool
	}{
		{"one membership from both sides", alice, claiming("group's users", config{"name": "team", "group": "admins", "users": []string{"alice"}}), true},
		{"one membership as a pair", alice, claiming("pair", config{"user": "alice", "group": "staff"}), true},
		{"another user", alice, claiming("user's groups", config{"user": "bob", "groups": []string{"admins"}}), false},
		{"two records of a zone", record, claiming("record", config{"zone": "z", "type": "A", "name": "api"}), false},
		{"two settings of a bucket", claiming("versioning", config{"bucket": "b"}), claiming("logging", config{"bucket": "b"}), false},
		{"one setting twice", claiming("versioning", config{"bucket": "b"}), claiming("versioning", config{"bucket": "b"}), true},
		{"one switch twice", claiming("encryption", config{"enabled": true}), claiming("encryption", nil), true},
		{"two switches", claiming("encryption", nil), claiming("console", nil), false},
		{"named in a block", claiming("map", config{"metadata": config{"name": "a"}}), claiming("map", nil), false},
	} {
		if got := providers.Relate(c.a, c.b, true) == providers.Overlapping; got != c.overlap {
			t.Errorf("%s: overlapping is %t", c.name, got)
		}
	}
}

func TestWhereAnObjectOfEachProviderIs(t *testing.T) {
	dir := t.TempDir()
	file := providers.FileIdentity(filepath.Join(dir, "a.txt"))
	for name, c := range map[string]struct {
		source, typeName string
		filename         resource.Value
		want             providers.Identity
	}{
		"a relative path":  {"hashicorp/local", "local_file", resource.String("b/../a.txt"), file},
		"an absolute path": {"hashicorp/local", "local_sensitive_file", resource.String(file.Name), file},
		"a secret path":    {"hashicorp/local", "local_file", resource.String("a.txt").AsSecret(), file},
		"an unknown path":  {"hashicorp/local", "local_file", resource.Unknown(), providers.Identity{}},
		"only in state":    {"hashicorp/random", "random_pet", resource.String("a.txt"), providers.Identity{}},
		"another's type":   {"acme/local", "local_file", resource.String("a.txt"), providers.Identity{Kind: "local_file", ID: "i"}},
		"a second name":    {"hashicorp/aws", "aws_alb", resource.String("a.txt"), providers.Identity{Kind: "aws_lb", ID: "i"}},
	} {
		p := &provider{classes: &classIndex{}, binaryQuirks: quirks.OfBinary("registry.opentofu.org/" + c.source)}
		p.Launch.Dir = dir
		schema := objectOf(map[string]*plugin.Type{"filename": {Kind: plugin.String}})
		class := newClass("test.Thing", &names.Entry{Kind: names.KindResource}, &plugin.Block{Name: c.typeName, Type: schema})
		class.isFile = slices.Contains(p.binaryQuirks.FileTypes, c.typeName)
		p.classes.made.Store("test:index:Thing", class)

		urn := resource.NewURN("dev", "app", "", "test:index:Thing", "thing")
		got := p.Identify(urn, resource.Object{ID: resource.String("i"), Inputs: resource.Null().With("filename", c.filename)})
		if got.Kind != c.want.Kind || got.ID != c.want.ID || got.Name != c.want.Name {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}
