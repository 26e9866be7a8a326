package plugin

import "testing"

func TestOnlyCollectionsMayEqualNull(t *testing.T) {
	object := must(parseType([]byte(`["object", {
		"list": ["list", "string"], "set": ["set", "string"], "tags": ["map", "string"], "text": "string", "on": "bool",
		"everyone": ["object", {}], "group": ["object", {}], "any": "dynamic", "pair": ["tuple", []],
		"inner": ["object", {"list": ["list", "string"]}],
		"rules": ["list", ["object", {"everyone": ["object", {}], "token": ["object", {}], "ports": ["set", "number"]}]]
	}]`)))
	object.Attribute("group").group = true
	for _, c := range []struct {
		a, b        string
		same, alike bool
	}{
		{`{}`, `{"list":[],"set":[],"tags":{}}`, true, true},
		{`{}`, `{"text":"","on":false}`, false, true},
		{`{}`, `{"group":{}}`, true, true},
		{`{}`, `{"everyone":{}}`, false, false},
		{`{}`, `{"pair":[]}`, false, false},
		{`{}`, `{"inner":{"list":[]}}`, false, false},
		{`{"inner":{}}`, `{"inner":{"list":[]}}`, true, true},
		{`{"rules":[{"everyone":{}}]}`, `{"rules":[{"token":{}}]}`, false, false},
		{`{"rules":[{}]}`, `{"rules":[{"ports":[]}]}`, true, true},
		{`{"rules":[]}`, `{"rules":[{}]}`, false, false},
		{`{"tags":{}}`, `{"tags":{"spot":""}}`, false, false},
		{`{"list":[]}`, `{"list":[""]}`, false, false},
		{`{"any":{"value":{"a":{}}}}`, `{"any":{"value":{"b":{}}}}`, false, false},
	} {
		a, b := parse(c.a), parse(c.b)
		if same, alike := object.Same(a, b), object.Alike(b, a); same != c.same || alike != c.alike {
			t.Errorf("%s and %s: same %v, alike %v", c.a, c.b, same, alike)
		}
	}
}
