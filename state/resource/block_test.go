package resource

import (
	"fmt"
	"testing"
)

func TestAnEmptyBlockDiffersFromNone(t *testing.T) {
	empty := Map(nil)
	in := func(key string, v Value) Value { return Null().With(key, v) }
	for _, test := range []struct {
		before, after Value
		want          string
	}{
		{empty, in("tags", empty), "[]"},
		{empty, in("everyone", empty.AsBlock()), "[{everyone null {}}]"},
		{in("a", empty.AsBlock()), in("b", empty.AsBlock()), "[{a {} null} {b null {}}]"},
		{empty, in("a", in("list", List()).AsBlock()), `[{a null {"list":[]}}]`},
		{empty, in("a", in("b", empty.AsBlock()).AsBlock()), "[{a.b null {}}]"},
		{in("stored", empty), in("stored", empty.AsBlock()), "[]"},
	} {
		if got := fmt.Sprint(Diff(test.before, test.after)); got != test.want {
			t.Errorf("%v to %v: got %s, want %s", test.before, test.after, got, test.want)
		}
	}
}

func TestKeepDoesNotBringBackARemovedItem(t *testing.T) {
	old, _ := ParseJSON(`{"rules":[{"name":"a","port":1},{"name":"b","port":2}]}`)
	next, _ := ParseJSON(`{"rules":[{"name":"a","port":9}]}`)
	got := next.Keep(old, []Path{{Key("rules"), Any(), Key("port")}})
	if want := `{"rules":[{"name":"a","port":1}]}`; got.String() != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
