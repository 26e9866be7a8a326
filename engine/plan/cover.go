package plan

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// Surprise is how a step goes beyond what was approved.
type Surprise struct {
	// Approved is the plan's change for this resource, or nil if it has none.
	Approved *Change
	// Message says what differs, naming the property if one does. It holds no values.
	Message string
	// Differences has what was approved as Old, and what would be applied as New.
	Differences []resource.Difference
}

// Check returns nil if actual is covered by approved: the same operation or a milder one, every input that the
// preview knew unchanged, and no attribute changing that the preview did not show.
func Check(approved, actual *Change) *Surprise {
	surprise := func(diffs []resource.Difference, format string, args ...any) *Surprise {
		return &Surprise{Approved: approved, Message: fmt.Sprintf(format, args...), Differences: diffs}
	}
	switch {
	case approved == nil:
		return surprise(nil, "the preview did not show this %s", actual.Op)
	case approved.Held != "":
		return surprise(nil, "the preview left this resource out")
	case approved.Op == Undetermined:
		return surprise(nil, "the preview could not tell that this would be %s", withArticle(actual.Op))
	}

	inputs := knownDifferences(nil, approved.Declared, actual.Declared)
	if !noHarsher(actual, approved) {
		message := fmt.Sprintf("the preview showed %s, not %s", describe(approved), describe(actual))
		if len(inputs) > 0 && actual.Op != Delete && approved.Op != Delete {
			return surprise(inputs, "%s: %s differs", message, inputs[0].Path)
		}
		if unseen := unshownDifferences(approved, actual); len(unseen) > 0 {
			return surprise(unseen, "%s: %s would change", message, unseen[0].Path)
		}
		return surprise(nil, "%s", message)
	}
	if actual.Op.Destructive() && !actual.ID.Equal(approved.ID) {
		return surprise(nil, "it would delete another object than the one in the preview")
	}
	if actual.Op == Delete {
		return nil
	}
	if len(inputs) > 0 {
		return surprise(inputs, "%s differs from the preview", inputs[0].Path)
	}
	unseen := unshownDifferences(approved, actual)
	if len(unseen) > 0 && approved.Op == actual.Op && actual.Op != Create {
		return surprise(unseen, "%s would change, which the preview did not show", unseen[0].Path)
	}
	return CheckOptions(approved, actual)
}

// noHarsher reports whether actual does no more than approved, as when an approved replace turns out to be an update.
func noHarsher(actual, approved *Change) bool {
	if actual.Op.Destructive() && approved.Retain && !actual.Retain {
		return false
	}
	if actual.Op == Same {
		return true
	}
	if approved.Op != Replace {
		return actual.Op == approved.Op
	}
	if actual.Op == Replace {
		return approved.DeleteFirst || !actual.DeleteFirst
	}
	return actual.Op == Update || actual.Op == Create
}

func describe(c *Change) string {
	switch {
	case c.Op == Same || c.Op == Read:
		return "no change"
	case c.Op.Destructive() && c.Retain:
		return withArticle(c.Op) + " that keeps the old object"
	case c.Op == Replace && c.DeleteFirst:
		return "a replace that deletes first"
	default:
		return withArticle(c.Op)
	}
}

func withArticle(op Op) string {
	if op == Update || op == Import {
		return "an " + string(op)
	}
	return "a " + string(op)
}

// knownDifferences lists where actual departs from the parts of approved that were known. It is exact: text that
// Diff would call reformatted still differs.
func knownDifferences(at resource.Path, approved, actual resource.Value) []resource.Difference {
	if approved.IsUnknown() || approved.Equal(actual) {
		return nil
	}
	var found []resource.Difference
	switch {
	case approved.Kind() == resource.KindMap && actual.Kind() == resource.KindMap:
		for key, field := range approved.Fields() {
			found = append(found, knownDifferences(at.Child(resource.Key(key)), field, actual.Field(key))...)
		}
		for key, field := range actual.Fields() {
			if _, known := approved.Lookup(key); !known {
				found = append(found, knownDifferences(at.Child(resource.Key(key)), resource.Null(), field)...)
			}
		}
	case approved.Kind() == resource.KindList && actual.Kind() == resource.KindList && approved.Len() == actual.Len():
		for i, item := range approved.Items() {
			found = append(found, knownDifferences(at.Child(resource.Index(i)), item, actual.Index(i))...)
		}
	default:
		found = []resource.Difference{wholeValue(at, approved, actual)}
	}
	if len(found) > 0 && (approved.IsSecret() || actual.IsSecret()) {
		return []resource.Difference{wholeValue(at, approved, actual)}
	}
	return found
}

// wholeValue is a difference in all of a value. If either side holds a secret, both are masked.
func wholeValue(at resource.Path, approved, actual resource.Value) resource.Difference {
	secret := approved.HasSecret() || actual.HasSecret()
	return resource.Difference{Path: at, Old: approved.SecretIf(secret), New: actual.SecretIf(secret)}
}

// unshownDifferences lists actual's differences that lie outside approved's. Items of a list may move once their
// values are known, so indices are not compared.
func unshownDifferences(approved, actual *Change) []resource.Difference {
	shown := make([]resource.Path, len(approved.Diffs))
	for i, d := range approved.Diffs {
		shown[i] = d.Path
		if at := slices.IndexFunc(d.Path, isIndex); at >= 0 {
			shown[i] = d.Path[:at]
		}
	}
	return slices.DeleteFunc(slices.Clone(actual.Diffs), func(d resource.Difference) bool {
		return slices.ContainsFunc(shown, d.Path.Overlaps)
	})
}

func isIndex(s resource.Step) bool {
	_, ok := s.Index()
	return ok
}
