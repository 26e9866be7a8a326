package resource_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func path(t *testing.T, text string) resource.Path {
	t.Helper()
	p, err := resource.ParsePath(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestParsePath(t *testing.T) {
	want := resource.Path{resource.Key("rules"), resource.Index(10), resource.Key(`k8s.io/"role"`), resource.Any(), resource.Any()}
	if got := path(t, `rules[10]["k8s.io/\"role\""].*[*]`); !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
	for text, place := range map[string]string{"": "character 1", "a..b": "character 2", "a[-1]": "character 2", `ab["c]`: "character 3", "a[0]b": "character 5"} {
		if _, err := resource.ParsePath(text); err == nil || !strings.Contains(err.Error(), place) {
			t.Errorf("%q gave %v, want an error at %s", text, err, place)
		}
	}
}

func TestPutAndRemove(t *testing.T) {
	v, ok := resource.Null().Put(path(t, "a[0].b"), resource.Int(1))
	if !ok || v.String() != `{"a":[{"b":1}]}` {
		t.Errorf("got %v, %v", v, ok)
	}
	for _, text := range []string{"a[2]", "a.b", "a[0].b.c"} {
		if _, ok := v.Put(path(t, text), resource.Int(2)); ok {
			t.Errorf("%s could be set", text)
		}
	}
	if got := v.Remove(path(t, "a[0].b")).String(); got != `{"a":[{}]}` || v.String() != `{"a":[{"b":1}]}` {
		t.Errorf("got %s, and the original is %v", got, v)
	}
}

func TestKeep(t *testing.T) {
	old := parse(t, `{"rules": [{"port": 1, "on": true}], "tags": {"a": 1}}`)
	next := parse(t, `{"rules": [{"port": 2, "on": false}], "tags": {"b": 2}, "size": 3}`)
	got := next.Keep(old, []resource.Path{path(t, "rules[*].port"), path(t, "tags.*"), path(t, "size")}).String()
	if want := `{"rules":[{"on":false,"port":1}],"tags":{"a":1}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if whole := next.Keep(old, []resource.Path{{}}); !whole.Equal(old) {
		t.Errorf("the empty path kept %s, want %s", whole, old)
	}
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"a.b", `a["b.c"][0]`, "*", "a[*].b", `[""]`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := resource.ParsePath(text)
		if err != nil {
			return
		}
		if again, err := resource.ParsePath(p.String()); err != nil || !slices.Equal(again, p) {
			t.Fatalf("%q is spelt %q, which reads as %v, %v", text, p, again, err)
		}
		if v, ok := resource.Null().Put(p, resource.Int(1)); ok {
			if got, found := v.Get(p); !found || got.Text() != "1" {
				t.Fatalf("what was put at %q reads as %v", p, got)
			}
		}
	})
}
