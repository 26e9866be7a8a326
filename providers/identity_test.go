package providers

import "testing"

func TestRelate(t *testing.T) {
	topic := Identity{Kind: "topic", ID: "arn:a", Address: "arn:a", Global: true}
	policy := Identity{Kind: "policy", ID: "alice:read"}
	object := func(region string) Identity {
		return Identity{Kind: "object", Name: "site/index", Scope: map[string]string{"region": region}}
	}
	route := func(id, part string) Identity {
		return Identity{Kind: "route", ID: id, Name: "table", Scope: map[string]string{part: "anywhere"}}
	}
	page := func(kind string) Identity {
		return Identity{Kind: kind, Address: "arn:page", Claims: []string{"site index"}, Global: true}
	}
	for _, c := range []struct {
		name              string
		a, b              Identity
		together, through Relation // under equal settings, and through two configurations
	}{
		{"one ARN", topic, topic, Same, Same},
		{"two ARNs", topic, Identity{Kind: "topic", ID: "arn:a", Address: "arn:b"}, Unrelated, Unrelated},
		{"a topic and its policy", topic, Identity{Kind: "topic policy", ID: "arn:a", Address: "arn:a"}, Unrelated, Unrelated},
		{"two versions of a secret", topic, Identity{Kind: "topic", ID: "arn:a|2", Address: "arn:a"}, Unrelated, Unrelated},
		{"only an id", policy, policy, LikelySame, Overlapping},
		{"one name", object("north"), object("north"), Same, Overlapping},
		{"one name, in a region not yet known", object("north"), object(""), LikelySame, Overlapping},
		{"two routes of a table", route("r-4", "ipv4"), route("r-6", "ipv6"), Overlapping, Overlapping},
		{"one id, and a part that only one has", route("r", "ipv4"), route("r", "ipv6"), LikelySame, Overlapping},
		{"one object under two types", page("old type"), page("new type"), Same, Same},
		{"one name in two regions", object("north"), object("south"), Unrelated, Unrelated},
		{"one id, two names", Identity{Kind: "k", ID: "1", Name: "a"}, Identity{Kind: "k", ID: "1", Name: "b"}, Unrelated, Unrelated},
		{"one claim", Identity{Kind: "a", Claims: []string{"x", "y"}}, Identity{Kind: "b", Claims: []string{"y"}}, Overlapping, Overlapping},
		{"one file", FileIdentity("/a"), FileIdentity("/a"), Same, Same},
		{"nothing known", Identity{}, Identity{}, Unrelated, Unrelated},
	} {
		for sameSettings, want := range map[bool]Relation{true: c.together, false: c.through} {
			forth, back := Relate(c.a, c.b, sameSettings), Relate(c.b, c.a, sameSettings)
			if forth != want || back != want {
				t.Errorf("%s, with sameSettings %t: got %d and %d, want %d", c.name, sameSettings, forth, back, want)
			}
		}
	}
}
