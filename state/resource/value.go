// Package resource holds the data that every layer of Cairn shares: values, property paths, URNs, records and
// the structural diff. It uses the standard library only.
package resource

import (
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Kind says what a Value holds.
type Kind uint8

// The kinds of Value.
const (
	KindNull Kind = iota
	KindBool
	KindNumber
	KindString
	KindList
	KindMap
	// KindUnknown is a value that only a deploy will tell.
	KindUnknown
	// KindSealed is a secret that has not been opened. It holds ciphertext.
	KindSealed
)

func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "list", "map", "unknown", "sealed secret"}[k]
}

type flags uint8

const (
	flagSecret flags = 1 << iota
	flagUnordered
	flagBlock
	// The holds flags cover the value and everything below it, so that asking costs O(1).
	holdsSecret
	holdsUnknown
	holdsSealed

	inherited = holdsSecret | holdsUnknown | holdsSealed
)

// Value is an immutable tree of data. The zero Value is null.
//
// Secrecy is a flag on any value at any depth, and whatever is taken out of a secret is secret too. Printing or
// marshalling a Value masks its secrets; Reveal lifts them first.
type Value struct {
	text  string
	kids  *children
	kind  Kind
	flags flags
}

// children holds a list's items, or a map's values beside their sorted keys.
type children struct {
	keys  []string
	items []Value
}

// Null returns the absent value.
func Null() Value { return Value{} }

// Unknown returns a value that only a deploy will tell.
func Unknown() Value { return Value{kind: KindUnknown, flags: holdsUnknown} }

// Sealed returns an unopened secret.
func Sealed(ciphertext string) Value {
	return Value{kind: KindSealed, text: ciphertext, flags: flagSecret | holdsSecret | holdsSealed}
}

// Bool returns b as a Value.
func Bool(b bool) Value { return Value{kind: KindBool, text: strconv.FormatBool(b)} }

// String returns s as a Value.
func String(s string) Value { return Value{kind: KindString, text: s} }

// Number returns the number that decimal, a JSON number, spells. The text is kept, so no digit is lost.
func Number(decimal string) Value { return Value{kind: KindNumber, text: decimal} }

// Int returns n as a Value.
func Int(n int64) Value { return Number(strconv.FormatInt(n, 10)) }

// Float returns f, which must be finite, as a Value.
func Float(f float64) Value { return Number(strconv.FormatFloat(f, 'f', -1, 64)) }

// List returns an ordered list. It keeps the slice, which the caller must not change afterwards.
func List(items ...Value) Value { return container(KindList, nil, items) }

// Set returns a list whose order means nothing to Equal and Diff. Stored, it is an ordinary list.
func Set(items ...Value) Value {
	v := List(items...)
	v.flags |= flagUnordered
	return v
}

// Map returns a map with the given fields.
func Map(fields map[string]Value) Value {
	keys := make([]string, 0, len(fields))
	for k := range fields {
		keys = append(keys, k)
	}
	slices.Sort(keys)
	items := make([]Value, len(keys))
	for i, k := range keys {
		items[i] = fields[k]
	}
	return container(KindMap, keys, items)
}

// AsBlock returns a map marked as a block of settings, which says something by being there: to Diff, the block
// `everyone: {}` is not the same as no block, while empty tags are the same as none. Stored, it is an ordinary map.
func (v Value) AsBlock() Value {
	if v.kind == KindMap {
		v.flags |= flagBlock
	}
	return v
}

func (v Value) isBlock() bool { return v.flags&flagBlock != 0 }

func container(kind Kind, keys []string, items []Value) Value {
	return holding(kind, &children{keys: keys, items: items})
}

func holding(kind Kind, kids *children) Value {
	v := Value{kind: kind, kids: kids}
	for _, item := range kids.items {
		v.flags |= item.flags & inherited
	}
	return v
}

// Kind says what v holds.
func (v Value) Kind() Kind { return v.kind }

// IsNull reports whether v is absent.
func (v Value) IsNull() bool { return v.kind == KindNull }

// IsZero reports whether v is a plain null, which `omitzero` leaves out of JSON.
func (v Value) IsZero() bool { return v.kind == KindNull && v.flags == 0 }

// IsUnknown reports whether v as a whole is unknown.
func (v Value) IsUnknown() bool { return v.kind == KindUnknown }

// IsSecret reports whether v as a whole is secret.
func (v Value) IsSecret() bool { return v.flags&flagSecret != 0 }

// IsSet reports whether v is a list without order.
func (v Value) IsSet() bool { return v.flags&flagUnordered != 0 }

// IsEmpty reports whether v is null, an empty list or an empty map. Providers do not tell these apart.
func (v Value) IsEmpty() bool { return v.kind == KindNull || v.kids != nil && len(v.kids.items) == 0 }

// HasSecret reports whether v or anything in it is secret.
func (v Value) HasSecret() bool { return v.flags&holdsSecret != 0 }

// HasUnknown reports whether v or anything in it is unknown.
func (v Value) HasUnknown() bool { return v.flags&holdsUnknown != 0 }

// HasSealed reports whether v or anything in it is an unopened secret.
func (v Value) HasSealed() bool { return v.flags&holdsSealed != 0 }

// AsSecret returns v marked as secret.
func (v Value) AsSecret() Value {
	v.flags |= flagSecret | holdsSecret
	return v
}

// SecretIf returns v, marked as secret if secret is true.
func (v Value) SecretIf(secret bool) Value {
	if secret {
		return v.AsSecret()
	}
	return v
}

// Reveal returns v with no secret marks at any depth. Unopened secrets stay as they are.
func (v Value) Reveal() Value {
	if !v.HasSecret() || v.kind == KindSealed {
		return v
	}
	v.flags &^= flagSecret | holdsSecret
	return v.MapChildren(func(_ Step, child Value) Value { return child.Reveal() })
}

// Text returns a string's content, a number's digits, "true" or "false", and "" for any other kind.
// It is in clear even when v is secret; use String to show a value.
func (v Value) Text() string {
	if v.kind == KindSealed {
		return ""
	}
	return v.text
}

// Ciphertext returns what an unopened secret holds, and "" for any other kind.
func (v Value) Ciphertext() string {
	if v.kind != KindSealed {
		return ""
	}
	return v.text
}

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.kind == KindBool && v.text == "true" }

// Float returns the float nearest to a number, and 0 for any other kind.
func (v Value) Float() float64 {
	if v.kind != KindNumber {
		return 0
	}
	f, _ := strconv.ParseFloat(v.text, 64) // out of range gives the nearest float, which is what is wanted
	return f
}

// Len returns the number of items in a list or fields in a map.
func (v Value) Len() int {
	if v.kids == nil {
		return 0
	}
	return len(v.kids.items)
}

// Index returns a list's item i, or null.
func (v Value) Index(i int) Value {
	if v.kind != KindList || i < 0 || i >= v.Len() {
		return Value{}
	}
	return v.child(i)
}

// Lookup returns a map's field and whether it is there.
func (v Value) Lookup(key string) (Value, bool) {
	if v.kind != KindMap {
		return Value{}, false
	}
	i, ok := slices.BinarySearch(v.kids.keys, key)
	if !ok {
		return Value{}, false
	}
	return v.child(i), true
}

// Field returns a map's field, or null.
func (v Value) Field(key string) Value {
	field, _ := v.Lookup(key)
	return field
}

func (v Value) child(i int) Value { return v.kids.items[i].SecretIf(v.IsSecret()) }

// Items yields a list's items in order.
func (v Value) Items() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for i := 0; v.kind == KindList && i < v.Len() && yield(i, v.child(i)); i++ {
		}
	}
}

// Fields yields a map's fields in key order.
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for i := 0; v.kind == KindMap && i < v.Len() && yield(v.kids.keys[i], v.child(i)); i++ {
		}
	}
}

// With returns the map v with key set to field. Anything but a map counts as an empty one.
func (v Value) With(key string, field Value) Value {
	var keys []string
	var items []Value
	if v.kind == KindMap {
		keys, items = v.kids.keys, v.kids.items
	}
	if i, ok := slices.BinarySearch(keys, key); ok {
		items = slices.Clone(items)
		items[i] = field
	} else {
		// Concat leaves no spare room, where Insert would double it.
		keys, items = slices.Concat(keys[:i], []string{key}, keys[i:]), slices.Concat(items[:i], []Value{field}, items[i:])
	}
	return container(KindMap, keys, items).SecretIf(v.IsSecret())
}

// Without returns the map v less one field.
func (v Value) Without(key string) Value {
	if v.kind != KindMap {
		return v
	}
	i, ok := slices.BinarySearch(v.kids.keys, key)
	if !ok {
		return v
	}
	keys := slices.Delete(slices.Clone(v.kids.keys), i, i+1)
	items := slices.Delete(slices.Clone(v.kids.items), i, i+1)
	return container(KindMap, keys, items).SecretIf(v.IsSecret())
}

// MapChildren returns a list or map with each child passed through f, and any other value as it is. The result
// keeps v's own secrecy, so the children that f sees carry only their own.
func (v Value) MapChildren(f func(Step, Value) Value) Value {
	if v.kids == nil {
		return v
	}
	kids := v.kids // shared with v until a child changes
	for i, item := range v.kids.items {
		step := Index(i)
		if v.kind == KindMap {
			step = Key(kids.keys[i])
		}
		if mapped := f(step, item); mapped != item {
			if kids == v.kids {
				kids = &children{keys: kids.keys, items: slices.Clone(kids.items)}
			}
			kids.items[i] = mapped
		}
	}
	out := holding(v.kind, kids)
	out.flags |= v.flags & (flagUnordered | flagBlock)
	return out.SecretIf(v.IsSecret())
}

// Equal reports whether v and w hold the same data, whatever their secrecy. Unknowns equal each other, and order
// is ignored where either list is a set.
func (v Value) Equal(w Value) bool { return equal(v, w, false) }

// Identical reports whether v and w hold the same data in the same order, with the same parts secret.
func (v Value) Identical(w Value) bool { return equal(v, w, true) }

func equal(v, w Value, strict bool) bool {
	if v.kind != w.kind || v.Len() != w.Len() || strict && v.IsSecret() != w.IsSecret() {
		return false
	}
	if v.kids == w.kids {
		return v.text == w.text || v.kind == KindNumber && sameNumber(v.text, w.text)
	}
	same := func(a, b Value) bool { return equal(a, b, strict && !v.IsSecret()) }
	if !strict && (v.IsSet() || w.IsSet()) {
		lost, _ := unmatched(v, w, same)
		return len(lost) == 0
	}
	return slices.Equal(v.kids.keys, w.kids.keys) && slices.EqualFunc(v.kids.items, w.kids.items, same)
}

func sameNumber(a, b string) bool {
	if !strings.ContainsAny(a, ".eE") && !strings.ContainsAny(b, ".eE") {
		return false
	}
	const precision = 512
	x, _, errX := big.ParseFloat(a, 10, precision, big.ToNearestEven)
	y, _, errY := big.ParseFloat(b, 10, precision, big.ToNearestEven)
	return errX == nil && errY == nil && x.Cmp(y) == 0
}

// unmatched pairs equal items of two lists, and returns the indices left over on each side.
func unmatched(v, w Value, same func(a, b Value) bool) (left, right []int) {
	right = make([]int, w.Len())
	for j := range right {
		right[j] = j
	}
	for i, item := range v.kids.items {
		at := slices.IndexFunc(right, func(j int) bool { return same(item, w.kids.items[j]) })
		switch {
		case at < 0:
			left = append(left, i)
		case at == 0:
			right = right[1:]
		default:
			right = slices.Delete(right, at, at+1)
		}
	}
	return left, right
}
