package environment

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/retry"
)

// The limits of an environment.
const (
	MaxSize = 1 << 20
	// KeptRevisions is how many revisions can be read back.
	KeptRevisions = 50
)

const (
	folder      = "environments"
	storeFormat = 1
)

// ErrNotFound is wrapped by the error for an environment that does not exist.
var ErrNotFound = errors.New("no such environment")

// ErrChanged says that another's edit came between reading a definition and saving it.
var ErrChanged = errors.New("the environment has changed since it was read")

// Store is the environments of one backend. It is safe for concurrent use.
type Store struct {
	Documents state.Documents
	// Access opens each environment's own key, which is made when its first secret is.
	Access *secrets.Access
	// Sources serves `fn::open::NAME`.
	Sources map[string]Source
	// User is noted in each revision, and with Host in the audit log.
	User, Host string
	// ReadOnly, if set, is the error of every change.
	ReadOnly error
}

// Source reads values from outside. What it returns is secret as a whole, unless it marks parts.
type Source func(ctx context.Context, inputs resource.Value) (resource.Value, error)

// Revision is a definition as it was once saved. Its secrets are sealed.
type Revision struct {
	Number     int       `json:"number"`
	Time       time.Time `json:"time"`
	User       string    `json:"user,omitempty"`
	Definition string    `json:"definition"`
}

// record is an environment as the backend holds it.
type record struct {
	Version int          `json:"version"`
	Keys    secrets.Keys `json:"keys,omitzero"`
	// Revisions has the oldest first, and is never empty.
	Revisions []Revision `json:"revisions"`
}

func (r *record) latest() Revision { return r.Revisions[len(r.Revisions)-1] }

func documentName(name string) string { return folder + "/" + name }

func decode(name string, data []byte) (*record, error) {
	var r record
	err := json.Unmarshal(data, &r)
	if newer := formats.Check("the environment "+name, r.Version, storeFormat); newer != nil {
		return nil, newer
	}
	if err != nil || len(r.Revisions) == 0 {
		return nil, fmt.Errorf("the stored environment %s is damaged; "+
			"restore it in the backend, or run `cairn env rm %[1]s`", name)
	}
	return &r, nil
}

// List returns the environments' names in order.
func (s *Store) List(ctx context.Context) ([]string, error) {
	names, err := s.Documents.List(ctx, folder)
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, folder+"/")
	}
	return names, err
}

func (s *Store) notFound(ctx context.Context, name string) error {
	known, _ := s.List(ctx) // only for a suggestion
	return notFoundError{fmt.Errorf("%w (`cairn env init %s` makes it)",
		expression.Unknown("the backend", "environment", name, known), name)}
}

type notFoundError struct{ error }

func (notFoundError) Unwrap() error { return ErrNotFound }

func (s *Store) load(ctx context.Context, ref Ref) (*record, Revision, error) {
	data, err := s.Documents.Get(ctx, documentName(ref.Name))
	if errors.Is(err, state.ErrNotFound) {
		err = s.notFound(ctx, ref.Name)
	}
	if err != nil {
		return nil, Revision{}, err
	}
	r, err := decode(ref.Name, data)
	if err != nil {
		return nil, Revision{}, err
	}
	for _, revision := range slices.Backward(r.Revisions) {
		if ref.Revision == 0 || ref.Revision == revision.Number {
			return r, revision, nil
		}
	}
	return nil, Revision{}, fmt.Errorf("%s has revisions %d to %d, not %d",
		ref.Name, r.Revisions[0].Number, r.latest().Number, ref.Revision)
}

// Read returns one revision. It needs no key.
func (s *Store) Read(ctx context.Context, ref Ref) (Revision, error) {
	_, revision, err := s.load(ctx, ref)
	return revision, err
}

// History returns the kept revisions, oldest first.
func (s *Store) History(ctx context.Context, name string) ([]Revision, error) {
	r, _, err := s.load(ctx, Ref{Name: name})
	if err != nil {
		return nil, err
	}
	return r.Revisions, nil
}

// Create makes an environment from a definition, which may be empty. Secrets in it are sealed.
func (s *Store) Create(ctx context.Context, name, definition string) error {
	return s.save(ctx, name, nil, definition, wholeText)
}

// Write saves a new revision. If base is not 0, it fails with ErrChanged unless that is the latest.
func (s *Store) Write(ctx context.Context, name, definition string, base int) error {
	r, latest, err := s.load(ctx, Ref{Name: name})
	if err != nil {
		return err
	}
	if base != 0 && base != latest.Number {
		return ErrChanged
	}
	return s.save(ctx, name, r, definition, wholeText)
}

// Set puts a value at a path within `values`, or within `imports` if the path starts there. A string may hold
// references, unless it is secret.
func (s *Store) Set(ctx context.Context, name string, path resource.Path, v resource.Value) error {
	if v.HasSecret() {
		if v.Len() > 0 {
			return errors.New("a secret is text; set each part of a list or map by itself")
		}
		v = resource.From(map[string]string{secretKey: v.Text()})
	}
	return s.edit(ctx, name, path, project.Node(v))
}

// Unset removes what Set put.
func (s *Store) Unset(ctx context.Context, name string, path resource.Path) error {
	return s.edit(ctx, name, path, nil)
}

// edit starts again when another's edit comes first, so that both survive.
func (s *Store) edit(ctx context.Context, name string, path resource.Path, value *yaml.Node) error {
	if path.Root() != "imports" && (path.Root() != "values" || len(path) == 1) {
		path = append(resource.Keys("values"), path...)
	}
	return retry.Contended().On(ctx, ErrChanged, func() error {
		r, latest, err := s.load(ctx, Ref{Name: name})
		if err != nil {
			return err
		}
		text, err := editedDefinition(name, latest.Definition, path, value)
		if err != nil {
			return err
		}
		// A secret in the value is sealed by making the edit again, so that the rest of the text stays as it is.
		sealedText := func(tree *source) (string, error) {
			sealed, _ := project.PlainLiteral(tree.root).Get(path)
			return project.EditYAML(name, latest.Definition, path, project.Node(sealed))
		}
		return s.save(ctx, name, r, text, sealedText)
	})
}

// editedDefinition is project.EditYAML, except that removing what is not set is an error.
func editedDefinition(name, text string, path resource.Path, value *yaml.Node) (string, error) {
	root, _, err := project.ParseYAML(name, []byte(text))
	if err != nil {
		return "", err
	}
	if _, set := project.PlainLiteral(root).Get(path); !set && value == nil {
		return "", fmt.Errorf("%s: %s is not set", name, path)
	}
	return project.EditYAML(name, text, path, value)
}

// wholeText writes a definition that was given whole, once its secrets are sealed.
func wholeText(tree *source) (string, error) { return project.EncodeYAML(&tree.document) }

// save seals and checks a definition, and adds it to the record that was read, or to none. If anything was sealed,
// sealedText gives the text to store.
func (s *Store) save(
	ctx context.Context, name string, read *record, text string, sealedText func(*source) (string, error),
) error {
	if s.ReadOnly != nil {
		return s.ReadOnly
	}
	if len(text) > MaxSize {
		return fmt.Errorf("the definition is larger than the limit of %d MiB", MaxSize>>20)
	}
	next := record{Version: storeFormat}
	if read != nil {
		next = *read
	}
	tree, text, err := parseSource(name, text)
	if err != nil {
		return err
	}
	sealed, err := s.seal(ctx, name, tree, &next)
	if err == nil {
		// The tree still has the lines that the user typed.
		_, err = s.newOpening(ctx, false, name).evaluate(name, name, tree.root, &next)
	}
	if err == nil && sealed {
		text, err = sealedText(tree)
	}
	if err != nil {
		return placed(name, err)
	}
	revision := Revision{Number: 1, Time: time.Now().UTC(), User: s.User, Definition: text}
	if read != nil {
		revision.Number += read.latest().Number
		if text == read.latest().Definition {
			return nil
		}
	}
	next.Revisions = append(slices.Clone(next.Revisions[max(len(next.Revisions)+1-KeptRevisions, 0):]), revision)
	if err := s.swap(ctx, name, read, &next); err != nil {
		return err
	}
	return s.auditChange(ctx, name, "edit", fmt.Sprint("revision ", revision.Number))
}

// swap stores next if the backend still holds read.
func (s *Store) swap(ctx context.Context, name string, read, next *record) error {
	return s.Documents.Change(ctx, documentName(name), func(old []byte) ([]byte, error) {
		if read == nil && len(old) > 0 {
			return nil, fmt.Errorf("the environment %s already exists; change it with `cairn env edit %[1]s`", name)
		}
		if read != nil {
			now, err := decode(name, old)
			if err != nil || now.latest().Number != read.latest().Number || !now.Keys.Equal(read.Keys) {
				return nil, ErrChanged
			}
		}
		return json.Marshal(next)
	})
}

// Remove deletes an environment with all its revisions, unless another imports it.
func (s *Store) Remove(ctx context.Context, name string) error {
	if s.ReadOnly != nil {
		return s.ReadOnly
	}
	names, err := s.List(ctx)
	if err != nil {
		return err
	}
	if !slices.Contains(names, name) {
		return s.notFound(ctx, name)
	}
	for _, other := range names {
		if s.imports(ctx, other, name) {
			return fmt.Errorf("%s imports %s; remove that import first", other, name)
		}
	}
	if err := s.Documents.Delete(ctx, documentName(name)); err != nil {
		return err
	}
	return s.auditChange(ctx, name, "remove", "")
}

// imports reports whether one environment imports another. One that cannot be read counts as importing nothing, so that
// it does not block a removal.
func (s *Store) imports(ctx context.Context, importer, name string) bool {
	revision, _ := s.Read(ctx, Ref{Name: importer})
	root, _, err := project.ParseYAML(importer, []byte(revision.Definition))
	if err != nil || importer == name {
		return false
	}
	d, err := parseDefinition(root)
	return err == nil && slices.ContainsFunc(d.imports, func(i imported) bool { return i.ref.Name == name })
}
