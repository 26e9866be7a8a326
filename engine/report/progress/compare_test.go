package progress

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEditsRebuildBothSequences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// These look like the syntax of a unified diff.
	awkward := []string{"", " ", "-", "+", "@@ -1,2 +1,2 @@", "--- before", `\ No newline at end of file`, "\r"}
	item := func() string {
		if random.IntN(4) == 0 {
			return awkward[random.IntN(len(awkward))]
		}
		return fmt.Sprint(random.IntN(100))
	}
	for range 2000 {
		var before, after []string
		for range random.IntN(60) {
			switch random.IntN(12) {
			case 0:
				before = append(before, item())
			case 1:
				after = append(after, item())
			default:
				before = append(before, item())
				after = append(after, before[len(before)-1])
			}
		}
		var gotBefore, gotAfter []string
		for _, e := range compareSequences(before, after) {
			gotBefore = slices.Concat(gotBefore, e.same, e.removed)
			gotAfter = slices.Concat(gotAfter, e.same, e.added)
		}
		if !slices.Equal(gotBefore, before) || !slices.Equal(gotAfter, after) {
			t.Fatalf("%q and %q came back as %q and %q", before, after, gotBefore, gotAfter)
		}
	}
}

func TestALongTextWithEverySecondLineChangedIsPairedLineByLine(t *testing.T) {
	const pairs = 25_000
	var before, after []string
	for i := range pairs {
		before = append(before, fmt.Sprint("same ", i), fmt.Sprint("old ", i))
		after = append(after, fmt.Sprint("same ", i), fmt.Sprint("new ", i))
	}
	if got := len(compareSequences(before, after)); got != pairs+1 {
		t.Errorf("got %d edits, want %d", got, pairs+1)
	}
}
