package expression

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

// The limits of one value. References can double a value on every line, so a short file can spell a vast one.
const (
	MaxText   = 16 << 20
	MaxValues = 1 << 20
)

// Scope gives expressions their meaning.
type Scope interface {
	// Resolve returns the value of a Reference.
	Resolve(e *Expr) (resource.Value, error)
	// Call evaluates a Call that is not one of Functions.
	Call(e *Expr) (resource.Value, error)
	// Operand turns a value into the plain data that text and Functions work on.
	Operand(v resource.Value) resource.Value
}

// Evaluate returns the value of e, or null if e is nil. A result made from a secret is secret, and one made from an
// unknown is unknown. Every error is or wraps an *Error.
func Evaluate(e *Expr, s Scope) (resource.Value, error) {
	if e == nil {
		return resource.Null(), nil
	}
	v, err := evaluate(e, s)
	var placed *Error
	if err != nil && !errors.As(err, &placed) {
		at := e
		if e.Kind == Call {
			at = e.Items[0]
		}
		err = at.Errorf("%w", err)
	}
	return v, err
}

func evaluate(e *Expr, s Scope) (resource.Value, error) {
	switch e.Kind {
	case Literal:
		return e.Value, nil
	case Reference:
		return s.Resolve(e)
	case Call:
		name, _ := Spelling(e.Function, Functions())
		f := functions[name]
		if f == nil {
			return s.Call(e)
		}
		argument, err := Evaluate(e.Items[0], s)
		if err != nil {
			return argument, err
		}
		// These three only move items, so a resource among those stays a resource and does not become its id.
		if name != "select" && name != "singleOrNone" && name != "concat" {
			argument = s.Operand(argument)
		}
		v, err := f(argument)
		if err != nil {
			return v, fmt.Errorf("fn::%s %w", name, err)
		}
		return v, CheckSize(v)
	}
	items := make([]resource.Value, len(e.Items))
	for i, item := range e.Items {
		var err error
		if items[i], err = Evaluate(item, s); err != nil {
			return resource.Null(), err
		}
	}
	switch e.Kind {
	case List:
		v := resource.List(items...)
		return v, CheckSize(v)
	case Text:
		return interpolate(e, s.Operand(resource.List(items...)))
	}
	fields := make(map[string]resource.Value, len(items))
	for i, item := range e.Items {
		fields[item.Key] = items[i]
	}
	v := resource.Map(fields)
	return v, CheckSize(v)
}

func interpolate(e *Expr, parts resource.Value) (resource.Value, error) {
	for i, part := range parts.Items() {
		at := e.Items[i]
		switch part.Kind() {
		case resource.KindNull:
			return part, at.Errorf("${%s} has no value to put in the text", at.Path)
		case resource.KindList, resource.KindMap:
			const advice = "turn it into text with fn::toJSON or fn::join"
			return part, at.Errorf("${%s} is a %s, not text; %s", at.Path, part.Kind(), advice)
		}
	}
	return Lift(parts, func(parts resource.Value) (resource.Value, error) { return joined(parts, "") })
}

func joined(parts resource.Value, separator string) (resource.Value, error) {
	var text strings.Builder
	for i, part := range parts.Items() {
		if !isScalar(part) {
			return part, fmt.Errorf("joins text, and item %d is a %s", i, part.Kind())
		}
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(part.Text())
		if text.Len() > MaxText {
			return part, errTooLarge
		}
	}
	return resource.String(text.String()), nil
}

func isScalar(v resource.Value) bool {
	return v.Kind() == resource.KindString || v.Kind() == resource.KindNumber || v.Kind() == resource.KindBool
}

// Lift applies f to v in clear, and carries v's secrecy over to the result. If any of v is unknown, so is the result.
func Lift(v resource.Value, f func(resource.Value) (resource.Value, error)) (resource.Value, error) {
	if v.HasUnknown() {
		return resource.Unknown().SecretIf(v.HasSecret()), nil
	}
	result, err := f(v.Reveal())
	return result.SecretIf(v.HasSecret()), err
}

var errTooLarge = fmt.Errorf("makes a value past the limit of %d values and %d MiB of text", MaxValues, MaxText>>20)

// CheckSize refuses a value that is past the limits.
func CheckSize(v resource.Value) error {
	values, text := MaxValues, MaxText
	var fits func(resource.Value) bool
	fits = func(v resource.Value) bool {
		values--
		text -= len(v.Text())
		if values < 0 || text < 0 {
			return false
		}
		for _, item := range v.Items() {
			if !fits(item) {
				return false
			}
		}
		for key, field := range v.Fields() {
			text -= len(key)
			if !fits(field) {
				return false
			}
		}
		return true
	}
	if !fits(v) {
		return errTooLarge
	}
	return nil
}

// Step follows one step of a path into v. Owner is the path so far, for errors. A key that a map lacks is an error,
// which names the nearest keys unless they are secret.
func Step(v resource.Value, owner resource.Path, step resource.Step) (resource.Value, error) {
	key, byKey := step.Key()
	index, byIndex := step.Index()
	switch {
	case v.IsUnknown():
		return v, nil
	case byKey && v.Kind() == resource.KindMap:
		field, found := v.Lookup(key)
		if found {
			return field, nil
		}
		var keys []string
		for key := range v.Fields() {
			if !v.IsSecret() {
				keys = append(keys, key)
			}
		}
		return field, Unknown(owner.String(), "key", key, keys)
	case byIndex && v.Kind() == resource.KindList && index < v.Len():
		return v.Index(index), nil
	case byIndex && v.Kind() == resource.KindList:
		return v, fmt.Errorf("%s has %d items, so there is no [%d]", owner, v.Len(), index)
	}
	return v, fmt.Errorf("%s is a %s, so there is no %s", owner, v.Kind(), owner.Child(step))
}
