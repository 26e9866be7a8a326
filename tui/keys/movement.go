package keys

import "math"

// Movement returns how many lines a key moves down by, if it is one that moves. Paging moves by page lines.
func (m *Map) Movement(key string, page int) (lines int, moves bool) {
	switch {
	case m.Is(key, Down):
		return 1, true
	case m.Is(key, Up):
		return -1, true
	case m.Is(key, PageDown):
		return page, true
	case m.Is(key, PageUp):
		return -page, true
	case m.Is(key, Bottom):
		return math.MaxInt32, true
	case m.Is(key, Top):
		return -math.MaxInt32, true
	default:
		return 0, false
	}
}
