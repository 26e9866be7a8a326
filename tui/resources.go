package tui

import (
	"context"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// resources is a stack's component tree, as state holds it.
type resources struct {
	pane
	rows  list.List[*resource.Record]
	index *resourceIndex
	err   error
}

// resourceIndex is a snapshot, indexed. It is never changed, so jobs may read it.
type resourceIndex struct {
	rows       []list.Row[*resource.Record]
	columns    columns
	byInstance map[resource.Instance]*resource.Record
	users      map[resource.Instance][]*resource.Record
}

func newResources(st *stack) *resources {
	r := &resources{}
	r.pane = pane{ui: st.ui, stack: st, keySection: "resources", nav: &r.rows}
	return r
}

func (r *resources) enter() {
	st := r.stack
	st.drift.load()
	job.Fetch(r.ui.jobs, func(ctx context.Context) (*resourceIndex, error) {
		snapshot, err := st.Snapshot(ctx)
		if err != nil {
			return nil, err
		}
		return newResourceIndex(snapshot.Records), nil
	}, func(c *resourceIndex, err error) {
		r.index, r.err = c, err
		if err == nil {
			r.rows.Set(c.rows)
		}
	})
}

func newResourceIndex(records []*resource.Record) *resourceIndex {
	c := &resourceIndex{
		byInstance: map[resource.Instance]*resource.Record{},
		users:      map[resource.Instance][]*resource.Record{},
	}
	isDefaultProvider := func(r *resource.Record) bool { return r.URN.IsDefaultProvider() }
	records = slices.DeleteFunc(slices.Clone(records), isDefaultProvider)
	for _, branch := range progress.RecordTree(records) {
		record := branch.Item
		c.byInstance[record.Instance] = record
		for _, used := range record.Dependencies {
			c.users[used] = append(c.users[used], record)
		}
		c.columns.include(2*branch.Depth+2, record.URN)
		id := ""
		if !record.ID.IsSecret() {
			id = record.ID.Text()
		}
		c.rows = append(c.rows, list.Row[*resource.Record]{
			ID: string(record.Instance), Depth: branch.Depth, Item: record,
			Search: searchText(record.URN.Name(), record.URN.Type().Short(), id),
		})
	}
	return c
}

func (r *resources) layout() layout {
	ui := r.ui
	l := layout{title: strong("Resources"), listPercent: 45, rows: rowsOf(&r.rows, r.row)}
	switch record, ok := r.rows.Current(); {
	case r.err != nil:
		l.notice = ui.notices.explain("State could not be read", r.err, ui.keys.Hint(keys.Reload, "try again"))
	case r.index == nil:
		l.notice = ui.notices.loading("Reading state")
	case r.rows.Len() == 0:
		l.notice = empty("No resources", "Nothing is deployed in "+r.stack.title()+".",
			ui.keys.Hint(keys.Preview, "preview a deploy"), ui.keys.Hint(keys.TabConfig, "config"))
	case ok:
		c := r.index
		l.details = details{title: titleOf(record.URN), corner: muted(record.Source.String()), key: record}
		l.details.body = func(context.Context, int) []styled.Line { return c.describe(record) }
	}
	if l.notice == nil && r.index != nil {
		l.corner = muted(count(len(r.index.rows), "resource"))
	}
	return l
}

func (r *resources) row(row list.Shown[*resource.Record], width int) styled.Line {
	record := row.Item
	name := plain(record.URN.Name())
	if !record.Custom {
		name = name.With(styled.Bold)
	}
	name = join(space(2*row.Depth), foldMark(row.Parent, row.Open), name)
	note := flags(record)
	if item := r.stack.drift.byInstance[record.Instance]; item != nil && item.Status != plan.Clean {
		note = dotted(driftWord(item.Status), note)
	}
	const idRoom = 16
	widths := r.index.columns
	line := widths.row(name, record.URN, note, width)
	if used := widths.name + widths.kind + 4; len(note) == 0 && width-used >= idRoom && !record.ID.IsSecret() {
		return join(line.Fit(used), muted(record.ID.Text()))
	}
	return line
}

func flags(record *resource.Record) styled.Line {
	status := map[resource.Status]string{
		resource.Tainted:  "tainted",
		resource.Replaced: "replaced, to be deleted",
		resource.Awaiting: "to be created again",
	}[record.Status]
	line := tint(styled.Warning, status)
	if record.Protect {
		line = dotted(line, muted("protected"))
	}
	if record.External {
		line = dotted(line, muted("read only"))
	}
	return line
}

func (c *resourceIndex) describe(record *resource.Record) []styled.Line {
	var lines []styled.Line
	if !record.ID.IsNull() {
		lines = fact("Id", inline(record.ID))
	}
	lines = slices.Concat(lines, fact("Declared", plain(record.Source.String())), fact("Status", flags(record)))
	if !record.Modified.IsZero() {
		lines = append(lines, fact("Changed", plain(timestamp(record.Modified)))...)
	}
	var needs, users []styled.Line
	for _, instance := range record.Dependencies {
		if used := c.byInstance[instance]; used != nil {
			needs = append(needs, join(named(used.URN), through(record, instance)))
		}
	}
	for _, user := range c.users[record.Instance] {
		users = append(users, join(named(user.URN), through(user, record.Instance)))
	}
	// An output that only repeats the id or an input is shown once.
	outputs := record.Outputs
	for key, input := range record.Inputs.With("id", record.ID).Fields() {
		if output := outputs.Field(key); output.Identical(input) {
			outputs = outputs.Without(key)
		}
	}
	lines = slices.Concat(lines, properties("Inputs", record.Inputs), properties("Outputs", outputs),
		section("Depends on", needs), section("Used by", users))
	if len(lines) > 0 && lines[0] == nil {
		return lines[1:]
	}
	return lines
}

// through names the inputs of user that come from another resource.
func through(user *resource.Record, used resource.Instance) styled.Line {
	return viaInputs(user.PropertyDependencies, used)
}

func viaInputs[T comparable](sources map[string][]T, used T) styled.Line {
	var inputs []string
	for input, from := range sources {
		if slices.Contains(from, used) {
			inputs = append(inputs, input)
		}
	}
	if inputs == nil {
		return nil
	}
	slices.Sort(inputs)
	return muted("  through " + strings.Join(inputs, ", "))
}

func (r *resources) commands() []command {
	st := r.stack
	commands := []command{
		do(keys.Preview, "preview", func() { st.preview(request{}) }).sameAs(st, "preview"),
		do(keys.Reload, "", st.reload).sameAs(st, "stack"),
	}
	record, ok := r.rows.Current()
	if !ok || r.showsNotice {
		return commands
	}
	this := []string{string(record.URN)}
	scoped := func(action keys.Action, scope plan.Scope, flags ...string) command {
		preview := func() { st.preview(request{preview: auto.PreviewOptions{Scope: scope}}) }
		return do(action, "", preview).sameAs(st, slices.Concat([]string{"preview"}, flags, this)...)
	}
	commands = append(commands, st.editCommands(record.Source)...)
	withDependents := plan.Scope{Targets: this, TargetDependents: true}
	commands = append(commands, scoped(keys.Target, withDependents, "--target-dependents", "--target"))
	if record.Managed() {
		commands = append(commands, scoped(keys.Replace, plan.Scope{Replaces: this}, "--replace"))
	}
	return commands
}
