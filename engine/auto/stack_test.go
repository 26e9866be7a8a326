package auto_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/fake"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

// bench is one project on the fake cloud.
type bench struct {
	*testing.T
	options auto.Options
	cloud   *fake.Cloud
}

func newBench(t *testing.T) *bench {
	t.Parallel()
	b := &bench{T: t, cloud: &fake.Cloud{}}
	b.options = auto.Options{
		Dir: t.TempDir(), Host: b.cloud, Env: []string{"CAIRN_HOME=" + t.TempDir(), "CAIRN_IDENTITY=" + secrets.NewIdentity()},
	}
	b.save("Cairn.yaml", "name: app\n")
	return b
}

func (b *bench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) save(name, text string) {
	b.check(os.WriteFile(filepath.Join(b.options.Dir, name), []byte(text), 0o644))
}

// stack returns a stack in a workspace of its own, and creates it if need be.
func (b *bench) stack(name string) *auto.Stack {
	b.Helper()
	w, err := auto.Open(b.Context(), b.options)
	b.check(err)
	p, err := w.Project()
	b.check(err)
	s, err := p.Stack(b.Context(), name)
	if errors.Is(err, auto.ErrNoStack) {
		s, err = p.CreateStack(b.Context(), name, auto.CreateOptions{})
	}
	b.check(err)
	return s
}

func (b *bench) up(s *auto.Stack) *auto.Result {
	b.Helper()
	result, err := s.Up(b.Context(), auto.UpOptions{})
	b.check(err)
	return result
}

// things declares a resource for each name, with the given inputs.
func things(inputs map[string]any, names ...string) engine.Program {
	return engine.Func(func(_ context.Context, m engine.Monitor) error {
		for _, name := range names {
			engine.Await(m, engine.Goal{Type: fake.Type, Name: name, Custom: true, Inputs: resource.From(inputs)})
		}
		return nil
	})
}

func TestAPlanAppliesWhatWasReviewed(t *testing.T) {
	b := newBench(t)
	const program = `import * as pulumi from "@pulumi/pulumi";
for (const name of ["a", "b"]) new pulumi.CustomResource("fake:index:Thing", name, { note: "%s " + new pulumi.Config().require("word") });`
	b.save("index.ts", fmt.Sprintf(program, "reviewed"))
	s, ctx := b.stack("dev"), t.Context()
	b.check(s.SetConfig(ctx, auto.ConfigValue{Key: "word", Value: "then"}))
	reviewed, err := s.Preview(ctx, auto.PreviewOptions{})
	b.check(err)

	b.save("index.ts", fmt.Sprintf(program, "saved since"))
	b.check(s.SetConfig(ctx, auto.ConfigValue{Key: "word", Value: "now"}))
	narrowed, err := s.Rescope(ctx, reviewed, plan.Scope{Excludes: []string{"b"}}, nil)
	b.check(err)
	_, err = s.Up(ctx, auto.UpOptions{Plan: narrowed, Mode: plan.Saved})
	b.check(err)

	made := b.cloud.Objects()
	if len(made) != 1 || made[0].Properties.Field("note").Text() != "reviewed then" {
		t.Fatalf("the cloud has %v", made)
	}
	for _, c := range reviewed.Changes {
		if c.URN.Name() == "a" && !c.Inputs.Field("name").Equal(made[0].Properties.Field("name")) {
			t.Errorf("the review showed the name %v, and the object has %v", c.Inputs.Field("name"), made[0].Properties.Field("name"))
		}
	}
	if _, err := s.Up(ctx, auto.UpOptions{Plan: reviewed}); !errors.Is(err, auto.ErrStale) {
		t.Errorf("a plan from before the deploy gave %v", err)
	}
	if history, _ := s.History(ctx, false); len(history) != 1 {
		t.Errorf("a refused plan left %d versions", len(history))
	}
}

func TestAStoredDriftReportIsAcceptedAsItWasRead(t *testing.T) {
	b := newBench(t)
	s, ctx := b.stack("dev").WithProgram(things(map[string]any{"note": "coded", "generate": true}, "a", "b")), t.Context()
	b.up(s)
	tamper := func(note string) {
		for _, object := range b.cloud.Objects() {
			object.Properties = object.Properties.With("note", resource.String(note))
			b.cloud.Put(object)
		}
	}
	tamper("seen")
	first, err := s.CheckDrift(ctx, auto.DriftOptions{})
	b.check(err)
	second, err := s.CheckDrift(ctx, auto.DriftOptions{})
	b.check(err)
	if first.Summary().New != 2 || second.Summary().New != 0 || !second.Items[0].FirstSeen.Equal(first.Checked) {
		t.Errorf("the checks counted %+v, then %+v", first.Summary(), second.Summary())
	}

	tamper("never shown")
	stored, err := b.stack("dev").LastDrift(ctx)
	b.check(err)
	for left, item := range stored.Items {
		_, err = s.AcceptDrift(ctx, stored, []resource.URN{item.URN}, auto.EditOptions{})
		b.check(err)
		if summary, _ := s.Summary(ctx); summary.Drift.Drifted != 1-left {
			t.Errorf("after accepting %s the summary has %+v", item.URN.Name(), summary.Drift)
		}
	}
	records, err := s.FindResources(ctx, "a")
	b.check(err)
	if outputs := records[0].Outputs; outputs.Field("note").Text() != "seen" || outputs.Field("password").Kind() != resource.KindSealed {
		t.Errorf("the record has %v", outputs)
	}
	if _, err := s.AcceptDrift(ctx, stored, nil, auto.EditOptions{}); !errors.Is(err, auto.ErrStale) {
		t.Errorf("accepting a report twice gave %v", err)
	}
}

func TestAnInterruptedCreateIsAdopted(t *testing.T) {
	b := newBench(t)
	s, ctx := b.stack("dev").WithProgram(things(map[string]any{"anonymous": true}, "a")), t.Context()
	b.cloud.After = func(fake.Call) error { return providers.ErrOutcomeUnknown }
	if _, err := s.Up(ctx, auto.UpOptions{}); err == nil {
		t.Fatal("the deploy succeeded")
	}
	b.cloud.After = nil
	if _, err := s.Up(ctx, auto.UpOptions{}); !errors.As(err, new(*auto.OpenError)) {
		t.Fatalf("the next deploy gave %v", err)
	}

	findings, err := s.Investigate(ctx)
	if err != nil || len(findings) != 1 || findings[0].Verdict != auto.Undecided {
		t.Fatalf("found %v, %v", findings, err)
	}
	findings[0], err = s.Adopt(ctx, findings[0], b.cloud.Objects()[0].ID)
	b.check(err)
	_, err = s.Settle(ctx, findings, auto.EditOptions{})
	b.check(err)
	if _, err := s.Settle(ctx, findings, auto.EditOptions{}); !errors.Is(err, auto.ErrStale) {
		t.Errorf("settling twice gave %v", err)
	}
	b.up(s)
	if len(b.cloud.Objects()) != 1 {
		t.Errorf("the cloud has %v", b.cloud.Objects())
	}
}

func TestEachDesignedStateHasItsError(t *testing.T) {
	b := newBench(t)
	b.options.Env = append(b.options.Env, "CAIRN_IDENTITY=", "CAIRN_PASSPHRASE=right")
	program, ctx := things(map[string]any{"generate": true}, "a"), t.Context()
	s := b.stack("dev").WithProgram(program)
	b.cloud.Before = func(call fake.Call) error {
		if call.Method == fake.Create {
			_, err := s.Up(ctx, auto.UpOptions{})
			if locked, ok := errors.AsType[*auto.LockedError](err); !ok || locked.Lock.PID != os.Getpid() {
				t.Errorf("a second deploy gave %v", err)
			}
		}
		return nil
	}
	b.up(s)
	b.cloud.Before = nil

	b.options.Env = append(b.options.Env, "CAIRN_PASSPHRASE=")
	s = b.stack("dev").WithProgram(program)
	_, err := s.Preview(ctx, auto.PreviewOptions{})
	if missing, ok := errors.AsType[*auto.KeyError](err); !ok || !missing.NeedsPassphrase {
		t.Errorf("a preview without the key gave %v", err)
	}
	if s.Unlock(ctx, "wrong") == nil {
		t.Error("a wrong passphrase was taken")
	}
	b.check(s.Unlock(ctx, "right"))
	b.up(s)

	b.save("Cairn.dev.yaml", "protected: true\n")
	if _, err := s.Destroy(ctx, auto.UpOptions{Confirm: "yes"}); !errors.As(err, new(*auto.ProtectedError)) {
		t.Errorf("a destroy without the name gave %v", err)
	}
	b.options.ReadOnly = true
	if _, err := b.stack("dev").Destroy(ctx, auto.UpOptions{Confirm: "dev"}); !errors.Is(err, auto.ErrReadOnly) {
		t.Errorf("a read-only destroy gave %v", err)
	}
	if len(b.cloud.Objects()) != 1 {
		t.Errorf("the cloud has %v", b.cloud.Objects())
	}
}

func TestEditsOfConfigAtOnceAllSurvive(t *testing.T) {
	b := newBench(t)
	const writers = 8
	failures := make(chan error)
	for i := range writers {
		s := b.stack("dev")
		go func() {
			failures <- s.SetConfig(t.Context(), auto.ConfigValue{Key: fmt.Sprint("key", i), Value: fmt.Sprint(i), Secret: true})
		}()
	}
	for range writers {
		b.check(<-failures)
	}
	for i := range writers {
		if v, err := b.stack("dev").GetConfig(t.Context(), fmt.Sprint("key", i), false); err != nil || v.Text() != fmt.Sprint(i) {
			t.Errorf("key%d is %q, %v", i, v.Text(), err)
		}
	}
}

// reading exports one more than the depth of the stack that it reads.
func reading(other string) engine.Program {
	return engine.Func(func(_ context.Context, m engine.Monitor) error {
		depth := 0.0
		name := resource.String(other)
		if other != "" {
			read := engine.Await(m, engine.Goal{
				Type: "pulumi:pulumi:StackReference", Name: other, Custom: true, ReadID: name, Inputs: resource.Map(nil).With("name", name),
			})
			depth = read.Outputs.Field("outputs").Field("depth").Float()
		}
		m.RegisterOutputs(m.Info().Root, resource.Map(nil).With("depth", resource.Float(depth+1)))
		return nil
	})
}

func TestStacksRunInTheOrderThatTheyRead(t *testing.T) {
	b := newBench(t)
	deploy := func(reads ...string) []error {
		var stacks []*auto.Stack
		for i, other := range reads {
			stacks = append(stacks, b.stack(fmt.Sprint("s", i)).WithProgram(reading(other)))
		}
		return auto.Each(t.Context(), stacks, auto.EachOptions{AtOnce: 1}, func(ctx context.Context, s *auto.Stack) error {
			_, err := s.Up(ctx, auto.UpOptions{})
			return err
		})
	}
	b.check(errors.Join(deploy("s1", "s2", "s3", "s4", "s5", "")...))
	if outputs, err := b.stack("s0").Outputs(t.Context(), false); err != nil || outputs.Field("depth").Float() != 6 {
		t.Errorf("the last reader has %v, %v", outputs, err)
	}
	errs := deploy("s1", "s2", "s0", "")
	if all := errors.Join(errs...); errs[3] != nil || all == nil || !strings.Contains(all.Error(), "in a cycle") {
		t.Errorf("a cycle gave %v", errs)
	}
}

func TestTwoStacksOfOneNameAreNotRunTogether(t *testing.T) {
	b := newBench(t)
	scans := auto.ScanDrift(t.Context(), []*auto.Stack{b.stack("dev"), b.stack("dev")}, auto.ScanOptions{})
	if scans[0].Err != nil || scans[0].Report == nil || scans[1].Report != nil || !strings.Contains(fmt.Sprint(scans[1].Err), "also named app/dev") {
		t.Errorf("got %+v", scans)
	}
}

func TestABrokenProjectAnswersWithItsError(t *testing.T) {
	b := newBench(t)
	b.save("Cairn.yaml", "name: [")
	w, err := auto.Open(t.Context(), b.options)
	b.check(err)
	projects, err := w.Projects()
	b.check(err)
	p := projects[0]
	_, testErr := p.Test(t.Context(), auto.TestOptions{})
	_, lintErr := p.Lint(t.Context(), "dev")
	_, listErr := p.ConfiguredStacks()
	for _, err := range []error{testErr, lintErr, listErr} {
		if err == nil || !errors.Is(err, p.Err) {
			t.Errorf("got %v, want %v", err, p.Err)
		}
	}
}
