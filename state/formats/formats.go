// Package formats refuses what a newer Cairn has stored. Everything that Cairn stores carries a format number, and
// every reader passes that number to Check before it trusts the rest.
//
// It uses the standard library only, so that every layer, down to secrets, can import it.
package formats

import "fmt"

// NewerError is something stored in a format that this Cairn does not know.
type NewerError struct {
	// What names the thing for a person, such as "the plan file" or a path.
	What string
	// Found is its format, and Newest is the last that this Cairn reads.
	Found, Newest int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s was written by a newer Cairn: its format is %d, and this one reads up to %d; upgrade Cairn",
		e.What, e.Found, e.Newest)
}

// Check returns a *NewerError if found is past newest.
//
// Call it before reporting that something failed to parse: a newer format may change the type of any other field, and
// would then be taken for damage.
func Check(what string, found, newest int) error {
	if found > newest {
		return &NewerError{What: what, Found: found, Newest: newest}
	}
	return nil
}
