// Package list is a scrolling, foldable, filterable list. It keeps its cursor by id while rows come and go, and only
// the rows in view are ever drawn.
package list

import (
	"slices"
	"strings"
)

// Row is one entry. The deeper rows that follow it are its children.
type Row[T any] struct {
	ID    string
	Depth int
	// Heading is a row that the cursor skips.
	Heading bool
	// Folded says that the row's children start hidden.
	Folded bool
	// Search is the text that a filter looks in, in lower case.
	Search string
	Item   T
}

// Shown is a row in view.
type Shown[T any] struct {
	Row[T]
	Current bool
	// Parent says that the row has children, and Open that they are shown.
	Parent, Open bool
}

// Navigator is a List of anything, as keys and the mouse see it.
type Navigator interface {
	Move(by int)
	Fold()
	Unfold()
	Filter() string
	SetFilter(text string)
	NextMatch(direction int) bool
	Point(line int) (again bool)
	Position() (at, of int)
}

// List holds rows and a place among them. Its zero value is an empty list.
type List[T any] struct {
	rows []Row[T]
	// shown indexes rows; cursor and top index shown.
	shown       []int
	cursor, top int
	// anchor is the row that the user chose. Until there is one, the cursor stays on the first.
	anchor string
	folds  map[string]bool
	filter string
	// terms are the words of the latest filter. They are kept after it is cleared, for NextMatch.
	terms []string
}

// Set replaces the rows. If the cursor's row has gone, the cursor stays at its height.
func (l *List[T]) Set(rows []Row[T]) {
	l.rows = rows
	l.index()
}

func (l *List[T]) index() {
	l.shown = l.shown[:0]
	if l.filter != "" {
		l.indexMatches()
	} else {
		l.indexUnfolded()
	}
	if at := l.find(l.anchor); at >= 0 {
		l.cursor = at
	} else if l.anchor == "" {
		l.cursor = 0
	}
	l.settle(l.cursor, 1)
}

func (l *List[T]) indexUnfolded() {
	for i := 0; i < len(l.rows); i++ {
		l.shown = append(l.shown, i)
		if l.isParent(i) && l.isFolded(i) {
			for depth := l.rows[i].Depth; i+1 < len(l.rows) && l.rows[i+1].Depth > depth; {
				i++
			}
		}
	}
}

// indexMatches shows each matching row below its ancestors.
func (l *List[T]) indexMatches() {
	var unshown []int
	for i := range l.rows {
		for len(unshown) > 0 && l.rows[unshown[len(unshown)-1]].Depth >= l.rows[i].Depth {
			unshown = unshown[:len(unshown)-1]
		}
		unshown = append(unshown, i)
		if l.matches(i) {
			l.shown = append(l.shown, unshown...)
			unshown = unshown[:0]
		}
	}
}

func (l *List[T]) matches(i int) bool {
	row := &l.rows[i]
	missing := func(term string) bool { return !strings.Contains(row.Search, term) }
	return !row.Heading && !slices.ContainsFunc(l.terms, missing)
}

func (l *List[T]) isParent(i int) bool {
	return i+1 < len(l.rows) && l.rows[i+1].Depth > l.rows[i].Depth
}

func (l *List[T]) isFolded(i int) bool {
	if folded, chosen := l.folds[l.rows[i].ID]; chosen {
		return folded
	}
	return l.rows[i].Folded
}

func (l *List[T]) find(id string) int {
	if id == "" {
		return -1
	}
	return slices.IndexFunc(l.shown, func(i int) bool { return l.rows[i].ID == id })
}

// settle puts the cursor on the first row that is not a heading, looking from at in one direction and then the other.
func (l *List[T]) settle(at, direction int) {
	at = max(min(at, len(l.shown)-1), 0)
	l.cursor = at
	for _, step := range [...]int{direction, -direction} {
		for i := at; i >= 0 && i < len(l.shown); i += step {
			if !l.rows[l.shown[i]].Heading {
				l.cursor = i
				return
			}
		}
	}
}

// choose is settle for a move that the user made, so the cursor stays on that row when the rows change.
func (l *List[T]) choose(at, direction int) {
	l.settle(at, direction)
	if len(l.shown) > 0 {
		l.anchor = l.rows[l.shown[l.cursor]].ID
	}
}

// Current returns the item under the cursor, if there is one.
func (l *List[T]) Current() (item T, ok bool) {
	if len(l.shown) == 0 || l.rows[l.shown[l.cursor]].Heading {
		return item, false
	}
	return l.rows[l.shown[l.cursor]].Item, true
}

// Len returns the number of rows, shown or not.
func (l *List[T]) Len() int { return len(l.rows) }

// Position returns the cursor's place, from 1, among the rows that are shown.
func (l *List[T]) Position() (at, of int) { return min(l.cursor+1, len(l.shown)), len(l.shown) }

// Focus puts the cursor on a row, now or as soon as it is shown.
func (l *List[T]) Focus(id string) {
	l.anchor = id
	if at := l.find(id); at >= 0 {
		l.cursor = at
	}
}

// Move moves the cursor down, or up if by is negative, and stops at the ends.
func (l *List[T]) Move(by int) {
	if by < 0 {
		l.choose(l.cursor+by, -1)
	} else {
		l.choose(l.cursor+by, 1)
	}
}

// Point puts the cursor on a line of the last Window, and reports whether it was there already.
func (l *List[T]) Point(line int) (again bool) {
	at := l.top + line
	if line < 0 || at >= len(l.shown) || l.rows[l.shown[at]].Heading {
		return false
	}
	again = at == l.cursor
	l.choose(at, 1)
	return again
}

// Fold hides the current row's children, or else goes to its parent.
func (l *List[T]) Fold() {
	if _, ok := l.Current(); !ok {
		return
	}
	i := l.shown[l.cursor]
	if l.isParent(i) && !l.isFolded(i) && l.filter == "" {
		l.setFold(true)
		return
	}
	for at := l.cursor - 1; at >= 0; at-- {
		if row := &l.rows[l.shown[at]]; row.Depth < l.rows[i].Depth {
			if !row.Heading {
				l.choose(at, 1)
			}
			return
		}
	}
}

// Unfold shows the current row's children.
func (l *List[T]) Unfold() {
	if _, ok := l.Current(); ok {
		l.setFold(false)
	}
}

// Toggle folds or unfolds the current row, and reports whether it has children.
func (l *List[T]) Toggle() bool {
	if _, ok := l.Current(); !ok || !l.isParent(l.shown[l.cursor]) {
		return false
	}
	l.setFold(!l.isFolded(l.shown[l.cursor]))
	return true
}

func (l *List[T]) setFold(folded bool) {
	if l.folds == nil {
		l.folds = map[string]bool{}
	}
	l.anchor = l.rows[l.shown[l.cursor]].ID
	l.folds[l.anchor] = folded
	l.index()
}

// Filter returns the filter's text.
func (l *List[T]) Filter() string { return l.filter }

// SetFilter shows only the rows that hold every word of text, whatever their case, and goes to the first. Clearing
// the filter keeps the cursor on its row.
func (l *List[T]) SetFilter(text string) {
	l.filter = strings.TrimSpace(text)
	if l.filter == "" {
		l.reveal(slices.IndexFunc(l.rows, func(row Row[T]) bool { return row.ID == l.anchor }))
		return
	}
	l.terms = strings.Fields(strings.ToLower(text))
	l.index()
	l.choose(slices.IndexFunc(l.shown, l.matches), 1)
}

// NextMatch goes to the next match of the latest filter, or the one before if direction is -1, wrapping round.
func (l *List[T]) NextMatch(direction int) bool {
	if len(l.terms) == 0 || len(l.shown) == 0 {
		return false
	}
	for n, i := 0, l.shown[l.cursor]; n < len(l.rows); n++ {
		i = (i + direction + len(l.rows)) % len(l.rows)
		if l.matches(i) {
			l.anchor = l.rows[i].ID
			l.reveal(i)
			return true
		}
	}
	return false
}

// reveal unfolds the ancestors of row i, if there is such a row.
func (l *List[T]) reveal(i int) {
	for at := i - 1; at >= 0; at-- {
		if l.rows[at].Depth >= l.rows[i].Depth {
			continue
		}
		i = at
		if l.isFolded(at) {
			if l.folds == nil {
				l.folds = map[string]bool{}
			}
			l.folds[l.rows[at].ID] = false
		}
	}
	l.index()
}

// Window scrolls the cursor into view, with a margin, and returns the rows that fit in a height.
func (l *List[T]) Window(height int) []Shown[T] {
	if height <= 0 {
		return nil
	}
	margin := min(2, (height-1)/2)
	l.top = max(min(l.top, l.cursor-margin), l.cursor+margin-height+1)
	l.top = max(min(l.top, len(l.shown)-height), 0)
	window := make([]Shown[T], 0, height)
	for at := l.top; at < min(l.top+height, len(l.shown)); at++ {
		i := l.shown[at]
		shown := Shown[T]{Row: l.rows[i], Current: at == l.cursor && !l.rows[i].Heading, Parent: l.isParent(i)}
		shown.Open = at+1 < len(l.shown) && l.rows[l.shown[at+1]].Depth > shown.Depth
		window = append(window, shown)
	}
	return window
}
