package project

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

// Whatever shape the value before it has, an entry can be added, changed and removed. EditYAML itself checks that
// nothing else changes.
func TestAnEditFitsBesideAnyValue(t *testing.T) {
	for _, value := range []string{
		"|+\n    kept\n\n\n", ">+\n    kept\n\n", "|+\n    kept\n", "|\n    line\n    # no comment\n\n", "|-\n    cut\n\n",
		"\n    inner: |+\n      kept\n\n", "\n  - |+\n    kept\n\n", "\n  - a\n  - b\n", "\"two\n    lines\"\n",
		"[a,\n    b\n  ]\n", "{a: 1,\n  }\n", "\n", "!!map\n    a: 1\n", "plain\n    lines\n", "|+\n\n\n",
	} {
		for _, after := range []string{"", "  next: 1\n", "# end\n", "\nother: 1\n"} {
			text := "values:\n  first: " + value + after
			for _, key := range []string{"added", "first", "next"} {
				path := resource.Keys("values", key)
				for _, v := range []resource.Value{resource.String("x"), resource.String("a\n\n"), resource.String("a\n")} {
					edited, err := EditYAML("shared", text, path, Node(v))
					if err == nil {
						_, err = EditYAML("shared", edited, path, nil)
					}
					if err != nil {
						t.Errorf("%s = %s in %q: %v", key, v, text, err)
					}
				}
			}
		}
	}
}

func TestARefusedEditNamesItsPath(t *testing.T) {
	for typed, want := range map[string]string{"imports[7]": "set imports[7]:", "values.size.unit": "set size.unit:"} {
		path, _ := resource.ParsePath(typed)
		_, err := EditYAML("shared", "imports: []\nvalues: {size: 1}\n", path, Node(resource.String("x")))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", typed, err)
		}
	}
}

func TestEncodingKeepsEveryValue(t *testing.T) {
	for _, block := range []string{
		">\n    one\n    two\n\n      indented\n    three\n", ">-\n    true\n", ">+\n    kept\n\n",
		"|2\n      indented\n    less\n", "|\n\n    late\n", "|\n    a\tb\n", "|+\n\n",
	} {
		for _, text := range []string{"a:\n  b: " + block, "a:\n  - " + block} {
			root, _, err := ParseYAML("before", []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			want := PlainLiteral(root)
			encoded, err := EncodeYAML(root)
			if err == nil {
				root, _, err = ParseYAML("after", []byte(encoded))
			}
			if err != nil || !PlainLiteral(root).Equal(want) {
				t.Errorf("%q became %q: %v", text, encoded, err)
			}
		}
	}
}
