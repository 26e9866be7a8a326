package resource

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Step is one element of a Path: a map key, a list index, or the wildcard.
type Step struct {
	key   string
	index int
	kind  stepKind
}

type stepKind uint8

const (
	stepKey stepKind = iota
	stepIndex
	stepAny
)

// Key returns the step to a map's field.
func Key(key string) Step { return Step{key: key} }

// Index returns the step to a list's item.
func Index(i int) Step { return Step{index: i, kind: stepIndex} }

// Any returns the step that matches every key and index.
func Any() Step { return Step{kind: stepAny} }

// Key returns the step's key, if it leads into a map.
func (s Step) Key() (string, bool) { return s.key, s.kind == stepKey }

// Index returns the step's index, if it leads into a list.
func (s Step) Index() (int, bool) { return s.index, s.kind == stepIndex }

// Path leads to a place in a Value. It is spelt as in Pulumi: tags.owner, rules[0].port, labels["k8s.io/role"],
// rules[*].port.
type Path []Step

// Keys returns the path through the given map keys.
func Keys(keys ...string) Path {
	p := make(Path, len(keys))
	for i, key := range keys {
		p[i] = Key(key)
	}
	return p
}

// Child returns a new path, one step longer.
func (p Path) Child(s Step) Path { return append(slices.Clip(p), s) }

// Root returns the top-level property that p leads into.
func (p Path) Root() string {
	if len(p) == 0 {
		return ""
	}
	return p[0].key
}

// Contains reports whether q is p or lies below it. Wildcards in either match any step.
func (p Path) Contains(q Path) bool { return len(p) <= len(q) && p.Overlaps(q) }

// Overlaps reports whether one of the two paths contains the other.
func (p Path) Overlaps(q Path) bool {
	for i := range min(len(p), len(q)) {
		if p[i] != q[i] && p[i].kind != stepAny && q[i].kind != stepAny {
			return false
		}
	}
	return true
}

func (p Path) String() string {
	var b strings.Builder
	for i, s := range p {
		switch {
		case s.kind == stepIndex:
			fmt.Fprintf(&b, "[%d]", s.index)
		case s.kind == stepAny:
			b.WriteString("[*]")
		case s.key == "" || s.key == "*" || strings.ContainsFunc(s.key, needsQuotes):
			fmt.Fprintf(&b, "[%s]", strconv.Quote(s.key))
		default:
			if i > 0 {
				b.WriteByte('.')
			}
			b.WriteString(s.key)
		}
	}
	return b.String()
}

func needsQuotes(r rune) bool {
	return strings.ContainsRune(`.[]" \`, r) || !unicode.IsPrint(r) || r == unicode.ReplacementChar
}

// ParsePath reads a property path.
func ParsePath(text string) (Path, error) {
	var p Path
	for rest := text; rest != "" || p == nil; {
		step, after, problem := parseStep(rest, p == nil)
		if problem != "" {
			return nil, fmt.Errorf("property path %q, at character %d: %s", text, len(text)-len(rest)+1, problem)
		}
		p, rest = append(p, step), after
	}
	return p, nil
}

func parseStep(text string, first bool) (step Step, rest, problem string) {
	if inner, ok := strings.CutPrefix(text, "["); ok {
		return parseBracket(inner)
	}
	if !first {
		var ok bool
		if text, ok = strings.CutPrefix(text, "."); !ok {
			return step, "", `expected "." or "["`
		}
	}
	end := strings.IndexAny(text, ".[")
	if end < 0 {
		end = len(text)
	}
	switch name := text[:end]; name {
	case "":
		return step, "", "expected a property name"
	case "*":
		return Any(), text[end:], ""
	default:
		return Key(name), text[end:], ""
	}
}

func parseBracket(text string) (step Step, rest, problem string) {
	if strings.HasPrefix(text, `"`) {
		quoted, _ := strconv.QuotedPrefix(text) // empty if malformed, which Unquote reports
		key, err := strconv.Unquote(quoted)
		rest, closed := strings.CutPrefix(text[len(quoted):], "]")
		if err != nil || !closed {
			return step, "", `expected a quoted key and "]"`
		}
		return Key(key), rest, ""
	}
	inner, rest, closed := strings.Cut(text, "]")
	if closed && inner == "*" {
		return Any(), rest, ""
	}
	i, err := strconv.ParseUint(inner, 10, 31)
	if !closed || err != nil {
		return step, "", `expected an index, * or a quoted key, and "]"`
	}
	return Index(int(i)), rest, ""
}

// MarshalText spells p.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (p *Path) UnmarshalText(text []byte) (err error) {
	if len(text) == 0 {
		*p = nil
		return nil
	}
	*p, err = ParsePath(string(text))
	return err
}

// Get returns what lies at p, and whether anything does. Everything below an unknown is unknown.
func (v Value) Get(p Path) (Value, bool) {
	for _, s := range p {
		var ok bool
		switch {
		case v.kind == KindUnknown:
			return v, true
		case s.kind == stepKey:
			v, ok = v.Lookup(s.key)
		case s.kind == stepIndex:
			v, ok = v.Index(s.index), v.kind == KindList && s.index < v.Len()
		}
		if !ok {
			return Value{}, false
		}
	}
	return v, true
}

// Put returns v with item at p, making maps and lists on the way. A list grows by at most one item. It reports
// false, and changes nothing, if p leads through something else.
func (v Value) Put(p Path, item Value) (Value, bool) {
	if len(p) == 0 {
		return item, true
	}
	s := p[0]
	old, _ := v.Get(p[:1])
	child, ok := old.Put(p[1:], item)
	switch {
	case ok && s.kind == stepKey && (v.kind == KindMap || v.IsNull()):
		return v.With(s.key, child), true
	case ok && s.kind == stepIndex && (v.kind == KindList || v.IsNull()) && s.index <= v.Len():
		return v.spliced(s.index, min(s.index+1, v.Len()), child), true
	default:
		return v, false
	}
}

// Remove returns v without what lies at p. Later items of a list move up.
func (v Value) Remove(p Path) Value {
	if len(p) == 0 {
		return Value{}
	}
	child, ok := v.Get(p[:1])
	switch {
	case !ok || v.kids == nil:
		return v
	case len(p) > 1:
		v, _ = v.Put(p[:1], child.Remove(p[1:]))
		return v
	case v.kind == KindMap:
		return v.Without(p[0].key)
	default:
		return v.spliced(p[0].index, p[0].index+1)
	}
}

func (v Value) spliced(from, to int, with ...Value) Value {
	var items []Value
	if v.kids != nil {
		items = slices.Clone(v.kids.items)
	}
	out := List(slices.Replace(items, from, to, with...)...)
	out.flags |= v.flags & flagUnordered
	return out.SecretIf(v.IsSecret())
}

// Expand returns the paths without wildcards that p matches in v.
func (v Value) Expand(p Path) []Path {
	at := slices.Index(p, Any())
	if at < 0 {
		return []Path{p}
	}
	var paths []Path
	parent, _ := v.Get(p[:at])
	parent.MapChildren(func(s Step, child Value) Value {
		paths = append(paths, v.Expand(slices.Concat(p[:at], Path{s}, p[at+1:]))...)
		return child
	})
	return paths
}

// Keep returns v with whatever old has, or lacks, at each of paths: the meaning of ignoreChanges.
func (v Value) Keep(old Value, paths []Path) Value {
	for _, pattern := range paths {
		for _, p := range append(v.Expand(pattern), old.Expand(pattern)...) {
			if v.lacksItemOf(pattern, p) {
				continue
			}
			if kept, ok := old.Get(p); ok {
				v, _ = v.Put(p, kept)
			} else if _, isKey := p[len(p)-1].Key(); isKey {
				v = v.Remove(p)
			}
		}
	}
	return v
}

// lacksItemOf reports whether p, a match of pattern, leads through an item that a wildcard matched and v does not
// have. To ignore rules[*].port must not bring back a removed rule, with nothing in it but its port.
func (v Value) lacksItemOf(pattern, p Path) bool {
	for i := range len(pattern) - 1 {
		if _, there := v.Get(p[:i+1]); pattern[i] == Any() && !there {
			return true
		}
	}
	return false
}
