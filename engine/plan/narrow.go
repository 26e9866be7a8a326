package plan

// Covers reports whether every step of a narrowed plan is covered, as Check has it, by the changes that the operator
// has reviewed.
//
// Leaving a change out can alter the rest. If the update of a database is left out, for example, a server that reads
// its port gets the old port, which the review did not show. The narrowed plan then needs a review of its own.
func Covers(reviewed, narrowed []*Change) bool {
	byKey := make(map[Key]*Change, len(reviewed))
	for _, c := range reviewed {
		byKey[c.Key] = c
	}
	for _, c := range narrowed {
		if c.IsStep() && Check(byKey[c.Key], c) != nil {
			return false
		}
	}
	return true
}
