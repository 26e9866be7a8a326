package plan

import "testing"

func TestMayHaveDeleted(t *testing.T) {
	for _, c := range []struct {
		op   Op
		held Hold
		want bool
	}{
		{Delete, "", true},
		{Delete, Failed, true},
		{Delete, Stopped, false},
		{Delete, Excluded, false},
		{Replace, "", true},
		{Replace, Stopped, true},
		{Update, Failed, false},
		{Create, "", false},
	} {
		if got := MayHaveDeleted(&Change{Op: c.op, Held: c.held}); got != c.want {
			t.Errorf("a %s held as %q gives %v", c.op, c.held, got)
		}
	}
}
