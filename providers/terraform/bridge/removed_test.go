package bridge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func TestRemovedPaths(t *testing.T) {
	for _, c := range []struct{ old, config, want string }{
		{`{"text":"a"}`, `{"text":"b"}`, `[]`},
		{`{"text":"a","everyone":{}}`, `{}`, `[everyone text]`},
		{`{"rules":[],"tags":{}}`, `{}`, `[]`},
		{`{"rules":[{"port":22}]}`, `{}`, `[rules]`},
		{`{"rules":[{"port":22}]}`, `{"rules":[]}`, `[rules]`},
		{`{"tags":{"a":"1","b":"2"}}`, `{"tags":{"b":"3"}}`, `[tags.a]`},
		{`{"steps":[{"port":1,"note":"x"}]}`, `{"steps":[{"port":2},{"port":3}]}`, `[steps[0].note]`},
		{`{"rules":[{"port":1,"note":"x"},{"port":2}]}`, `{"rules":[{"port":2},{"port":1}]}`, `[rules[1].note]`},
		{`{"rules":[{"port":1,"note":"x"},{"port":2}]}`, `{"rules":[{"port":2}]}`, `[]`},
	} {
		if got := fmt.Sprint(removedPaths(tableType(), nil, parse(t, c.old), parse(t, c.config))); got != c.want {
			t.Errorf("from %s to %s: got %s, want %s", c.old, c.config, got, c.want)
		}
	}
	unknown := resource.Null().With("text", resource.Unknown())
	if got := removedPaths(tableType(), nil, parse(t, `{"text":"a"}`), unknown); got != nil {
		t.Errorf("an unknown input was taken for removed: %v", got)
	}
}

func TestFollow(t *testing.T) {
	config := parse(t, `{"rules":[{"port":2,"ranges":["b","a"]},{"port":9},{"port":1}]}`)
	state := parse(t, `{"rules":[{"port":1,"note":"one"},{"port":2,"note":"two","ranges":["a","b"]}],"text":"x"}`)
	follower := newStateReader(tableType(), config, state)
	for path, want := range map[string]string{
		"rules[0].note": `"two"`, "rules[1].note": "null", "rules[2].note": `"one"`, "text": `"x"`, "tags.a": "null",
		"rules[0].ranges[0]": `"b"`, "rules[0].ranges[1]": `"a"`,
	} {
		if got := follower.get(parsePaths(t, path)[0]).String(); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestAValueStaysOnlyIfItIsSomethingAndUnchanged(t *testing.T) {
	config := parse(t, `{"rules":[{"port":1},{"port":2},{"port":3}]}`)
	before := parse(t, `{"text":"","tags":{},"rules":[{"port":3,"note":"c"},{"port":2,"note":"b"},{"port":1,"note":"a"}]}`)
	after := parse(t, `{"text":"","tags":{},"rules":[{"port":1,"note":"a"},{"port":2,"note":"other"},{"port":3}]}`)
	var stayed []string
	for _, path := range parsePaths(t, "text tags rules[0].note rules[1].note rules[2].note") {
		if stays(newStateReader(tableType(), config, before), newStateReader(tableType(), config, after), path) {
			stayed = append(stayed, path.String())
		}
	}
	if got := strings.Join(stayed, " "); got != "rules[0].note" {
		t.Errorf("these stay: %s", got)
	}
}
