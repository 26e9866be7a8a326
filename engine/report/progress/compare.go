package progress

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// edit is one place where two sequences differ, with the items that they share before it.
type edit struct {
	same, removed, added []string
}

func (e edit) changes() bool { return len(e.removed)+len(e.added) > 0 }

// compareSequences compares lines, or the words of a line. No item may hold a line break. The last edit has only the
// shared items at the end, of which there may be none.
//
// The library anchors on the items that occur once on each side, which takes O(n log n) time however many differ.
// It gives its result only as a unified diff, so that is read back here.
func compareSequences(before, after []string) []edit {
	const headerLines = 3
	unified := splitLines(string(diff.Diff("before", onePerLine(before), "after", onePerLine(after))))

	var edits []edit
	var current edit
	// next is the index in before that the diff has reached, and sameFrom is where the shared items start.
	next, sameFrom := 0, 0
	for _, line := range unified[min(headerLines, len(unified)):] {
		sign := line[0]
		item := line[1:]
		if current.changes() && (sign == ' ' || sign == '@') {
			edits = append(edits, current)
			current = edit{}
			sameFrom = next
		}
		if !current.changes() {
			current.same = before[sameFrom:next]
		}
		switch sign {
		case '@':
			next = hunkStart(line)
		case ' ':
			next++
		case '-':
			current.removed = append(current.removed, item)
			next++
		case '+':
			current.added = append(current.added, item)
		}
	}
	if current.changes() {
		edits = append(edits, current)
		sameFrom = next
	}
	return append(edits, edit{same: before[sameFrom:]})
}

func onePerLine(items []string) []byte {
	var text []byte
	for _, item := range items {
		text = append(text, item...)
		text = append(text, '\n')
	}
	return text
}

// hunkStart returns the index of a hunk's first old line: 11 for "@@ -12,7 +12,8 @@". An empty text has "-0,0".
func hunkStart(header string) int {
	number, _, _ := strings.Cut(strings.TrimPrefix(header, "@@ -"), ",")
	first, _ := strconv.Atoi(number) // the library wrote it
	return max(first-1, 0)
}
