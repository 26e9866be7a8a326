package tui

import (
	"fmt"

	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// flagged reports whether a policy wants the operator to look at a resource, changed or not.
func flagged(c *plan.Change) bool {
	return c.HasViolation(plan.Mandatory) || c.HasViolation(plan.Advisory)
}

// costs is nil until the preview has ended.
func (r *review) costs() *cost.Report {
	if r.plan == nil {
		return nil
	}
	return r.plan.Cost
}

// withBadges puts a change's verdict and cost before its note.
func (r *review) withBadges(c *plan.Change, note styled.Line) styled.Line {
	for _, badge := range []styled.Span{progress.CostBadge(r.costs().Of(c.Key)), progress.Verdict(c)} {
		if badge.Text != "" && len(note) > 0 {
			note = join(badge.Line(), space(2), note)
		} else if badge.Text != "" {
			note = badge.Line()
		}
	}
	return note
}

// costLines is what a change costs. The root has the cost of the whole stack.
func (r *review) costLines(c *plan.Change) []styled.Line {
	price := progress.CostLines(r.costs().Of(c.Key))
	switch {
	case !r.costs().Priced():
		return nil
	case c.Role == plan.Root:
		price = []styled.Line{join(muted("The stack costs "), progress.CostTotal(r.costs()))}
	case price == nil:
		return nil
	}
	return append([]styled.Line{nil}, price...)
}

func violationLines(c *plan.Change) []styled.Line {
	if len(c.Violations) == 0 {
		return nil
	}
	return append(progress.Violations(c.Violations...), nil)
}

// advisories counts, for a confirmation, the resources that policies advise against.
func advisories(changes []*plan.Change) styled.Line {
	advised := 0
	for _, c := range changes {
		if c.HasViolation(plan.Advisory) {
			advised++
		}
	}
	if advised == 0 {
		return nil
	}
	return tint(styled.Warning, fmt.Sprintf("! %d advisory", advised))
}

func (r *review) policyBanners() []styled.Line {
	if r.plan == nil || !r.plan.Blocked() {
		return nil
	}
	return []styled.Line{banner(styled.Removed, "Blocked by policy: mend the rows marked ✗, and preview again.", nil)}
}
