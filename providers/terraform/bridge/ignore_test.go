package bridge

import (
	"cmp"
	"fmt"
	"testing"
)

func TestKeepLive(t *testing.T) {
	const indexes = `{"indexes":[{"name":"a","read":50,"write":1},{"name":"b","read":60,"write":1}]}`
	const rules = `{"rules":[{"port":1,"weight":50},{"port":2,"weight":60}]}`
	for _, c := range []struct{ name, paths, live, config, written, want, unpaired string }{
		{
			name: "in another order", paths: "indexes[*].read", live: indexes,
			config: `{"indexes":[{"name":"b","read":1,"write":1},{"name":"a","read":1,"write":1}]}`,
			want:   `{"indexes":[{"name":"b","read":60,"write":1},{"name":"a","read":50,"write":1}]}`,
		},
		{
			name: "an index is the program's", paths: "indexes[0].read", live: indexes,
			config: `{"indexes":[{"name":"b","read":1},{"name":"a","read":1}]}`,
			want:   `{"indexes":[{"name":"b","read":60},{"name":"a","read":1}]}`,
		},
		{
			name: "an edit beside it", paths: "indexes[*].read", live: indexes,
			config: `{"indexes":[{"name":"b","read":1,"write":2},{"name":"a","read":1,"write":3}]}`,
			want:   `{"indexes":[{"name":"b","read":60,"write":2},{"name":"a","read":50,"write":3}]}`,
		},
		{
			name: "one goes, and one comes with its own value", paths: "indexes[*].read", live: indexes,
			config:  `{"indexes":[{"name":"c","read":1,"write":1},{"name":"b","read":1,"write":1}]}`,
			written: `{"indexes":[{"name":"c","read":7,"write":1},{"name":"b","read":1,"write":1}]}`,
			want:    `{"indexes":[{"name":"c","read":7,"write":1},{"name":"b","read":60,"write":1}]}`,
		},
		{
			name: "two paths", paths: "rules[*].weight rules[*].note", live: `{"rules":[{"note":"x","port":1,"weight":5}]}`,
			config: `{"rules":[{"port":2},{"note":"y","port":1,"weight":1}]}`,
			want:   `{"rules":[{"port":2},{"note":"x","port":1,"weight":5}]}`,
		},
		{
			name: "by what is required", paths: "rules[*].weight", live: rules,
			config: `{"rules":[{"note":"new","port":2,"weight":1},{"note":"new","port":1,"weight":1}]}`,
			want:   `{"rules":[{"note":"new","port":2,"weight":60},{"note":"new","port":1,"weight":50}]}`,
		},
		{
			name: "the only item", paths: "rules[*].weight", live: `{"rules":[{"port":1,"weight":50}]}`,
			config: `{"rules":[{"port":2,"weight":1}]}`, want: `{"rules":[{"port":2,"weight":50}]}`,
		},
		{
			name: "an edit or a new item", paths: "rules[*].weight", live: rules,
			config: `{"rules":[{"port":1,"weight":1},{"port":3,"weight":1}]}`,
			want:   `{"rules":[{"port":1,"weight":50},{"port":3,"weight":1}]}`, unpaired: "rules",
		},
		{
			name: "an edit or a new item gets no other item's value", paths: "rules[*].weight", live: rules,
			config:  `{"rules":[{"port":3,"weight":50},{"port":1,"weight":60}]}`,
			written: `{"rules":[{"port":3,"weight":7},{"port":1,"weight":1}]}`,
			want:    `{"rules":[{"port":3,"weight":7},{"port":1,"weight":50}]}`, unpaired: "rules",
		},
		{
			name: "a set in a set", paths: "indexes[*].rules[*].weight",
			live:   `{"indexes":[{"name":"a"},{"name":"b","rules":[{"port":1,"weight":5},{"port":2,"weight":6}]}]}`,
			config: `{"indexes":[{"name":"b","rules":[{"port":2},{"port":1}]}]}`,
			want:   `{"indexes":[{"name":"b","rules":[{"port":2,"weight":6},{"port":1,"weight":5}]}]}`,
		},
		{name: "the whole set", paths: "rules", live: rules, config: `{"rules":[{"port":3}]}`, want: rules},
		{name: "a set that is dropped", paths: "rules[*].weight", live: rules, config: `{}`, want: `{}`},
		{
			name: "a list goes by position", paths: "steps[*].weight",
			live:   `{"steps":[{"port":1,"weight":5},{"port":2,"weight":6}]}`,
			config: `{"steps":[{"port":2}]}`, want: `{"steps":[{"port":2,"weight":5}]}`,
		},
	} {
		written := parse(t, cmp.Or(c.written, c.config))
		got, unpaired := keepLive(tableType(), parse(t, c.config), written, parse(t, c.live), parsePaths(t, c.paths))
		if got.String() != c.want || fmt.Sprint(unpaired) != "["+c.unpaired+"]" {
			t.Errorf("%s: got %v and the unpaired %v, want %s", c.name, got, unpaired, c.want)
		}
	}
}
