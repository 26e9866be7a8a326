package plan

// MayHaveDeleted reports whether a change in a deploy's result may have removed a real object. A delete that failed
// may have, and so may a replace that was held after one of its two halves.
func MayHaveDeleted(c *Change) bool {
	return c.Op.Destructive() && (c.Held == "" || c.Held == Failed || c.Op == Replace)
}
