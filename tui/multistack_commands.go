package tui

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui/keys"
)

func (b *multiStack) commands() []command {
	var commands []command
	stacks := make([]*stack, len(b.members))
	for i, e := range b.members {
		stacks[i] = e.stack
	}
	verb, again, apply := "up", "preview", "apply all"
	if b.destroy {
		verb, again, apply = "destroy", "destroy", "destroy all"
	}
	deploying := b.count((*member).deploying) > 0
	if row, ok := b.rows.Current(); ok {
		e, hint := row.member, "review"
		if e.asking() {
			hint = "answer"
		} else if e.deploy != nil {
			hint = "steps"
		}
		commands = append(commands, do(keys.Open, hint, e.open))
		if !deploying {
			commands = append(commands, e.stack.remedies(e.err(), b.again)...)
		}
	}
	if deploying {
		return append(commands, do(keys.StopAll, "stop all", b.stop))
	}
	if !b.applied && b.count((*member).pending) > 0 {
		commands = append(commands, do(keys.ApplyAll, apply, b.ask).changing().likeMultiStack(stacks, verb))
	}
	return append(commands, do(keys.Preview, "preview again", b.again).likeMultiStack(stacks, again), do(keys.Reload, "", b.again).likeMultiStack(stacks, again))
}

// manyCommands is preview and destroy for the selected stacks, or on a project's row for that project's.
func (h *home) manyCommands(row homeRow) []command {
	stacks := h.marked()
	if len(stacks) < 2 {
		if stacks = row.project.stacks; row.stack != nil || len(stacks) == 0 {
			return nil
		}
	}
	begin := func(destroy bool) func() {
		return func() {
			members := make([]*member, len(stacks))
			for i, st := range stacks {
				members[i] = &member{stack: st}
			}
			previewMultiStack(h.workspace, members, destroy)
		}
	}
	return []command{
		do(keys.Preview, "preview "+count(len(stacks), "stack"), begin(false)).likeMultiStack(stacks, "preview"),
		do(keys.Destroy, "", begin(true)).changing().likeMultiStack(stacks, "destroy"),
	}
}

// likeMultiStack gives c the headless command for several stacks: one, if a pattern fits just those, or else one for each.
func (c command) likeMultiStack(stacks []*stack, verb string) command {
	c.headless = func() string {
		first := stacks[0]
		all := first.workspace.listedStacks()
		exactly := func(fits func(*stack) bool) bool {
			return !slices.ContainsFunc(all, func(st *stack) bool { return fits(st) != slices.Contains(stacks, st) })
		}
		switch {
		case exactly(func(*stack) bool { return true }):
			return commandLine(verb, "--all")
		case exactly(func(st *stack) bool { return st.Project.Name == first.Project.Name }):
			return commandLine(verb, "-s", first.Project.Name+"/*")
		case exactly(func(st *stack) bool { return st.Name == first.Name }):
			return commandLine(verb, "-s", "*/"+first.Name)
		}
		var lines []string
		for _, st := range readersLast(stacks) {
			lines = append(lines, st.commandLine(verb))
		}
		if verb == "destroy" {
			slices.Reverse(lines)
		}
		return strings.Join(lines, " && ")
	}
	return c
}

// readersLast orders stacks by what their last deploys read.
func readersLast(stacks []*stack) []*stack {
	var ordered []*stack
	seen := map[*stack]bool{}
	var visit func(*stack)
	visit = func(st *stack) {
		if seen[st] {
			return
		}
		seen[st] = true
		for _, other := range stacks {
			if st.summary != nil && slices.ContainsFunc(st.summary.Reads, func(r auto.Reference) bool { return r.Stack == other.String() }) {
				visit(other)
			}
		}
		ordered = append(ordered, st)
	}
	for _, st := range stacks {
		visit(st)
	}
	return ordered
}
