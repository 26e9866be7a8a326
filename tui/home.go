package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// home lists every stack of the workspace, and fills itself in as reads finish.
type home struct {
	pane
	workspace *workspace
	// inbox is the drift of the whole workspace.
	inbox *inbox
	// tip, if set, is shown above the list.
	tip string

	rows     list.List[homeRow]
	selected map[*stack]bool
	// nameWidth is that of the longest stack name.
	nameWidth int
	// moved says that the cursor has been put on a stack.
	moved bool
}

// homeRow is a stack, or without one a project.
type homeRow struct {
	project *project
	stack   *stack
}

func newHome(w *workspace, tip string) *home {
	h := &home{workspace: w, inbox: newInbox(w, nil), tip: tip, selected: map[*stack]bool{}}
	h.pane = pane{ui: w.ui, keySection: "home", nav: &h.rows}
	w.listing.changed = h.arrange
	return h
}

func (h *home) enter() {
	if !h.workspace.listing.asked {
		h.workspace.listProjects(nil)
	}
	for _, st := range h.workspace.listedStacks() {
		if st.lock() != nil {
			st.loadSummary()
		}
	}
}

func (h *home) arrange() {
	var rows []list.Row[homeRow]
	for _, p := range h.workspace.listing.projects {
		rows = append(rows, list.Row[homeRow]{ID: p.Dir, Search: searchText(p.Name), Item: homeRow{project: p}})
		for _, st := range p.stacks {
			rows = append(rows, list.Row[homeRow]{
				ID: p.Dir + "\x00" + st.Name, Depth: 1, Search: searchText(st.String()), Item: homeRow{p, st},
			})
			h.nameWidth = max(h.nameWidth, plain(st.Name).Width())
		}
	}
	h.rows.Set(rows)
	if at, _ := h.rows.Position(); !h.moved && at == 1 && len(rows) > 1 && rows[1].Item.stack != nil {
		h.moved = true
		h.rows.Focus(rows[1].ID)
	}
}

func (h *home) layout() layout {
	ui := h.ui
	l := layout{title: strong("Stacks"), listPercent: 58, rows: rowsOf(&h.rows, h.row), corner: h.inbox.scanProgress()}
	if len(h.selected) > 0 {
		l.corner = dotted(l.corner, tint(styled.Accent, fmt.Sprintf("● %d", len(h.selected))))
	}
	if h.tip != "" {
		l.banners = []styled.Line{join(tint(styled.Accent, "› "), plain(h.tip))}
	}
	l.foot = func() styled.Line { return join(muted("* selected  "), tint(styled.Error, "◆"), muted(" protected")) }
	l.top = func(width int) []styled.Line {
		return []styled.Line{h.cells(muted("    STACK"), muted("RES"), muted("LAST DEPLOY"), muted("DRIFT"), width)}
	}
	listing := &h.workspace.listing
	switch current, ok := h.rows.Current(); {
	case listing.err != nil:
		again := ui.keys.Hint(keys.Reload, "try again")
		l.notice = ui.notices.explain("The workspace could not be read", listing.err, again)
	case !listing.loaded:
		l.notice = ui.notices.loading("Looking for projects")
	case len(listing.projects) == 0:
		text := "Nothing under " + h.workspace.shorten(h.workspace.Root()) + " has a Cairn.yaml or a Pulumi.yaml.\n" +
			"Start Cairn in a project's folder, or run `cairn demo` to look around."
		l.notice = empty("No projects here", text,
			ui.keys.Hint(keys.NewProject, "new project"),
			ui.keys.Hint(keys.Reload, "look again"),
			ui.keys.Hint(keys.Quit, "quit"))
	case current.stack != nil:
		l.details = h.stackDetails(current.stack, current.project.current == current.stack.Name)
	case ok:
		l.details = h.projectDetails(current.project)
	}
	return l
}

func (h *home) cells(name, resources, last, drift styled.Line, width int) styled.Line {
	const resourcesWidth, lastWidth, driftWidth = 5, 22, 22
	nameWidth := max(min(h.nameWidth+8, width-resourcesWidth-lastWidth-driftWidth), 12)
	rightAligned := join(space(resourcesWidth-resources.Width()), resources)
	return join(name.Fit(nameWidth), rightAligned, space(2), last.Fit(lastWidth-2), space(1), drift)
}

func (h *home) row(r list.Shown[homeRow], width int) styled.Line {
	p, st := r.Item.project, r.Item.stack
	if st == nil {
		line := join(foldMark(r.Parent, r.Open), strong(p.Name), space(2))
		switch {
		case p.err != nil:
			return join(line, tint(styled.Error, "✗ "+firstLine(p.err.Error())))
		case !p.listed:
			return join(line, h.ui.canvas.spinner())
		case len(p.stacks) == 0:
			return join(line, muted("no stacks yet"))
		}
		return line
	}
	name := join(space(2), selectMark(h.selected[st]), plain(st.Name))
	if p.current == st.Name {
		name = join(name, muted("*"))
	}
	if st.protected() {
		name = join(name, tint(styled.Error, " ◆"))
	}
	var resources styled.Line
	if st.summary != nil {
		resources = plain(strconv.Itoa(st.summary.Resources))
	}
	return h.cells(name, resources, h.deployStatus(st), h.driftStatus(st), width)
}

func (h *home) projectDetails(p *project) details {
	s := details{title: strong(p.Name), key: p}
	s.head = slices.Concat(
		fact("About", plain(p.Description)),
		fact("Folder", plain(h.workspace.shorten(p.Dir))),
		fact("Selected", plain(p.current)))
	if p.err != nil {
		s.head = slices.Concat(s.head, []styled.Line{nil}, paragraph(styled.Error, p.err.Error()))
	} else {
		s.head = append(s.head, nil, h.ui.keys.Hint(keys.NewStack, "create a stack"))
	}
	return s
}

func (h *home) commands() []command {
	ui := h.ui
	reload := do(keys.Reload, "", func() { h.workspace.listProjects(nil) })
	reload.headless = func() string { return commandLine("stack", "ls", "--all") }
	current, ok := h.rows.Current()
	if !ok {
		return []command{h.newProjectCommand("new project"), reload}
	}
	scan := do(keys.Scan, "scan drift", h.scan)
	scan.headless = func() string { return commandLine("drift", "--all") }
	inbox := do(keys.Inbox, "inbox", func() {
		h.inbox.only = nil
		ui.screens.push(h.inbox)
	})
	create := do(keys.NewStack, "", func() { h.create(current.project) }).changing()
	create.headless = func() string { return commandLine("stack", "init", "NAME") }

	st := current.stack
	if st == nil {
		create.hint = "create a stack"
		fold := do(keys.Open, "", func() { h.rows.Toggle() })
		selectAll := do(keys.Select, "select", func() { h.toggleSelected(current.project.stacks) })
		newProject := h.newProjectCommand("")
		return append(h.multiStackCommands(current), fold, create, scan, inbox, selectAll, newProject, reload)
	}
	commands := append([]command{do(keys.Open, "open", st.tabs.open)}, h.multiStackCommands(current)...)
	if pair := h.selectedStacks(); len(pair) == 2 {
		compare := do(keys.CompareStack, "compare", func() { compareStacks(pair[0], pair[1]) })
		commands = append(commands, compare.sameAs(pair[1], "stack", "diff", pair[0].String(), pair[1].String()))
	}
	// On this screen the key for a scan is for every stack, and not only the one under the cursor.
	isScan := func(c command) bool { return c.action == keys.Scan }
	commands = append(commands, slices.DeleteFunc(st.commands(true), isScan)...)
	selectOne := do(keys.Select, "select", func() { h.toggleSelected([]*stack{st}) })
	use := do(keys.UseStack, "", func() { h.use(current) }).sameAs(st, "stack", "select").changing()
	return append(commands, scan, inbox, selectOne, create, use, h.newProjectCommand(""), reload)
}

func (h *home) toggleSelected(stacks []*stack) {
	for _, st := range stacks {
		toggle(h.selected, st)
	}
}

func (h *home) selectedStacks() []*stack {
	return slices.DeleteFunc(h.workspace.listedStacks(), func(st *stack) bool { return !h.selected[st] })
}

// scan checks the selected stacks, or else all, and opens the inbox on them.
func (h *home) scan() {
	inbox := h.inbox
	inbox.only = h.selectedStacks()
	for _, st := range inbox.stacks() {
		st.drift.scanAll()
	}
	h.ui.screens.push(inbox)
}

func (h *home) use(row homeRow) {
	st := row.stack
	use := func(context.Context) (any, error) { return nil, st.Select() }
	attempt(st, "The stack was not selected", use, func(any) {
		row.project.current = st.Name
		h.ui.toast.say(styled.Success, "✓ Commands in "+st.Project.Name+" now use "+st.Name+".")
	})
}

func (h *home) create(p *project) {
	name := newField("Name", "").suggesting("staging")
	form := &popup{title: "New stack in " + p.Name, verb: "create and select", fields: []*field{name}}
	source := p.Project
	h.ui.dialogs.form(form, nil, func() (func(context.Context) error, error) {
		text := name.trimmed()
		if text == "" {
			return nil, errors.New("give the stack a name")
		}
		return func(ctx context.Context) error {
			_, err := source.CreateStack(ctx, text, auto.CreateOptions{})
			return err
		}, nil
	}, func() {
		h.moved = true
		h.rows.SetFilter("")
		h.rows.Unfold()
		h.workspace.listStacks(p, func() { h.rows.Focus(p.Dir + "\x00" + name.trimmed()) })
		h.ui.toast.say(styled.Success, "✓ Created and selected "+p.Name+" / "+name.trimmed()+".")
	})
}

// newProjectCommand leads to the catalogue.
func (h *home) newProjectCommand(hint string) command {
	c := do(keys.NewProject, hint, func() { h.ui.screens.push(newCatalogue(h.workspace, nil)) }).changing()
	c.headless = func() string { return commandLine("new", "TEMPLATE") }
	return c
}
