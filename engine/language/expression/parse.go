// Package expression is the small language that YAML programs and environments share: `${…}` references and `fn::`
// functions inside YAML. It parses it, and evaluates the parts that need nothing but their arguments.
package expression

import (
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

// Kind says what an Expr is.
type Kind uint8

// The kinds of Expr.
const (
	// Literal has a Value.
	Literal Kind = iota
	// Reference is a string that is one `${…}` and nothing else. It has a Path.
	Reference
	// Text is a string with references in it. Its Items are literals and references.
	Text
	// List has Items.
	List
	// Map has Items, each with its Key.
	Map
	// Call has a Function and one item, the argument.
	Call
)

// Expr is a parsed piece of YAML.
type Expr struct {
	Kind Kind
	// Line and Column are those of the Key, if there is one.
	Line, Column int
	// Key is the expression's key in the map around it.
	Key   string
	Value resource.Value
	Path  resource.Path
	// Function is what follows "fn::", as typed.
	Function string
	Items    []*Expr
}

// Error is a fault at a place in the YAML.
type Error struct {
	Line, Column int
	Err          error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an *Error at e.
func (e *Expr) Errorf(format string, args ...any) error {
	return &Error{Line: e.Line, Column: e.Column, Err: fmt.Errorf(format, args...)}
}

// Parse reads a node from project.ParseYAML, which limits its size and depth.
func Parse(n *yaml.Node) (*Expr, error) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	e := &Expr{Line: n.Line, Column: n.Column}
	switch n.Kind {
	case yaml.SequenceNode:
		e.Kind = List
		for _, child := range n.Content {
			item, err := Parse(child)
			if err != nil {
				return nil, err
			}
			e.Items = append(e.Items, item)
		}
		return e, nil
	case yaml.MappingNode:
		return e, e.parseMap(n)
	}
	e.Value = project.Literal(n)
	if !strings.Contains(e.Value.Text(), "$") {
		return e, nil
	}
	return e, e.parseText(n)
}

func (e *Expr) parseMap(n *yaml.Node) error {
	e.Kind = Map
	for key, value := range project.Entries(n) {
		item, err := Parse(value)
		if err != nil {
			return err
		}
		item.Key, item.Line, item.Column = key.Value, key.Line, key.Column
		e.Items = append(e.Items, item)
	}
	for _, item := range e.Items {
		const prefix = "fn::"
		if !strings.HasPrefix(strings.ToLower(item.Key), prefix) {
			continue
		}
		if len(e.Items) > 1 {
			return item.Errorf("%s must be the only key of its map; indent its arguments below it", item.Key)
		}
		e.Kind, e.Function = Call, item.Key[len(prefix):]
	}
	return nil
}

func (e *Expr) parseText(n *yaml.Node) error {
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			e.Items = append(e.Items, &Expr{Value: resource.String(literal.String())})
			literal.Reset()
		}
	}
	line := n.Line
	if n.Style == yaml.LiteralStyle {
		line++
	}
	for rest := n.Value; rest != ""; {
		switch {
		case strings.HasPrefix(rest, "$$"):
			literal.WriteByte('$')
			rest = rest[2:]
		case strings.HasPrefix(rest, "${"):
			flush()
			reference := &Expr{Kind: Reference, Line: line, Column: n.Column}
			path, after, err := parseReference(rest[2:])
			if err != nil {
				return reference.Errorf("%v; write $${ for a literal ${", err)
			}
			reference.Path, rest = path, after
			e.Items = append(e.Items, reference)
		default:
			if rest[0] == '\n' && n.Style == yaml.LiteralStyle {
				line++
			}
			literal.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	if len(e.Items) == 0 {
		e.Value = resource.String(literal.String())
		return nil
	}
	flush()
	e.Kind, e.Value = Text, resource.Null()
	if len(e.Items) == 1 {
		e.Kind, e.Path, e.Items = Reference, e.Items[0].Path, nil
	}
	return nil
}

// parseReference reads up to the closing brace, which may also stand inside a quoted key.
func parseReference(text string) (path resource.Path, rest string, err error) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			quoted, _ := strconv.QuotedPrefix(text[i:]) // ParsePath reports a malformed one
			i += max(len(quoted)-1, 0)
		case '}':
			path, err = resource.ParsePath(strings.TrimSpace(text[:i]))
			return path, text[i+1:], err
		}
	}
	return nil, "", fmt.Errorf("a ${ has no closing }")
}

// Field returns the item of a map with the given key, in any case, or nil. A nil e has no fields.
func (e *Expr) Field(key string) *Expr {
	if e == nil || e.Kind != Map {
		return nil
	}
	for _, item := range e.Items {
		if strings.EqualFold(item.Key, key) {
			return item
		}
	}
	return nil
}

// Child returns the item of a map or list that a step leads to, or nil.
func (e *Expr) Child(step resource.Step) *Expr {
	if i, ok := step.Index(); ok && e.Kind == List && i < len(e.Items) {
		return e.Items[i]
	}
	if key, ok := step.Key(); ok && e.Kind == Map {
		for _, item := range e.Items {
			if item.Key == key {
				return item
			}
		}
	}
	return nil
}

// IsBlank reports whether e is absent or null.
func (e *Expr) IsBlank() bool { return e == nil || e.Kind == Literal && e.Value.IsNull() }

// Fields returns the items of a map, which may be blank. If any keys are given, it may have only those, in any case.
func (e *Expr) Fields(what string, keys ...string) ([]*Expr, error) {
	if e.IsBlank() {
		return nil, nil
	}
	if e.Kind != Map {
		return nil, e.Errorf("%s must be a map, with an indented `key: value` on each line", what)
	}
	if len(keys) == 0 {
		return e.Items, nil
	}
	for _, item := range e.Items {
		if _, known := Spelling(item.Key, keys); !known {
			return nil, item.Errorf("%w", Unknown(what, "key", item.Key, keys))
		}
		if first := e.Field(item.Key); first != item {
			return nil, item.Errorf("%q is already set on line %d; remove one of the two", item.Key, first.Line)
		}
	}
	return e.Items, nil
}

// Spelling finds name among known, in any case.
func Spelling(name string, known []string) (string, bool) {
	for _, candidate := range known {
		if strings.EqualFold(candidate, name) {
			return candidate, true
		}
	}
	return name, false
}

// Unknown reports that owner lacks a name, and suggests the nearest of those that it has.
func Unknown(owner, what, name string, known []string) error {
	err := &spelling.UnknownError{Owner: owner, What: what, Name: name, Nearest: spelling.Nearest(name, known)}
	if len(err.Nearest) == 0 && len(known) > 0 && len(known) <= 32 {
		return fmt.Errorf("%w; it has %s", err, strings.Join(known, ", "))
	}
	return err
}

// Walk calls visit for e and everything in it, outermost first, until one call fails.
func (e *Expr) Walk(visit func(*Expr) error) error {
	if e == nil {
		return nil
	}
	if err := visit(e); err != nil {
		return err
	}
	for _, item := range e.Items {
		if err := item.Walk(visit); err != nil {
			return err
		}
	}
	return nil
}
