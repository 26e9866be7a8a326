package environment

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/state"
)

// auditLog returns an environment's log. It is kept apart from the environment, so that it outlives a removal.
func (s *Store) auditLog(ctx context.Context, name string) (state.AuditLog, error) {
	return s.Documents.AuditLog(ctx, "environment-audit/"+name)
}

func (s *Store) audit(ctx context.Context, name, action, detail string) error {
	log, err := s.auditLog(ctx, name)
	if err == nil {
		err = log.Append(ctx, state.AuditEvent{User: s.User, Host: s.Host, Action: action, Detail: detail})
	}
	if err != nil {
		return fmt.Errorf("write the audit log of %s: %w", name, err)
	}
	return nil
}

// auditChange logs a change that has been stored, even after an interrupt.
func (s *Store) auditChange(ctx context.Context, name, action, detail string) error {
	if err := s.audit(context.WithoutCancel(ctx), name, action, detail); err != nil {
		return fmt.Errorf("the change was made, but not logged: %w", err)
	}
	return nil
}

// auditReveals writes to the log of every environment of the opening that holds a secret.
func (o *opening) auditReveals() error {
	var names []string
	for ref, l := range o.done {
		if l.merged.HasSecret() {
			names = append(names, ref.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if err := o.store.audit(o.ctx, name, "reveal", "opened "+o.root); err != nil {
			return fmt.Errorf("a secret is shown only once the audit log says so: %w", err)
		}
	}
	return nil
}

// Audit returns what has been done to an environment, oldest first: edits, changes of who can open it, secrets shown
// and its removal. It needs no key.
func (s *Store) Audit(ctx context.Context, name string) ([]state.AuditEvent, error) {
	log, err := s.auditLog(ctx, name)
	if err != nil {
		return nil, err
	}
	events, err := log.Events(ctx)
	if err != nil || len(events) > 0 {
		return events, err
	}
	_, _, err = s.load(ctx, Ref{Name: name}) // tells a misspelt name from an environment with an empty log
	return nil, err
}
