package drift

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/edit"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

const snoozeKey = "snooze"

// ParseSnoozeEnd reads a span such as 12h, 7d or 2w, a date, or an RFC 3339 time.
func ParseSnoozeEnd(text string, now time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, found := strings.CutSuffix(text, unit); found {
			if n, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.AddDate(0, 0, int(n)*days), nil
			}
		}
	}
	if length, err := time.ParseDuration(text); err == nil {
		return now.Add(length), nil
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if end, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return end, nil
		}
	}
	example := now.AddDate(0, 0, 7).Format(time.DateOnly)
	return now, fmt.Errorf("%q is not an end: write a span such as 12h or 7d, or a date such as %s", text, example)
}

// CheckSnooze refuses a snooze that is incomplete or has ended. It also refuses a resource or a property that the stack
// does not have, since that would hide nothing.
func (s Store) CheckSnooze(ctx context.Context, snooze project.Snooze) error {
	switch {
	case snooze.Resource == "" || strings.TrimSpace(snooze.Reason) == "":
		return errors.New("a snooze needs a resource and a reason")
	case !snooze.Until.After(time.Now()):
		return errors.New("a snooze must end in the future")
	}
	snapshot, err := s.Stack.Load(ctx)
	if err != nil {
		return err
	}
	record, err := edit.Find(snapshot, snooze.Resource)
	if err != nil || len(snooze.Path) == 0 {
		return err
	}
	last, _ := s.Last(ctx, nil) // one that cannot be read names nothing
	if last != nil && last.hasDriftAt(record.URN, snooze.Path) {
		return nil
	}
	return checkPath(record, snooze.Path)
}

func (r *Report) hasDriftAt(urn resource.URN, path resource.Path) bool {
	isBelowPath := func(p plan.DriftProperty) bool { return path.Contains(p.Path) }
	return slices.ContainsFunc(r.Items, func(item *Item) bool {
		return item.URN == urn && slices.ContainsFunc(item.unsnoozed.Properties, isBelowPath)
	})
}

// checkPath accepts a path that leads into a record's values as far as they go. It may go further into a map or a list,
// which can gain entries outside Cairn.
func checkPath(record *resource.Record, path resource.Path) error {
	var known []string
	for _, values := range []resource.Value{record.Inputs, record.Outputs} {
		for key := range values.Fields() {
			known = append(known, key)
		}
	}
	if !slices.Contains(known, path.Root()) {
		return fmt.Errorf("%s has no property %q in state or in its last drift report%s",
			record.URN.Name(), path.Root(), failure.DidYouMean(path.Root(), known))
	}
	for end := 1; end < len(path); end++ {
		v, _ := record.Outputs.Get(path[:end])
		mayHaveParts := v.IsNull() || v.IsSecret() || v.Kind() == resource.KindMap || v.Kind() == resource.KindList
		if !mayHaveParts {
			return fmt.Errorf("%s of %s is one value, and can only be snoozed whole", path[:end], record.URN.Name())
		}
	}
	return nil
}

// AddSnooze writes a snooze to a stack file, in place of any for the same property.
func AddSnooze(file *project.StackFile, snooze project.Snooze) error {
	snooze.Until = snooze.Until.UTC().Truncate(time.Second)
	return file.Set(snoozeKey, append(otherSnoozes(file.Snoozes, snooze.Resource, snooze.Path), snooze))
}

// RemoveSnooze removes the snooze of a resource's property, or with an empty path that of the whole resource.
func RemoveSnooze(file *project.StackFile, name string, path resource.Path) error {
	kept := otherSnoozes(file.Snoozes, name, path)
	switch len(kept) {
	case len(file.Snoozes):
		return fmt.Errorf("%s has no snooze of %s", file.Path(), strings.TrimSpace(name+" "+path.String()))
	case 0:
		return file.Set(snoozeKey, nil)
	default:
		return file.Set(snoozeKey, kept)
	}
}

// otherSnoozes leaves out those of one property. Either side may give the resource by its name or by its URN.
func otherSnoozes(snoozes []project.Snooze, name string, path resource.Path) []project.Snooze {
	return slices.DeleteFunc(slices.Clone(snoozes), func(s project.Snooze) bool {
		sameResource := isNamed(resource.URN(name), s.Resource) || isNamed(resource.URN(s.Resource), name)
		return sameResource && slices.Equal(s.Path, path)
	})
}

func isNamed(urn resource.URN, name string) bool {
	return string(urn) == name || strings.HasPrefix(string(urn), "urn:") && urn.Name() == name
}

func (r *Report) applySnoozes(snoozes []project.Snooze) {
	for _, item := range r.Items {
		item.Drift, item.Snoozed = withoutSnoozed(item.unsnoozed, snoozes, time.Now())
	}
}

// HideSnoozed returns a Sink that passes events on to sink, which may be nil, less the drift that is snoozed.
func HideSnoozed(sink event.Sink, snoozes []project.Snooze) event.Sink {
	return func(e event.Event) {
		if e.Drift != nil {
			shown, _ := withoutSnoozed(*e.Drift, snoozes, time.Now())
			e.Drift = &shown
		}
		if sink != nil {
			sink(e)
		}
	}
}

// withoutSnoozed returns d less what is snoozed at now, and the snoozes that hid something. A failed read is never
// hidden, and an object that is gone is hidden only by a snooze of the whole resource.
func withoutSnoozed(d plan.Drift, snoozes []project.Snooze, now time.Time) (plan.Drift, []project.Snooze) {
	var used []project.Snooze
	for _, s := range snoozes {
		if !isNamed(d.URN, s.Resource) || !s.Until.After(now) || d.Status == plan.Clean || d.Status == plan.Unread {
			continue
		}
		isHidden := func(p plan.DriftProperty) bool { return s.Path.Contains(p.Path) }
		kept := slices.DeleteFunc(slices.Clone(d.Properties), isHidden)
		if len(kept) == len(d.Properties) && len(s.Path) > 0 {
			continue
		}
		d.Properties = kept
		used = append(used, s)
		if len(kept) == 0 {
			d.Status = plan.Clean
		}
	}
	return d, used
}
