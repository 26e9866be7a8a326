package language

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// errSecretOption follows the option's name.
var errSecretOption = errors.New("is stored in clear, so it cannot be secret")

// expected reports a value of the wrong kind.
func expected(what string, v resource.Value) error {
	if v.IsUnknown() {
		return errors.New("its value must be known in a preview, and it comes from a resource that has yet to be deployed")
	}
	if urn := engine.ReferencedURN(v); urn != "" {
		return fmt.Errorf("expected %s, and got the resource %q", what, urn.Name())
	}
	return fmt.Errorf("expected %s, and got %s", what, v)
}

func (p OptionParser) text(v resource.Value) (string, error) {
	if p.RefuseSecrets && v.IsSecret() {
		return "", errSecretOption
	}
	if v.Kind() != resource.KindString && v.Kind() != resource.KindNumber {
		return "", expected("a string", v)
	}
	return v.Text(), nil
}

func (p OptionParser) flag(v resource.Value) (*bool, error) {
	isWord := v.Text() == "true" || v.Text() == "false"
	if v.Kind() == resource.KindBool || p.TextFlags && isWord {
		return new(v.Text() == "true"), nil
	}
	return nil, expected("true or false", v)
}

func (p OptionParser) path(v resource.Value) (resource.Path, error) {
	text, err := p.text(v)
	if err != nil {
		return nil, err
	}
	return resource.ParsePath(text)
}

func (p OptionParser) urn(v resource.Value) (resource.URN, error) {
	if p.Resource != nil {
		return p.Resource(v)
	}
	urn, err := resource.ParseURN(v.Text())
	if err != nil {
		return "", expected("a resource", v)
	}
	return urn, nil
}

func (p OptionParser) provider(v resource.Value) (resource.URN, error) {
	if p.Resource != nil {
		return p.Resource(v) // its error shows the language's own syntax, and the engine refuses any other resource
	}
	urn, err := resource.ParseURN(v.Text())
	if err != nil || !urn.Type().IsProvider() {
		return "", expected("a provider, such as new aws.Provider(…)", v)
	}
	return urn, nil
}

func (p OptionParser) timeouts(v resource.Value) (resource.Timeouts, error) {
	var timeouts resource.Timeouts
	if v.Kind() != resource.KindMap {
		return timeouts, expected(`an object such as {create: "10m"}`, v)
	}
	limits := map[string]*time.Duration{"create": &timeouts.Create, "update": &timeouts.Update, "delete": &timeouts.Delete}
	for operation, field := range v.Fields() {
		isBlank := field.IsNull() || field.Kind() == resource.KindString && field.Text() == ""
		if p.SkipBlanks && isBlank {
			continue
		}
		limit, known := limits[operation]
		if !known {
			return timeouts, fmt.Errorf("there is no timeout for %q: it takes create, update and delete", operation)
		}
		duration, err := time.ParseDuration(field.Text())
		if err != nil || duration < 0 && !p.NegativeTimeouts {
			return timeouts, expected(`a duration such as "90s", "10m" or "1h30m"`, field)
		}
		*limit = duration
	}
	return timeouts, nil
}

func (p OptionParser) alias(v resource.Value) (alias engine.Alias, err error) {
	if v.Kind() == resource.KindString {
		alias.URN, err = resource.ParseURN(v.Text())
		return alias, err
	}
	if v.Kind() != resource.KindMap {
		return alias, expected("a URN or an object", v)
	}
	keys := append([]string{"name", "type", "parent", "stack", "project"}, p.AliasKeys...)
	for key, field := range v.Fields() {
		switch {
		case p.SkipBlanks && field.IsNull():
			// JavaScript's `parent: pulumi.rootStackResource` arrives as null.
			alias.NoParent = alias.NoParent || key == "parent"
		case !slices.Contains(keys, key):
			last := len(keys) - 1
			err = fmt.Errorf("an alias has no %q: it takes %s and %s", key, strings.Join(keys[:last], ", "), keys[last])
		default:
			err = p.setAliasPart(&alias, key, field)
		}
		if err != nil {
			return alias, err
		}
	}
	return alias, nil
}

func (p OptionParser) setAliasPart(alias *engine.Alias, key string, v resource.Value) (err error) {
	switch key {
	case "urn":
		alias.URN, err = resource.ParseURN(v.Text())
	case "name":
		alias.Name, err = p.text(v)
	case "stack":
		alias.Stack, err = p.text(v)
	case "project":
		alias.Project, err = p.text(v)
	case "type":
		alias.Type, err = p.aliasType(v)
	case "noParent":
		alias.NoParent = v.IsTrue()
	case "parent":
		// The earlier parent may be gone from the program, so every language may give its URN.
		alias.Parent, err = resource.ParseURN(v.Text())
		if err != nil {
			alias.Parent, err = p.urn(v)
		}
	}
	return err
}

func (p OptionParser) aliasType(v resource.Value) (resource.Type, error) {
	if v.IsNull() {
		return "", nil
	}
	written, err := p.text(v)
	if err != nil || p.AliasType == nil {
		return resource.Type(written), err
	}
	return p.AliasType(written), nil
}
