package progress

import (
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

func TestOnlyAnObjectThatExistsIsSaidToBeKept(t *testing.T) {
	for want, change := range map[string]*plan.Change{
		"forget: the object is kept":                {Op: plan.Delete, Retain: true, ID: resource.String("subnet-1")},
		"forget: an earlier run deleted the object": {Op: plan.Delete, Retain: true},
	} {
		if got := Headline(change); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
