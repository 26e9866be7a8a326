package state

import (
	"context"
	"errors"
	"slices"
)

// Settings is what the backend remembers of a stack's file, so that losing the file changes nothing in silence.
type Settings struct {
	Protected bool `json:"protected,omitempty"`
	// Deployed is nil until a deploy has noted it, which the first release did not do.
	Deployed *DeployedWith `json:"deployed,omitempty"`
}

// DeployedWith names what the stack file gave the latest deploy. It holds no values.
type DeployedWith struct {
	ConfigKeys   []string `json:"configKeys,omitempty"`
	Environments []string `json:"environments,omitempty"`
	// ConfigFile is the file that --config-file named, relative to the project. It is empty for the stack's own.
	ConfigFile string `json:"configFile,omitempty"`
	// NoVariables says that Environments are known to have set no variable and no file.
	NoVariables bool `json:"noVariables,omitempty"`
	// Doubtful says that there may have been no file: ConfigKeys may be defaults that the project had then.
	Doubtful bool `json:"doubtful,omitempty"`
}

func (d *DeployedWith) equal(other *DeployedWith) bool {
	if d == nil || other == nil {
		return d == other
	}
	return slices.Equal(d.ConfigKeys, other.ConfigKeys) && slices.Equal(d.Environments, other.Environments) &&
		d.ConfigFile == other.ConfigFile && d.NoVariables == other.NoVariables && d.Doubtful == other.Doubtful
}

// Settings returns what the backend remembers. For a stack whose head is damaged, that is what its history holds.
func (s *Stack) Settings(ctx context.Context) (Settings, error) {
	h, err := s.readHead(ctx)
	if isDamage(err) {
		h, err = s.headFromHistory(ctx)
	}
	if errors.Is(err, errNoGoodVersion) || errors.Is(err, ErrNotFound) {
		return Settings{}, nil
	}
	if err != nil {
		return Settings{}, err
	}
	return h.Settings, nil
}

// Settings returns what the backend remembers, without a request.
func (l *Lock) Settings() Settings { return l.current().Settings }

// Remember stores settings at once, so that they hold even if the run is killed. Unchanged ones cost no request.
func (l *Lock) Remember(settings Settings) error {
	old := l.Settings()
	if old.Protected == settings.Protected && old.Deployed.equal(settings.Deployed) {
		return nil
	}
	return l.swap(func(h *head) { h.Settings = settings })
}
