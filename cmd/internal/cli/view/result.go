package view

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// Result lays out what a deploy did.
func (o Options) Result(s *auto.Stack, result *auto.Result) []styled.Line {
	u := result.Update
	lines := []styled.Line{nil}
	if u.Result == succeeded && result.Outputs.Len() > 0 && !o.HideOutputs {
		lines = append(lines, styled.Line{layout.Strong("Outputs")})
		lines = append(lines, layout.Indent(2, progress.Properties(result.Outputs))...)
		lines = append(lines, nil)
	}
	ending := styled.Line{
		layout.Plain("The " + u.Kind + " of "),
		layout.Strong(s.String()),
		layout.Plain(" "),
		ResultSpan(u.Result),
	}
	if u.Version > 0 {
		took := progress.Elapsed(u.Ended.Sub(u.Started))
		ending = append(ending, layout.Spanf(styled.Muted, " (version %d, %s)", u.Version, took))
	}
	return append(lines, resultCounts(result), ending)
}

// succeeded is the Result of an update that ended well.
const succeeded = "succeeded"

// resultCounts leaves out the unchanged resources of a deploy that failed, since it has not reached them all.
func resultCounts(result *auto.Result) styled.Line {
	failed := result.Update.Result != succeeded
	made := plan.Counts{}
	maps.Copy(made, result.Update.Counts)
	made[plan.Delete] += len(result.Missing)
	line := styled.Line{layout.Strong("Resources: ")}
	if failed {
		line = styled.Line{layout.Strong("Changes made: ")}
		delete(made, plan.Same)
	}
	line = append(line, spellCounts(made, pastTense)...)
	if failed && !slices.ContainsFunc(result.Changes, plan.MayHaveDeleted) {
		line = append(line, layout.Plain("; nothing was deleted"))
	}
	notMade := 0
	for _, c := range result.Changes {
		if c.Role == plan.Object && c.Held != "" && (c.Op != plan.Same || c.Held == plan.Failed) {
			notMade++
		}
	}
	if notMade > 0 {
		line = append(line, layout.Spanf(styled.Warning, "; %s not made", layout.Count(notMade, "change")))
	}
	return line
}

// ResultSpan colours an update's result.
func ResultSpan(result string) styled.Span {
	if result == succeeded {
		return layout.Spanf(styled.Added, "%s", result)
	}
	return layout.Spanf(styled.Removed, "%s", result)
}
