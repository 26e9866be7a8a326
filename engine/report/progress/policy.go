package progress

import (
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/styled"
)

// levels is in order of severity, worst first.
var levels = []plan.Level{plan.Mandatory, plan.Advisory, plan.Remediated, plan.Deferred, plan.Exempt}

func levelSign(level plan.Level) styled.Span {
	switch level {
	case plan.Mandatory:
		return span(styled.Removed, "✗ blocked")
	case plan.Advisory:
		return span(styled.Warning, "! advisory")
	case plan.Remediated:
		return span(styled.Changed, "✓ remediated")
	case plan.Deferred:
		return span(styled.Muted, "? deferred")
	default:
		return span(styled.Muted, "· exempt")
	}
}

// Verdict returns the sign of the most severe policy finding on a change, or an empty Span.
func Verdict(c *plan.Change) styled.Span {
	for _, level := range levels {
		if c.HasViolation(level) {
			return levelSign(level)
		}
	}
	return styled.Span{}
}

// Violations lays out what policies say: for each, a line with the level and the policy, and the message below it.
func Violations(violations ...plan.Violation) []styled.Line {
	var lines []styled.Line
	for _, v := range violations {
		policy := span(styled.Strong, "  "+styled.Escape(v.Pack+"/"+v.Policy))
		lines = append(lines, styled.Line{levelSign(v.Level), policy})
		for _, text := range styled.EscapeLines(v.Message) {
			lines = append(lines, styled.Line{span(styled.Plain, "  "+text)})
		}
	}
	return lines
}
