package tui

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui/keys"
)

func (ms *multiStack) commands() []command {
	var commands []command
	stacks := make([]*stack, len(ms.members))
	for i, m := range ms.members {
		stacks[i] = m.stack
	}
	verb, again, apply := "up", "preview", "apply all"
	if ms.destroy {
		verb, again, apply = "destroy", "destroy", "destroy all"
	}
	deploying := ms.count((*member).deploying) > 0
	if row, ok := ms.rows.Current(); ok {
		m, hint := row.member, "review"
		if m.asking() {
			hint = "answer"
		} else if m.deploy != nil {
			hint = "steps"
		}
		commands = append(commands, do(keys.Open, hint, m.open))
		if !deploying {
			commands = append(commands, m.stack.errorCommands(m.err(), ms.previewAgain)...)
		}
	}
	if deploying {
		return append(commands, do(keys.StopAll, "stop all", ms.stop))
	}
	if !ms.applied && ms.count((*member).pending) > 0 {
		commands = append(commands, do(keys.ApplyAll, apply, ms.ask).changing().sameAsOnAll(stacks, verb))
	}
	return append(commands,
		do(keys.Preview, "preview again", ms.previewAgain).sameAsOnAll(stacks, again),
		do(keys.Reload, "", ms.previewAgain).sameAsOnAll(stacks, again))
}

// multiStackCommands is preview and destroy for the selected stacks, or on a project's row for that project's.
func (h *home) multiStackCommands(row homeRow) []command {
	stacks := h.selectedStacks()
	if len(stacks) < 2 {
		stacks = row.project.stacks
		if row.stack != nil || len(stacks) == 0 {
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
		do(keys.Preview, "preview "+count(len(stacks), "stack"), begin(false)).sameAsOnAll(stacks, "preview"),
		do(keys.Destroy, "", begin(true)).changing().sameAsOnAll(stacks, "destroy"),
	}
}

// sameAsOnAll gives c a command line: one command if a pattern fits just those stacks, or else one for each.
func (c command) sameAsOnAll(stacks []*stack, verb string) command {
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
			isOther := func(r auto.Reference) bool { return r.Stack == other.String() }
			if st.summary != nil && slices.ContainsFunc(st.summary.Reads, isOther) {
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
