package state

import "slices"

// prune drops the versions beyond the retention setting, with the checkpoints and artifacts that only they use. The
// newest version is always kept, and with it every artifact that a live record needs.
func (l *Lock) prune(s *Stack) error {
	h, keep := l.current(), s.store.options.Keep
	if keep <= 0 || h.lastVersion() <= keep {
		return nil
	}
	numbers, err := s.versionNumbers(l.ctx, h)
	if err != nil || len(numbers) <= keep {
		return err
	}
	versions, err := s.readVersions(l.ctx, h, numbers)
	if err != nil {
		return err
	}
	kept := map[string]bool{}
	var unused, dropped []string
	for i, version := range versions {
		for _, key := range version.uses() {
			if i >= keep && !kept[key] {
				unused = append(unused, key)
			}
			kept[key] = true
		}
		if i >= keep {
			dropped = append(dropped, h.versionKey(version.lastVersion()))
			if err := s.auditLog(h).Append(l.ctx, auditEventOf(&version.Last.Update)); err != nil {
				return err
			}
		}
	}
	// A holder that has been fenced must not delete an artifact that the next one has stored again.
	if err := l.swap(func(*head) {}); err != nil {
		return err
	}
	if err := s.bucket.delete(l.ctx, dropped...); err != nil {
		return err
	}
	return s.bucket.delete(l.ctx, unused...)
}

// uses lists the objects that a version points to.
func (h *head) uses() []string {
	var keys []string
	if h.Checkpoint != "" {
		keys = append(keys, h.checkpointKey())
	}
	for _, name := range append(slices.Clip(h.Needs), h.Last.Bundle) {
		if validArtifact(name) {
			keys = append(keys, h.artifactKey(name))
		}
	}
	return keys
}
