// Package spelling finds the name that someone meant to type, and words the hint.
package spelling

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// UnknownError reports a name that is not there, with the names that come nearest.
type UnknownError struct {
	// Owner is where the name was looked for, as a program spells it, and What is the sort of thing wanted.
	Owner, What, Name string
	Nearest           []string
}

func (e *UnknownError) Error() string {
	text := fmt.Sprintf("%s has no %s %q", e.Owner, e.What, e.Name)
	if len(e.Nearest) > 0 {
		text += "; " + DidYouMean(e.Nearest...)
	}
	return text
}

// DidYouMean words a hint, such as "did you mean region or regions?".
func DidYouMean(names ...string) string {
	return "did you mean " + strings.Join(names, " or ") + "?"
}

// Edits counts the letters that must be added, removed or changed to turn one name into the other, ignoring case.
// Use it, with a low limit, to decide whether a name is a mistake at all. Nearest is too generous for that.
func Edits(typed, name string) int {
	return levenshtein.Distance(strings.ToLower(typed), strings.ToLower(name), nil)
}

// Nearest returns up to three candidates for a name that is known to be wrong, the likeliest first.
func Nearest(typed string, candidates []string) []string {
	const most = 3
	type match struct {
		name  string
		score float64
	}
	var matches []match
	want := normalize(typed)
	for _, candidate := range candidates {
		have := normalize(candidate)
		score := similarity(want, have)
		if score >= leastSimilarity || mayBeSwap(want, have) {
			matches = append(matches, match{candidate, score})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.name, b.name))
	})
	var nearest []string
	for _, m := range matches[:min(most, len(matches))] {
		nearest = append(nearest, m.name)
	}
	return nearest
}

// leastSimilarity is the score, from 0 to 1, at which a name is worth suggesting.
const leastSimilarity = 0.55

// normalize makes "cidr_block" and "cidrBlock" the same.
func normalize(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// similarity scores a name that is part of the other, as "bucket" is of "bucketname", high enough to be suggested.
func similarity(a, b string) float64 {
	score := levenshtein.Match(a, b, nil)
	if min(len(a), len(b)) >= 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return max(score, leastSimilarity+score/4)
	}
	return score
}

// mayBeSwap catches "tgas" for "tags". Two swapped letters are half of a short name, so its similarity is low.
func mayBeSwap(a, b string) bool {
	return len(a) > 3 && len(a) == len(b) && Edits(a, b) <= 2
}
