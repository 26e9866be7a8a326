package resource

import "strings"

// Difference is one place where two values differ. Old is null for an addition, and New for a removal.
// If either side holds a secret, both sides are secret.
type Difference struct {
	Path Path  `json:"path"`
	Old  Value `json:"old"`
	New  Value `json:"new"`
}

// Diff lists the places where two values differ, in path order. A path into a list has the index of the new
// item, or of the old one for a removal.
//
// Lists are aligned on insertions, and sets compared without order. Null against empty, JSON text that is only
// formatted differently, and a change of secrecy alone are no differences. An unknown on the new side always is.
// So is a block that comes or goes, even an empty one. Nothing is said of the inside of a secret.
func Diff(before, after Value) []Difference {
	var d differ
	d.compare(nil, before, after)
	return d.found
}

// Equivalent reports whether Diff would find nothing.
func Equivalent(before, after Value) bool {
	d := differ{firstOnly: true}
	d.compare(nil, before, after)
	return len(d.found) == 0
}

type differ struct {
	found     []Difference
	firstOnly bool
}

func (d *differ) add(at Path, before, after Value) {
	secret := before.IsSecret() || after.IsSecret()
	hide := func(v Value) Value { return v.SecretIf(secret && !v.IsNull()) }
	d.found = append(d.found, Difference{Path: at, Old: hide(before), New: hide(after)})
}

func (d *differ) compare(at Path, before, after Value) {
	switch {
	case d.firstOnly && len(d.found) > 0:
	case before.IsNull() && emptyBlock(after), after.IsNull() && emptyBlock(before):
		d.add(at, before, after)
	case before.IsEmpty() && after.IsEmpty():
	case !after.HasUnknown() && before.Equal(after):
	case before.kind == KindSealed || after.kind == KindSealed:
		d.add(at, before, after)
	case before.IsSecret() || after.IsSecret():
		if before.HasSealed() || after.HasSealed() || !Equivalent(before.Reveal(), after.Reveal()) {
			d.add(at, before, after)
		}
	case (before.kind == KindMap || before.IsNull()) && (after.kind == KindMap || after.IsNull()):
		d.maps(at, before, after)
	case before.kind == KindList && after.kind == KindList:
		d.lists(at, before, after)
	case before.kind == KindString && after.kind == KindString && sameJSON(before.text, after.text):
	default:
		// A value that changes shape cannot be masked leaf by leaf on both sides.
		if !before.IsNull() && !after.IsNull() && before.HasSecret() != after.HasSecret() {
			before = before.AsSecret()
		}
		d.add(at, before, after)
	}
}

// emptyBlock reports whether v is a block that holds no value which could be shown in its place.
func emptyBlock(v Value) bool {
	if !v.isBlock() {
		return false
	}
	for _, field := range v.Fields() {
		if !field.IsEmpty() || field.isBlock() {
			return false
		}
	}
	return true
}

func (d *differ) maps(at Path, before, after Value) {
	var old, next []string
	if before.kids != nil {
		old = before.kids.keys
	}
	if after.kids != nil {
		next = after.kids.keys
	}
	for len(old)+len(next) > 0 {
		var key string
		switch {
		case len(next) == 0 || len(old) > 0 && old[0] < next[0]:
			key, old = old[0], old[1:]
		case len(old) == 0 || next[0] < old[0]:
			key, next = next[0], next[1:]
		default:
			key, old, next = old[0], old[1:], next[1:]
		}
		d.compare(at.Child(Key(key)), before.Field(key), after.Field(key))
	}
}

func (d *differ) lists(at Path, before, after Value) {
	if before.IsSet() || after.IsSet() {
		lost, gained := unmatched(before, after, Equivalent)
		d.pair(at, before, after, lost, gained)
		return
	}
	for _, gap := range align(before.kids.items, after.kids.items) {
		d.pair(at, before, after, gap.lost, gap.gained)
	}
}

// pair reports items that have no equal on the other side: as edits while both sides have one, then as removals
// or additions.
func (d *differ) pair(at Path, before, after Value, lost, gained []int) {
	for n := range max(len(lost), len(gained)) {
		switch {
		case n >= len(gained):
			d.add(at.Child(Index(lost[n])), before.Index(lost[n]), Null())
		case n >= len(lost):
			d.add(at.Child(Index(gained[n])), Null(), after.Index(gained[n]))
		default:
			d.compare(at.Child(Index(gained[n])), before.Index(lost[n]), after.Index(gained[n]))
		}
	}
}

// gap is a run of list items between two that both sides share.
type gap struct{ lost, gained []int }

// maxAlignCells bounds the table that aligning builds. Longer lists are compared position by position.
const maxAlignCells = 250_000

// align finds the longest common subsequence of two lists, and returns what lies between its items.
func align(a, b []Value) []gap {
	start := 0
	for start < len(a) && start < len(b) && Equivalent(a[start], b[start]) {
		start++
	}
	for len(a) > start && len(b) > start && Equivalent(a[len(a)-1], b[len(b)-1]) {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	a, b = a[start:], b[start:]
	if len(a)*len(b) > maxAlignCells {
		return []gap{{lost: span(start, len(a)), gained: span(start, len(b))}}
	}

	width := len(b) + 1
	common, same := make([]int, (len(a)+1)*width), make([]bool, (len(a)+1)*width)
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			cell := i*width + j
			if same[cell] = Equivalent(a[i], b[j]); same[cell] {
				common[cell] = common[cell+width+1] + 1
			} else {
				common[cell] = max(common[cell+width], common[cell+1])
			}
		}
	}

	var gaps []gap
	var open gap
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch cell := i*width + j; {
		case same[cell]:
			gaps, open = append(gaps, open), gap{}
			i, j = i+1, j+1
		case j == len(b) || i < len(a) && common[cell+width] >= common[cell+1]:
			open.lost = append(open.lost, start+i)
			i++
		default:
			open.gained = append(open.gained, start+j)
			j++
		}
	}
	return append(gaps, open)
}

func span(start, n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = start + i
	}
	return indices
}

// Document returns the object or array that a string holds as JSON, if it does.
func (v Value) Document() (Value, bool) {
	text := strings.TrimSpace(v.text)
	if v.kind != KindString || !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return Value{}, false
	}
	document, err := ParseJSON(text)
	return document.SecretIf(v.IsSecret()), err == nil
}

func sameJSON(a, b string) bool {
	x, okX := String(a).Document()
	y, okY := String(b).Document()
	return okX && okY && x.Equal(y)
}
