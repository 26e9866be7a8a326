package tui

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/tui/draw"
	"github.com/cairn/cairn/tui/job"
	"github.com/cairn/cairn/tui/keys"
	"github.com/cairn/cairn/tui/list"
)

// config lists and edits a stack's config.
type config struct {
	pane
	rows     list.List[*auto.ConfigEntry]
	keyWidth int
	loaded   bool
	err      error
	// revealed is the one secret on show, as value. It is forgotten as soon as the cursor or the screen moves on.
	revealed *auto.ConfigEntry
	value    resource.Value
}

func newConfig(st *stack) *config {
	c := &config{}
	c.pane = pane{ui: st.ui, stack: st, keySection: "config", nav: &c.rows}
	return c
}

func (c *config) enter() {
	c.hide()
	read := func(ctx context.Context) ([]auto.ConfigEntry, error) { return c.stack.Config(ctx, false) }
	job.Fetch(c.ui.jobs, read, func(entries []auto.ConfigEntry, err error) {
		c.loaded, c.err = true, err
		rows := make([]list.Row[*auto.ConfigEntry], len(entries))
		for i := range entries {
			key := c.short(entries[i].Key)
			rows[i] = list.Row[*auto.ConfigEntry]{ID: key, Search: searchText(entries[i].Key), Item: &entries[i]}
			c.keyWidth = max(c.keyWidth, plain(key).Width())
		}
		c.rows.Set(rows)
	})
}

func (c *config) hide() { c.revealed, c.value = nil, resource.Null() }

func (c *config) short(key string) string { return strings.TrimPrefix(key, c.stack.Project.Name+":") }

func (c *config) shown(e *auto.ConfigEntry) resource.Value {
	if e == c.revealed {
		return c.value
	}
	return e.Value
}

func (c *config) layout() layout {
	ui := c.ui
	l := layout{title: strong("Config"), rows: rowsOf(&c.rows, c.row)}
	e, ok := c.rows.Current()
	if e != c.revealed {
		c.hide()
	}
	switch {
	case c.err != nil:
		l.notice = ui.notices.explain("Config could not be read", c.err, ui.keys.Hint(keys.Reload, "try again"))
	case !c.loaded:
		l.notice = ui.notices.loading("Reading config")
	case c.rows.Len() == 0:
		l.notice = empty("No config", "A program reads these values with pulumi.Config.",
			ui.keys.Hint(keys.AddValue, "add a value"), ui.keys.Hint(keys.AddSecret, "add a secret"))
	case ok:
		l.details = c.details(e)
	}
	return l
}

func (c *config) row(r list.Shown[*auto.ConfigEntry], width int) styled.Line {
	e := r.Item
	value, note := inline(c.shown(e)), styled.Line(nil)
	switch {
	case e == c.revealed:
		note = tint(styled.Warning, "revealed")
	case e.Value.IsNull():
		value = tint(styled.Warning, "not set")
	case e.Origin != "":
		note = muted("environment")
	case e.Secret:
		note = muted("secret")
	case e.Default:
		note = muted("default")
	}
	return draw.Spread(join(plain(r.ID).Fit(min(c.keyWidth, width/2)), space(2), value), note, width)
}

func (c *config) details(e *auto.ConfigEntry) details {
	type key struct {
		entry    *auto.ConfigEntry
		revealed bool
	}
	st, value, revealed := c.stack, c.shown(e), e == c.revealed
	s := details{title: strong(e.Key), key: key{e, revealed}}
	s.head = slices.Concat(
		fact("About", plain(e.Description)),
		fact("From", plain(e.Origin)),
		fact("Type", plain(e.Type)),
		fact("One of", plain(strings.Join(e.Allowed, ", "))))
	sealed := hints(c.ui.keys.Hint(keys.Reveal, "reveal"), c.ui.keys.Hint(keys.Uses, "show what uses it"))
	s.body = func(ctx context.Context, _ int) []styled.Line {
		lines := progress.Properties(resource.Null().With("value", value))
		switch {
		case value.IsNull():
			return []styled.Line{tint(styled.Warning, "Not set.")}
		case value.HasSecret():
			// Looking for a secret opens the stack's key, which browsing never does.
			return append(lines, nil, sealed)
		}
		uses, err := st.ConfigUses(ctx, e.Key)
		if err != nil {
			return append(lines, section("Used by", paragraph(styled.Error, err.Error()))...)
		}
		return append(lines, section("Used by", describeUses(uses))...)
	}
	if len(s.head) > 0 {
		s.head = append(s.head, nil)
	}
	return s
}

func describeUses(uses []auto.ConfigUse) []styled.Line {
	if len(uses) == 0 {
		return []styled.Line{muted("No deployed resource has this value in its inputs.")}
	}
	slices.SortStableFunc(uses, func(a, b auto.ConfigUse) int {
		return progress.BySource(a.Source, b.Source, a.URN, b.URN)
	})
	lines := make([]styled.Line, len(uses))
	for i, use := range uses {
		lines[i] = join(named(use.URN), plain("  "+use.Path.String()), muted("  "+use.Source.String()))
	}
	return lines
}

func (c *config) commands() []command {
	st := c.stack
	var commands []command
	e, ok := c.rows.Current()
	onRow := ok && !c.showsNotice
	if onRow {
		commands = c.rowCommands(e)
	}
	add := do(keys.AddValue, "add", func() { c.edit(nil, false) })
	addSecret := do(keys.AddSecret, "add secret", func() { c.edit(nil, true) })
	commands = append(commands,
		add.sameAs(st, "config", "set", "KEY", "VALUE").changing(),
		addSecret.sameAs(st, "config", "set", "--secret", "KEY").changing(),
		do(keys.Reload, "", c.enter).sameAs(st, "config"))
	if onRow && !e.Default && e.Origin == "" && !e.Value.IsNull() {
		remove := do(keys.RemoveValue, "remove", func() { c.remove(e) })
		commands = append(commands, remove.sameAs(st, "config", "rm", c.short(e.Key)).changing())
	}
	return commands
}

func (c *config) rowCommands(e *auto.ConfigEntry) []command {
	st, key := c.stack, c.short(e.Key)
	set := []string{"config", "set", key, "VALUE"}
	if e.Secret {
		set = []string{"config", "set", "--secret", key}
	}
	commands := []command{do(keys.ChangeValue, "change", func() { c.edit(e, e.Secret) }).sameAs(st, set...).changing()}
	if e == c.revealed {
		commands = append(commands, do(keys.Reveal, "hide", c.hide))
	} else if e.Value.HasSecret() {
		commands = append(commands, do(keys.Reveal, "reveal", func() { c.reveal(e) }).sameAs(st, "config", "get", key))
	}
	return append(commands, do(keys.Uses, "uses", func() { c.showUses(e) }).sameAs(st, "config", "uses", key))
}

func (c *config) reveal(e *auto.ConfigEntry) {
	st := c.stack
	attempt(st, "The secret could not be opened", func(ctx context.Context) (resource.Value, error) {
		return st.GetConfig(ctx, e.Key, false)
	}, func(v resource.Value) { c.revealed, c.value = e, v.Reveal() })
}

func (c *config) showUses(e *auto.ConfigEntry) {
	st := c.stack
	attempt(st, "Its uses could not be found", func(ctx context.Context) ([]styled.Line, error) {
		uses, err := st.ConfigUses(ctx, e.Key)
		return describeUses(uses), err
	}, func(body []styled.Line) { c.ui.dialogs.open(&popup{title: "What uses " + c.short(e.Key), body: body}) })
}

// edit changes e, or without one adds a value.
func (c *config) edit(e *auto.ConfigEntry, secret bool) {
	st := c.stack
	key, value := newField("Key", "").suggesting("name, aws:region or tags.team"), newField("Value", "")
	p := &popup{title: "Add a value", verb: "save", fields: []*field{key, value}}
	switch {
	case e == nil && secret:
		p.title = "Add a secret"
	case e == nil:
	case e.Value.Len() > 0:
		// A list or map is changed one leaf at a time, so that its shape and its other secrets stay as they are.
		nextStep := map[resource.Kind]string{resource.KindMap: ".", resource.KindList: "["}[e.Value.Kind()]
		key = newField("Path", c.short(e.Key)+nextStep)
		secret = e.Value.HasSecret()
		p.title, p.fields = "Change a part of "+c.short(e.Key), []*field{key, value}
	default:
		key = newField("", c.short(e.Key))
		if !secret {
			value = newField("Value", e.Value.Text())
		}
		p.title, p.fields = "Change "+key.value(), []*field{value}
	}
	value.mask = secret
	if secret {
		p.body = []styled.Line{muted("It is sealed with the stack's key before it is written.")}
	}
	c.ui.dialogs.form(p, st.askPassphrase, func() (func(context.Context) error, error) {
		v := auto.ConfigValue{Key: key.trimmed(), Value: value.value(), Secret: secret}
		v.Path = len(p.fields) > 1 && strings.ContainsAny(v.Key, ".[")
		if v.Key == "" {
			return nil, errors.New("give the value a key")
		}
		return func(ctx context.Context) error { return st.SetConfig(ctx, v) }, nil
	}, func() {
		c.rows.Focus(c.short(key.trimmed()))
		c.saved("Saved")
	})
}

func (c *config) saved(what string) {
	message := tint(styled.Success, "✓ "+what+". It takes effect at the next deploy.")
	c.ui.toast.show(hints(message, c.ui.keys.Hint(keys.Preview, "preview")))
	c.stack.review.edited = c.stack.review.plan != nil
	c.enter()
}

func (c *config) remove(e *auto.ConfigEntry) {
	st := c.stack
	p := &popup{title: "Remove " + c.short(e.Key) + "?", tone: styled.Removed, verb: "remove"}
	p.body = []styled.Line{plain("It is taken out of the stack file of " + st.title() + ".")}
	c.ui.dialogs.confirm(p, func() {
		remove := func(context.Context) (any, error) { return nil, st.RemoveConfig(e.Key, false) }
		attempt(st, "It was not removed", remove, func(any) { c.saved("Removed") })
	})
}
