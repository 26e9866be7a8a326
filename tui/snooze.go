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

func (st *stack) snooze(item *auto.DriftItem) {
	m, first := st.m, ""
	if len(item.Properties) > 0 {
		first = item.Properties[0].Path.String()
	}
	reason := newField("Reason", "")
	property := newField("Property", first).suggesting("the whole resource")
	until := newField("Ends", "").suggesting(defaultSnooze + "  (or 12h, 2w, a date)")
	p := &popup{title: "Snooze " + item.URN.Name() + " in " + st.title(), verb: "snooze", fields: []*field{reason, property, until}}
	p.body = []styled.Line{muted("This is written to the stack file, and hides the property from drift reports. Deploys are not affected.")}
	m.form(p, st, func() (_ func(context.Context) error, err error) {
		s := auto.Snooze{Resource: string(item.URN), Reason: reason.trimmed()}
		if property.trimmed() != "" {
			if s.Path, err = resource.ParsePath(property.trimmed()); err != nil {
				return nil, err
			}
		}
		s.Until, err = auto.ParseSnoozeEnd(cmp.Or(until.trimmed(), defaultSnooze), m.now())
		return func(ctx context.Context) error { return st.Snooze(ctx, s) }, err
	}, func() {
		m.say(styled.Success, "✓ Snoozed.")
		st.changed()
	})
}

func (st *stack) unsnooze(item *auto.DriftItem) {
	attempt(st, "The snooze was not ended", func(context.Context) (_ any, err error) {
		for _, s := range item.Snoozed {
			err = errors.Join(err, st.Unsnooze(s.Resource, s.Path))
		}
		return nil, err
	}, func(any) {
		st.m.say(styled.Success, "✓ The snooze has ended.")
		st.changed()
	})
}
