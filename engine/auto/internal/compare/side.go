package compare

import (
	"context"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/history"
	"github.com/cairn/cairn/engine/auto/internal/stackconfig"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Side is a stack's records and config at one version.
type Side struct {
	stack    state.Ref
	snapshot *state.Snapshot
	config   resource.Value
	// fromFile is nil if config comes from history.
	fromFile *stackconfig.Config
	// sealed says that the side holds secrets that have not been opened.
	sealed bool
}

// Read returns a stack at a version, with its secrets sealed. Version 0 is now, and has today's config.
func Read(ctx context.Context, stored *state.Stack, today *stackconfig.Config, version int) (*Side, error) {
	snapshot, err := history.SnapshotAt(ctx, stored, version)
	if err != nil {
		return nil, err
	}
	s := &Side{stack: stored.Ref(), snapshot: snapshot, config: resource.Map(nil)}
	if version == 0 {
		s.fromFile = today
		s.config = resource.Map(today.Sealed())
	} else {
		deploy, found, err := history.LastDeploy(ctx, stored, version)
		if err != nil {
			return nil, err
		}
		if found {
			s.config = deploy.Config
		}
	}
	s.sealed = s.config.HasSecret() || slices.ContainsFunc(snapshot.Records, (*resource.Record).HasSecret)
	return s, nil
}

// TryToOpen opens all of the side's secrets, or else none.
func (s *Side) TryToOpen(key state.Crypter) {
	snapshot, config, err := s.open(key)
	s.sealed = err != nil
	if err == nil {
		s.snapshot, s.config = snapshot, config
	}
}

func (s *Side) open(key state.Crypter) (snapshot *state.Snapshot, config resource.Value, err error) {
	if snapshot, err = state.OpenSnapshot(s.snapshot, key); err != nil {
		return nil, resource.Value{}, err
	}
	if s.fromFile != nil {
		config, err = s.fromFile.OpenValue("config", s.config)
	} else {
		config, err = state.OpenValue(s.config, key)
	}
	return snapshot, config, err
}

// shortConfig drops the project's own namespace from the keys, so that stacks of two projects can be compared.
func (s *Side) shortConfig() resource.Value {
	short := map[string]resource.Value{}
	for key, value := range s.config.Fields() {
		short[strings.TrimPrefix(key, s.stack.Project+":")] = value
	}
	return resource.Map(short)
}
