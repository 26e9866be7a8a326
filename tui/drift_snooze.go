package tui

import (
	"cmp"
	"context"
	"errors"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/styled"
	"github.com/cairn/cairn/state/resource"
)

const defaultSnooze = "7d"

func (d *stackDrift) snooze(item *auto.DriftItem) {
	st, ui := d.stack, d.ui
	first := ""
	if len(item.Properties) > 0 {
		first = item.Properties[0].Path.String()
	}
	reason := newField("Reason", "")
	property := newField("Property", first).suggesting("the whole resource")
	until := newField("Ends", "").suggesting(defaultSnooze + "  (or 12h, 2w, a date)")
	p := &popup{title: "Snooze " + item.URN.Name() + " in " + st.title(), verb: "snooze"}
	p.fields = []*field{reason, property, until}
	p.body = []styled.Line{muted("This is written to the stack file, and hides the property from drift reports. " +
		"Deploys are not affected.")}
	ui.dialogs.form(p, st.askPassphrase, func() (_ func(context.Context) error, err error) {
		s := auto.Snooze{Resource: string(item.URN), Reason: reason.trimmed()}
		if property.trimmed() != "" {
			s.Path, err = resource.ParsePath(property.trimmed())
			if err != nil {
				return nil, err
			}
		}
		s.Until, err = auto.ParseSnoozeEnd(cmp.Or(until.trimmed(), defaultSnooze), ui.clock.now())
		return func(ctx context.Context) error { return st.Snooze(ctx, s) }, err
	}, func() {
		ui.toast.say(styled.Success, "✓ Snoozed.")
		st.reload()
	})
}

func (d *stackDrift) unsnooze(item *auto.DriftItem) {
	st := d.stack
	attempt(st, "The snooze was not ended", func(context.Context) (_ any, err error) {
		for _, s := range item.Snoozed {
			err = errors.Join(err, st.Unsnooze(s.Resource, s.Path))
		}
		return nil, err
	}, func(any) {
		d.ui.toast.say(styled.Success, "✓ The snooze has ended.")
		st.reload()
	})
}
