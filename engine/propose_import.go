package engine

import (
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// proposeImport plans the adoption of an object, and its update if the program says something else of it.
func (p *planner) proposeImport(s *step) error {
	n, change := s.node, s.change
	change.Op, change.ID = plan.Import, p.secrecy.importID(n.goal)
	if s.provider == nil {
		s.imported = &resource.Object{ID: change.ID}
		return p.planObject(s, nil, nil)
	}
	hints := n.goal.Inputs
	for key, value := range n.goal.Inputs.Fields() {
		if value.HasUnknown() {
			hints = hints.Without(key)
		}
	}
	imported, err := p.reader.readByID(p.status.ctx, s.config, n.urn, change.ID, hints, n.goal.SecretOutputs)
	if err != nil {
		return err
	}
	s.imported = imported
	if err := p.reader.checkUnrecorded(p.status.ctx, n.urn, s.config, s.imported); err != nil {
		return err
	}
	if err := p.planObject(s, s.imported, nil); err != nil {
		return err
	}
	for _, path := range s.proposal.Replace {
		// An input that the preview does not know yet may well turn out to match.
		if want, _ := change.Inputs.Get(path); !want.HasUnknown() {
			have, _ := change.Before.Get(path)
			secret := have.HasSecret() || want.HasSecret()
			return fmt.Errorf("it cannot be imported as declared: %s is %s, and making it %s would replace the object",
				path, have.SecretIf(secret), want.SecretIf(secret))
		}
	}
	return nil
}

// warnIfImportIsIgnored speaks up if a resource that has an object names another in its import option.
func (p *planner) warnIfImportIsIgnored(s *step) {
	goal, old := s.node.goal, s.old
	if goal.ImportID == "" || goal.ImportID == old.ID.Text() || s.provider == nil {
		return
	}
	// Many types are imported by other text than their id.
	id := p.secrecy.importID(goal)
	named, err := p.reader.readByID(p.status.ctx, s.config, s.node.urn, id, old.Inputs, goal.SecretOutputs)
	if err != nil || !named.ID.Equal(old.ID) {
		p.events.warn(s.node.urn, "the import option is ignored, since this resource already has the object %s", old.ID)
	}
}
