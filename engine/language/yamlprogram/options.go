package yamlprogram

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/language"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/state/resource"
)

var (
	// ignoredOptions are Pulumi's, and only get a warning.
	ignoredOptions = []string{"hideDiffs", "pluginDownloadURL"}
	// optionNames are the keys that `options` may have.
	optionNames = slices.Sorted(slices.Values(slices.Concat(language.OptionNames(), ignoredOptions)))
)

// setOptions evaluates an `options` map whose keys have been checked.
func (r *evaluator) setOptions(goal *engine.Goal, e *expr) error {
	if e.IsBlank() {
		return nil
	}
	parser := r.optionParser()
	for _, item := range e.Items {
		v, err := expression.Evaluate(item, r)
		if err != nil {
			return err
		}
		if v.HasUnknown() {
			return errSkipped
		}
		name, _ := expression.Spelling(item.Key, optionNames)
		if slices.Contains(ignoredOptions, name) && !v.IsNull() {
			r.monitor.Log(event.Warning, "", fmt.Sprintf("%s: the option %s has no effect in Cairn", goal.Source, name))
		}
		if err := parser.Set(goal, name, v); err != nil {
			return item.Errorf("%w", err)
		}
	}
	r.warnIfNegative(goal.Source, "create", goal.Timeouts.Create)
	r.warnIfNegative(goal.Source, "update", goal.Timeouts.Update)
	r.warnIfNegative(goal.Source, "delete", goal.Timeouts.Delete)
	return nil
}

// warnIfNegative names a timeout that Cairn does not enforce. The first release ran such programs, so it is no
// error.
func (r *evaluator) warnIfNegative(at resource.Position, operation string, limit time.Duration) {
	if limit < 0 {
		message := fmt.Sprintf("%s: customTimeouts.%s is negative, so Cairn sets no limit of its own; "+
			"a Terraform provider gets the value as it is", at, operation)
		r.monitor.Log(event.Warning, "", message)
	}
}

func (r *evaluator) optionParser() language.OptionParser {
	return language.OptionParser{
		TextFlags: true, MapsAsLists: true, RefuseSecrets: true, AliasKeys: []string{"urn", "noParent"},
		AliasType: r.types.aliasType, NegativeTimeouts: true,
		Resource: func(v resource.Value) (resource.URN, error) {
			urn, err := r.urn(v)
			if err != nil {
				return "", fmt.Errorf("it %w", err)
			}
			return urn, nil
		},
	}
}

// text reads a value that is stored in clear, such as a name. Its errors follow the name of what takes the value.
func text(v resource.Value) (string, error) {
	switch {
	case v.IsUnknown():
		return "", errSkipped
	case v.IsSecret():
		return "", errors.New("is stored in clear, so it cannot be secret")
	case v.Kind() != resource.KindString && v.Kind() != resource.KindNumber:
		return "", fmt.Errorf("takes text, not a %s", v.Kind())
	}
	return v.Text(), nil
}

// urn reads `${name}`. Its errors follow the name of what takes the value.
func (r *evaluator) urn(v resource.Value) (resource.URN, error) {
	declared := resourceOf(r.monitor, v)
	if declared == nil {
		return "", fmt.Errorf("takes a resource, written ${name}, not %s", r.Operand(v))
	}
	return declared.URN, nil
}
