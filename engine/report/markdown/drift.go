package markdown

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

// Drift is one stack's drift check. Resources may include clean ones.
type Drift struct {
	Stack     string
	Resources []plan.Drift
	Err       error
}

// Drifts returns a report of at most MaxSize bytes. What is gone or could not be read comes first.
func Drifts(checks ...Drift) string {
	p := &page{}
	cleanStacks := &part{}
	clean := cleanStacks.section("Stacks with no drift", ordinary)
	counts := map[plan.DriftStatus]int{}
	failed := 0
	for _, check := range checks {
		part := &part{heading: "### " + code(check.Stack)}
		failure := part.section("Errors", urgent)
		gone := part.section("Gone", urgent)
		unread := part.section("Could not be read", urgent)
		changed := part.section("Changed", ordinary)
		if check.Err != nil {
			failed++
			failure.addMessage("-", check.Err.Error())
		}
		for _, d := range check.Resources {
			head := name(d.URN)
			if d.Source.File != "" {
				head += " · " + styled.Escape(d.Source.String())
			}
			counts[d.Status]++
			switch d.Status {
			case plan.Gone:
				gone.add("-", head)
			case plan.Unread:
				unread.add("!", head, plain(styled.EscapeLines(d.Error))...)
			case plan.Changed:
				diffs := make([]resource.Difference, len(d.Properties))
				for i, property := range d.Properties {
					secret := property.State.HasSecret() || property.Live.HasSecret()
					diffs[i] = resource.Difference{
						Path: property.Path,
						Old:  property.State.SecretIf(secret),
						New:  property.Live.SecretIf(secret),
					}
				}
				changed.add("!", head, progress.Differences(diffs)...)
			}
		}
		if !slices.ContainsFunc(part.sections, func(s *section) bool { return len(s.entries) > 0 }) {
			clean.add(" ", styled.Escape(check.Stack))
		}
		p.parts = append(p.parts, part)
	}
	p.title = fmt.Sprintf("## Drift: %d gone, %d changed", counts[plan.Gone], counts[plan.Changed])
	if counts[plan.Gone]+counts[plan.Changed]+counts[plan.Unread]+failed == 0 {
		p.title = "## No drift"
	}
	if counts[plan.Unread] > 0 {
		p.title += fmt.Sprintf(", %d unread", counts[plan.Unread])
	}
	if failed > 0 {
		p.title += fmt.Sprintf("; **%d of %d stacks could not be checked**", failed, len(checks))
	}
	p.parts = append(p.parts, cleanStacks)
	return p.String()
}
