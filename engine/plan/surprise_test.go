package plan_test

import (
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// messageOf is empty for a step that is covered.
func messageOf(surprise *plan.Surprise) string {
	if surprise == nil {
		return ""
	}
	return surprise.Message
}

func TestWhichOperationCoversWhich(t *testing.T) {
	covered := map[plan.Op][]plan.Op{
		plan.Same:         {plan.Same},
		plan.Create:       {plan.Same, plan.Create},
		plan.Import:       {plan.Same, plan.Import},
		plan.Update:       {plan.Same, plan.Update},
		plan.Replace:      {plan.Same, plan.Create, plan.Update, plan.Replace},
		plan.Delete:       {plan.Same, plan.Delete},
		plan.Undetermined: nil,
	}
	for approved, milder := range covered {
		want := map[plan.Op]bool{}
		for _, op := range milder {
			want[op] = true
		}
		for _, actual := range []plan.Op{plan.Same, plan.Create, plan.Import, plan.Update, plan.Replace, plan.Delete} {
			surprise := plan.Check(change(approved, "a"), change(actual, "a"))
			if (surprise == nil) != want[actual] {
				t.Errorf("%s approved, %s applied: got %+v", approved, actual, surprise)
			}
		}
	}
}

func TestWhatASurpriseSays(t *testing.T) {
	step := func(op plan.Op, settings ...setting) *plan.Change { return change(op, "a", settings...) }
	size := func(value any) setting { return inputs(fields{"size": value}) }
	for _, row := range []struct {
		approved, actual *plan.Change
		want             string
	}{
		{nil, step(plan.Delete), "the preview did not show this delete"},
		{step(plan.Undetermined), step(plan.Update), "the preview could not tell that this would be an update"},
		{step(plan.Same), step(plan.Delete), "the preview showed no change, not a delete"},
		{
			step(plan.Update, size(1)), step(plan.Replace, size(2)),
			"the preview showed an update, not a replace: size differs",
		},
		{
			step(plan.Same), step(plan.Update, changing("tags")),
			"the preview showed no change, not an update: tags would change",
		},
		{
			step(plan.Replace, retained), step(plan.Replace),
			"the preview showed a replace that keeps the old object, not a replace",
		},
		{
			step(plan.Replace, withID("x")), step(plan.Replace, withID("y")),
			"it would delete another object than the one in the preview",
		},
		{step(plan.Update, size(1)), step(plan.Update, inputs(fields{})), "size differs from the preview"},
		{step(plan.Update, size([]any{1})), step(plan.Update, size([]any{1, 2})), "size differs from the preview"},
		{step(plan.Update, size(`{"a":1}`)), step(plan.Update, size(`{"a": 1}`)), "size differs from the preview"},
		{
			step(plan.Update), step(plan.Update, turning(plan.ProtectOption, false)),
			"protect would become false, which the preview did not show",
		},

		{step(plan.Delete), step(plan.Delete, retained), ""},
		{step(plan.Delete, size(1)), step(plan.Delete, size(2)), ""},
		{step(plan.Replace, deletedFirst), step(plan.Replace), ""},
		{step(plan.Update, size([]any{resource.Unknown(), 2})), step(plan.Update, size([]any{1, 2})), ""},
		{step(plan.Update, changing("size", "tags")), step(plan.Update, changing("tags")), ""},
		{step(plan.Create), step(plan.Create, changing("name")), ""},
	} {
		if got := messageOf(plan.Check(row.approved, row.actual)); got != row.want {
			t.Errorf("%+v approved, %+v applied:\n got %q\nwant %q", row.approved, row.actual, got, row.want)
		}
	}
}
