// Package naming reads the setting pulumi:autonaming, which says how to name the objects that a program leaves unnamed.
package naming

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// Key is the setting's name in a stack's config.
const Key = "pulumi:autonaming"

// Stack is what the setting is read from, and what its patterns may refer to.
type Stack struct {
	Organization, Project, Name string
	// Config has its secrets opened.
	Config map[string]resource.Value
	// Packages lists the packages that the project has besides those whose names Cairn carries.
	Packages []string
}

// Rules holds a rule for the whole stack, and exceptions for packages and types. Nil leaves every name as it is.
type Rules struct {
	stack     Rule
	byPackage map[string]Rule
	// byType is keyed by resource.Type.Short, which is the same for every spelling of a type.
	byType map[string]Rule
	// Warnings name the entries that can apply to nothing.
	Warnings []string
}

// For returns the most specific rule for a type.
func (r *Rules) For(t resource.Type) Rule {
	if r == nil {
		return Rule{}
	}
	if rule, ok := r.byType[t.Short()]; ok {
		return rule
	}
	if rule, ok := r.byPackage[t.Package()]; ok {
		return rule
	}
	return r.stack
}

// Load reads a stack's rules. They are nil if it has none.
func Load(stack Stack) (*Rules, error) {
	setting := structured(stack.Config[Key])
	if setting.IsNull() {
		return nil, nil
	}
	l := loader{Stack: stack, rules: &Rules{byPackage: map[string]Rule{}, byType: map[string]Rule{}}}
	if err := l.load(setting); err != nil {
		return nil, fmt.Errorf("config %s: %w", Key, err)
	}
	return l.rules, nil
}

// structured returns the map or list that a config value holds as JSON text, or else the value.
func structured(v resource.Value) resource.Value {
	if document, ok := v.Document(); ok {
		return document
	}
	return v
}

type loader struct {
	Stack
	rules *Rules
}

func (l loader) load(setting resource.Value) (err error) {
	l.rules.stack, _, err = l.entry(setting, "providers")
	if err != nil {
		return err
	}
	for pkg, entry := range setting.Field("providers").Fields() {
		if err := l.loadPackage(pkg, entry); err != nil {
			return fmt.Errorf("providers.%s: %w", pkg, err)
		}
	}
	return nil
}

func (l loader) loadPackage(pkg string, entry resource.Value) error {
	rule, given, err := l.entry(entry, "resources")
	if err != nil {
		return err
	}
	if given {
		l.rules.byPackage[pkg] = rule
	}
	table := names.ByName(pkg)
	if table == nil && !slices.Contains(l.Packages, pkg) {
		l.warn("providers.%s has no effect: the project has no such provider", pkg)
	}
	for spelling, entry := range entry.Field("resources").Fields() {
		rule, given, err := l.entry(entry, "")
		if err == nil && !given {
			err = errors.New("it needs a mode or a pattern")
		}
		if err != nil {
			return fmt.Errorf("resources[%q]: %w", spelling, err)
		}
		t := resource.TypeNamed(spelling)
		if t.Package() != pkg {
			l.warn("providers.%s.resources[%q] has no effect: it is not a type of %[1]s", pkg, spelling)
			continue
		}
		if table != nil {
			if _, err := table.Entry(string(t)); err != nil {
				l.warn("providers.%s.resources[%q] has no effect: %v", pkg, spelling, err)
				continue
			}
		}
		rule.OfType = true
		l.rules.byType[t.Short()] = rule
	}
	return nil
}

func (l loader) warn(format string, args ...any) {
	l.rules.Warnings = append(l.rules.Warnings, "config "+Key+": "+fmt.Sprintf(format, args...))
}

// entry reads one level of the setting, and reports whether it gives a rule. children names the key that holds the
// next level, if there is one.
func (l loader) entry(entry resource.Value, children string) (rule Rule, given bool, err error) {
	if err := checkKeys(entry, children); err != nil {
		return rule, false, err
	}
	mode, text, enforce := entry.Field("mode"), entry.Field("pattern"), entry.Field("enforce")
	switch {
	case !mode.IsNull() && (!text.IsNull() || !enforce.IsNull()):
		return rule, false, errors.New("give either a mode or a pattern, and enforce only with a pattern")
	case !mode.IsNull():
		rule, err = ofMode(mode)
		return rule, true, err
	case text.IsNull() && !enforce.IsNull():
		return rule, false, errors.New("enforce needs a pattern")
	case text.IsNull():
		return rule, false, nil
	case !enforce.IsNull() && enforce.Text() != "true" && enforce.Text() != "false":
		return rule, false, fmt.Errorf("enforce is %s, and must be true or false", enforce)
	}
	rule.enforce = enforce.Text() == "true"
	rule.pattern, err = parsePattern(text, l.Stack)
	return rule, true, err
}

func checkKeys(entry resource.Value, children string) error {
	known := []string{"mode", "pattern", "enforce"}
	if children != "" {
		known = append(known, children)
	}
	if entry.Kind() != resource.KindMap && !entry.IsNull() {
		return fmt.Errorf("it must be a map with %s, not a %s", strings.Join(known, ", "), entry.Kind())
	}
	for key, value := range entry.Fields() {
		if !slices.Contains(known, key) {
			return &spelling.UnknownError{Owner: "it", What: "key", Name: key, Nearest: spelling.Nearest(key, known)}
		}
		if key == children && value.Kind() != resource.KindMap && !value.IsNull() {
			return fmt.Errorf("%s must be a map, not a %s", key, value.Kind())
		}
	}
	return nil
}

func ofMode(mode resource.Value) (Rule, error) {
	switch mode.Text() {
	case "default":
		return Rule{}, nil
	case "verbatim":
		return Rule{pattern: &pattern{parts: []part{{kind: resourceName}}}, enforce: true}, nil
	case "disabled":
		return Rule{disabled: true}, nil
	default:
		return Rule{}, fmt.Errorf("the mode is %s, and must be default, verbatim or disabled", mode)
	}
}
