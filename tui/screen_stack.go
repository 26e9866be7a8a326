package tui

import "slices"

// screenStack is the way from the first screen to the one on show, which Back retraces.
type screenStack struct {
	path []screen
	// filter is the search that is being typed for the screen on show, or nil. A change of screen ends it.
	filter *field
}

func (s *screenStack) startAt(first screen)     { s.path = []screen{first} }
func (s *screenStack) current() screen          { return s.path[len(s.path)-1] }
func (s *screenStack) shows(wanted screen) bool { return s.current() == wanted }
func (s *screenStack) canGoBack() bool          { return len(s.path) > 1 }

func (s *screenStack) push(next screen) {
	s.filter, s.path = nil, append(s.path, next)
	next.enter()
}

func (s *screenStack) pop() {
	if s.canGoBack() {
		s.filter, s.path = nil, s.path[:len(s.path)-1]
		s.current().enter()
	}
}

// pushOnFirst shows a screen from which Back leads to the first.
func (s *screenStack) pushOnFirst(next screen) {
	s.path = s.path[:1]
	s.push(next)
}

// pushInstead takes some screens off the path, and shows another.
func (s *screenStack) pushInstead(next screen, dropped func(screen) bool) {
	s.path = slices.DeleteFunc(s.path, dropped)
	s.push(next)
}

// swap puts a screen in another's place, wherever that is on the path.
func (s *screenStack) swap(old, next screen) {
	if at := slices.Index(s.path, old); at >= 0 {
		s.filter, s.path[at] = nil, next
	}
}
