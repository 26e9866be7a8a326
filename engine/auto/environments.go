package auto

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/environment/source"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// attachKey is the stack file's list of environments.
const attachKey = "environment"

// Environments returns the named environments in the backend that Backend names.
func (w *Workspace) Environments(ctx context.Context) (*environment.Store, error) {
	p, err := w.Project()
	if errors.Is(err, ErrNoProject) {
		p, err = &Project{file: &project.Project{}}, nil
	}
	if err != nil {
		return nil, err
	}
	store, err := w.store(ctx, p)
	if err != nil {
		return nil, err
	}
	return w.environments(store, w.askingAccess("the environment")), nil
}

func (w *Workspace) environments(store *state.Store, access *secrets.Access) *environment.Store {
	return &environment.Store{
		Documents: store.Documents(), Access: access, Sources: source.All(w.ownEnv().Get), User: w.user(), Host: hostname(), ReadOnly: w.writable(),
	}
}

// Environ returns the workspace's variables with an environment's laid over them, in clear. Cairn's own
// credentials are left out. The environment's `files` last until the workspace is closed.
func (w *Workspace) Environ(opened *environment.Opened) ([]string, error) {
	own, err := opened.Environ(func() (dir string, err error) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.scratch == "" {
			w.scratch, err = os.MkdirTemp("", "cairn-env-")
		}
		return w.scratch, err
	})
	return slices.Concat(w.env, own), err
}

// attachment is a stack's environments during one call. Each view is worked out when first asked for, and is nil if
// the stack has none.
type attachment struct {
	masked, revealed func() (*environment.Opened, error)
}

func (s *Stack) attachment(ctx context.Context, file *project.StackFile, access *secrets.Access) attachment {
	view := func(reveal bool) func() (*environment.Opened, error) {
		return sync.OnceValues(func() (*environment.Opened, error) {
			var listed yaml.Node
			if err := file.Decode(attachKey, &listed); err != nil || listed.IsZero() {
				return nil, err
			}
			return s.workspace().environments(s.store, access).Attach(ctx, file.Path(), &listed, reveal)
		})
	}
	return attachment{masked: view(false), revealed: view(true)}
}

// elsewhere stands for an environment's secret in config that has not been opened.
func elsewhere() resource.Value { return resource.Sealed("") }

func holdsElsewhere(v resource.Value) bool {
	found := false
	_, _ = replaceSecrets(v, func(secret resource.Value) (resource.Value, error) {
		found = found || secret.Identical(elsewhere())
		return secret, nil
	})
	return found
}

// overEnvironments lays the stack file's config over that of its environments.
func (o *session) overEnvironments(own map[string]resource.Value, view func() (*environment.Opened, error)) (map[string]resource.Value, error) {
	opened, err := view()
	if err != nil || opened == nil {
		return own, o.explain(err)
	}
	config := map[string]resource.Value{}
	for key, v := range opened.Values.Field(environment.ConfigKey).Fields() {
		full, err := o.Project.file.FullKey(key)
		if err != nil {
			return own, err
		}
		if kind := v.Kind(); kind == resource.KindBool || kind == resource.KindNumber {
			v = resource.String(v.Text()).SecretIf(v.IsSecret())
		}
		if v.HasUnknown() {
			v, _ = replaceSecrets(v, func(resource.Value) (resource.Value, error) { return elsewhere(), nil })
		}
		if !v.IsNull() {
			config[full] = v
		}
	}
	return maps.Collect(environment.Merge(resource.Map(config), resource.Map(own)).Fields()), nil
}

// origin says which environment sets a full key, if one does and the stack file does not.
func (o *session) origin(full string) string {
	opened, _ := o.attached.masked() // ConfigWarnings reports a fault
	if _, own := o.file.Config[full]; own || opened == nil {
		return ""
	}
	for key := range opened.Values.Field(environment.ConfigKey).Fields() {
		if same, _ := o.Project.file.FullKey(key); same == full {
			return opened.Origin(resource.Keys(environment.ConfigKey, key)).String()
		}
	}
	return ""
}

// addVariables gives a run the variables of the stack's environments.
func (o *session) addVariables(in *inputs) error {
	opened, err := o.attached.revealed()
	if err != nil || opened == nil {
		in.environ = o.workspace().env
		return o.explain(err)
	}
	in.variables = resource.List(opened.Values.Field(environment.VariablesKey), opened.Values.Field(environment.FilesKey))
	in.variableNames = variableNames(opened.Values)
	in.environ, err = o.workspace().Environ(opened)
	return err
}

// Environments lists the environments in the stack's file, the weakest first.
func (s *Stack) Environments() (names []string, err error) {
	file, err := s.loadFile()
	if err != nil {
		return nil, err
	}
	err = file.Decode(attachKey, &names)
	return names, err
}

// SetEnvironments replaces the list in the stack's file, once it has checked that the environments can be read together.
func (s *Stack) SetEnvironments(ctx context.Context, names []string) error {
	return s.editFile(func(file *project.StackFile) error {
		if len(names) == 0 {
			return file.Set(attachKey, nil)
		}
		if err := file.Set(attachKey, names); err != nil {
			return err
		}
		_, err := s.attachment(ctx, file, s.access()).masked()
		return err
	})
}
