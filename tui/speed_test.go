package tui

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// BenchmarkOpen times opening a workspace of 40 local stacks, up to the frame that has every one's summary.
func BenchmarkOpen(b *testing.B) {
	w := monorepo(b)
	for b.Loop() {
		workspace := must(auto.Open(context.Background(), w.options))
		open(b, workspace, Options{}, 200, 60).sees("40 stacks", "not checked")
		check(b, workspace.Close())
	}
}

const manyResources = 10_000

func manyChanges() []*plan.Change {
	var changes []*plan.Change
	var parent resource.URN
	for i := range manyResources {
		if i%100 == 0 {
			parent = resource.NewURN("dev", "shop", "", "shop:index:Service", fmt.Sprintf("service-%d", i/100))
			changes = append(changes, &plan.Change{Key: plan.Key(parent), URN: parent, Op: plan.Same, Role: plan.Component})
		}
		urn := resource.NewURN("dev", "shop", parent, "aws:s3/bucket:Bucket", fmt.Sprintf("bucket-%d", i))
		changes = append(changes, &plan.Change{
			Key: plan.Key(urn), URN: urn, Op: plan.Update, Role: plan.Object, Parent: parent,
			Diffs: []resource.Difference{{Path: resource.Keys("tags", "build"), Old: resource.Int(int64(i)), New: resource.Int(int64(i + 1))}},
		})
	}
	return changes
}

// BenchmarkFrame times Update plus View at 200×60 with 10,000 resources, each frame taking in 100 events and a key.
// Jobs run beside it as they do in the console, and their results count in the frames that receive them.
func BenchmarkFrame(b *testing.B) {
	changes := manyChanges()
	screens := map[string]func(*stack) event.Sink{
		"review": func(st *stack) event.Sink {
			st.review.cancel = func() {}
			for _, c := range changes {
				st.review.observe(event.Event{Kind: event.Planned, Change: c})
			}
			return func(e event.Event) { st.review.observe(event.Event{Kind: event.Planned, Change: e.Change}) }
		},
		"deploy": func(st *stack) event.Sink {
			st.deploy = newDeploy(st, changes)
			return st.deploy.observe
		},
	}
	for name, prepare := range screens {
		b.Run(name, func(b *testing.B) {
			w := newWorld(b)
			w.program("shop", "")
			w.stack("shop/dev")
			s := w.console(200, 60)
			st := s.m.workspace.listedStacks()[0]
			observe := prepare(st)
			st.tabs.show(tabReview)
			s.held = true
			s.settle().sees("bucket-1")

			var times []time.Duration
			for n := 0; b.Loop(); {
				for range 50 {
					c := changes[n%len(changes)]
					n++
					if c.IsStep() {
						s.m.ui.jobs.Post(func() { observe(event.Event{Kind: event.Started, Phase: plan.Update, Change: c}) })
						s.m.ui.jobs.Post(func() { observe(event.Event{Kind: event.Finished, Phase: plan.Update, Change: c}) })
					}
				}
				for _, msg := range []tea.Msg{s.m.ui.jobs.Take(), keyNamed("j")} {
					began := time.Now()
					s.m.Update(msg)
					s.m.View()
					times = append(times, time.Since(began))
				}
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
