package progress

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
)

// optionsHeadline says what a change to protect or retainOnDelete means for the object.
func optionsHeadline(diffs []plan.OptionDiff) string {
	meanings := map[plan.OptionDiff]string{
		{Option: plan.ProtectOption, To: true}:  "protect",
		{Option: plan.ProtectOption, To: false}: "lift protection",
		{Option: plan.RetainOption, To: true}:   "retain on delete",
		{Option: plan.RetainOption, To: false}:  "no longer retain on delete",
	}
	var parts []string
	for _, d := range diffs {
		parts = append(parts, meanings[d])
	}
	return strings.Join(parts, ", ")
}

// OptionsTally ends a plan's counts, in which a resource whose options alone change is among the unchanged.
func OptionsTally(changes []*plan.Change) styled.Line {
	n := 0
	for _, c := range changes {
		if c.Op == plan.Same && c.Held == "" && len(c.OptionDiffs) > 0 {
			n++
		}
	}
	if n == 0 {
		return nil
	}
	return styled.Line{span(styled.Warning, fmt.Sprintf(" (%d of them with other options)", n))}
}

// optionLines has a line for each option that a change turns on or off.
func optionLines(c *plan.Change) []styled.Line {
	var lines []styled.Line
	for _, d := range c.OptionDiffs {
		tone := styled.Warning
		if d.To {
			tone = styled.Changed
		}
		text := fmt.Sprintf("~ option %s  %t → %t", styled.Escape(d.Option), !d.To, d.To)
		lines = append(lines, styled.Line{span(tone, text)})
	}
	return lines
}
