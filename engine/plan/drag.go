package plan

import "github.com/cairn/cairn/state/resource"

// Drags returns the other pending changes that cannot go ahead if the given ones are left out, each with the resource
// that it waits on. Leaving out the create of a bucket, for example, holds back the create of a file in it.
//
// It is a forecast from the plan's dependencies. A preview that excludes those changes gives the exact result.
func (p *Plan) Drags(left ...Key) map[Key]resource.URN {
	byKey := make(map[Key]*Change, len(p.Changes))
	users := map[resource.URN][]*Change{}
	for _, c := range p.Changes {
		byKey[c.Key] = c
		for _, urn := range c.Dependencies {
			users[urn] = append(users[urn], c)
		}
	}

	held := map[Key]resource.URN{}
	var queue []*Change
	hold := func(c *Change, by resource.URN) {
		if _, seen := held[c.Key]; !seen && c.Pending() {
			held[c.Key] = by
			queue = append(queue, c)
		}
	}
	for _, key := range left {
		if c := byKey[key]; c != nil {
			hold(c, "")
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		c := queue[0]
		// A user needs an object that would not exist, or would be replaced only because of this change.
		for _, user := range users[c.URN] {
			if user.Op != Delete && (c.Op == Create || c.Op == Import || user.replacedOnlyFor(c.URN)) {
				hold(user, c.URN)
			}
		}
		// A delete-first replace cannot start while an object that it must delete first stays.
		if replace := byKey[Key(c.TakenBy)]; replace != nil {
			hold(replace, c.URN)
		}
		// An object that is not deleted still needs its parent and its dependencies.
		for _, urn := range append([]resource.URN{c.Parent}, c.Dependencies...) {
			if used := byKey[Key(urn)]; used != nil && used.Op == Delete && c.Op == Delete {
				hold(used, c.URN)
			}
		}
	}
	for _, key := range left {
		delete(held, key)
	}
	return held
}

// replacedOnlyFor reports whether c is a replace with no cause but a change in upstream.
func (c *Change) replacedOnlyFor(upstream resource.URN) bool {
	for _, reason := range c.Reasons {
		if len(reason.Upstream) != 1 || reason.Upstream[0] != upstream {
			return false
		}
	}
	return len(c.Reasons) > 0
}
