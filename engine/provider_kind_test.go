package engine_test

import (
	"context"
	"slices"
	"testing"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
)

// servedBy is a cloud whose providers have a kind and a source.
type servedBy struct {
	providers.Host
	kind   providers.Kind
	source string
}

func (c servedBy) Resolve(ctx context.Context, want providers.Setup) (providers.Setup, error) {
	want.Kind, want.Source = c.kind, c.source
	return c.Host.Resolve(ctx, want)
}

func TestAProvidersRecordSaysWhatServedIt(t *testing.T) {
	w := newWorld(t)
	w.seed(userAndQueue) // as in the first release, the record has neither kind nor source
	for _, step := range []struct {
		kind   providers.Kind
		source string
		op     plan.Op
		diffs  []string
	}{
		{"terraform", "acme/fake", plan.Same, nil},
		{"terraform", "acme/fake", plan.Same, nil},
		{"terraform", "fork/fake", plan.Update, []string{"providerSource"}},
		{"other", "fork/fake", plan.Update, []string{"providerKind"}},
	} {
		w.host = servedBy{w.cloud, step.kind, step.source}
		change := changeOf(t, w.up(userAndQueue).Changes, "default") // up also checks that no object is touched
		var diffs []string
		for _, diff := range change.Diffs {
			diffs = append(diffs, diff.Path.String())
		}
		if change.Op != step.op || !slices.Equal(diffs, step.diffs) {
			t.Errorf("%v: planned %s, with differences in %v", step, change.Op, diffs)
		}
		record := w.record("default")
		if record.ProviderKind != string(step.kind) || record.ProviderSource != step.source {
			t.Errorf("%v: recorded %q and %q", step, record.ProviderKind, record.ProviderSource)
		}
	}
}
