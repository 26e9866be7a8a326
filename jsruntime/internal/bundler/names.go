package bundler

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// callableName matches, on one line of esbuild's output, a name that a class or a function may get.
var callableName = regexp.MustCompile(
	`\b(?:class|function\*?) ([\w$]+)|([\w$]+) (?:\|\||\?\?)?= (?:async\b|class\b|function\b|\(.*=>|\(\{$)`)

// renamesCallables reports whether esbuild gave a class or a function another name than its source has: Db2 where two
// are called Db, _Db where one refers to itself, or db_default where it has none. A program can see that name, and
// `new.target.name` often ends up in a URN.
//
// Only such code is built with esbuild's KeepNames, which adds a call to the making of every closure.
func renamesCallables(code, sourceMap string) bool {
	// A source map lists a name only where the code has another.
	var renamed []string
	if at := strings.LastIndex(sourceMap, `"names": `); at >= 0 {
		_ = json.NewDecoder(strings.NewReader(sourceMap[at+len(`"names": `):])).Decode(&renamed) // esbuild wrote it
	}
	slices.Sort(renamed)
	for line := range strings.SplitSeq(code, "\n") {
		isClass := strings.Contains(line, "class ")
		if !isClass && (len(renamed) == 0 || !strings.Contains(line, "function") && !strings.Contains(line, "= ")) {
			continue
		}
		for _, match := range callableName.FindAllStringSubmatch(line, -1) {
			name := match[1] + match[2]
			madeUp := strings.HasPrefix(name, "_") || strings.HasSuffix(name, "_default")
			if isClass && madeUp || isNumbered(name, renamed) {
				return true
			}
		}
	}
	return false
}

// isNumbered reports whether a name is one of the sorted originals with a number after it.
func isNumbered(name string, originals []string) bool {
	for name != "" && '0' <= name[len(name)-1] && name[len(name)-1] <= '9' {
		name = name[:len(name)-1]
		if _, found := slices.BinarySearch(originals, name); found {
			return true
		}
	}
	return false
}
