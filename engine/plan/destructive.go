package plan

import "github.com/cairn/cairn/state/resource"

// Destructive reports whether applying c may remove a real object, or end Cairn's hold on one. Every front end sets
// these changes apart, so that the operator cannot miss them.
//
// An Undetermined change counts, because up may turn out to delete it. A component, a provider configuration and a
// stack reference never count, because they stand for no object: the objects that go with them have changes of
// their own.
func Destructive(c *Change) bool {
	if c.Role != Object || c.URN.Type() == resource.StackReferenceType || !c.Pending() {
		return false
	}
	return c.Op.Destructive() || c.Op == Undetermined
}
