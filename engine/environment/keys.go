package environment

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

var wholeReference = regexp.MustCompile(`^\$\{[\w.\[\]"-]+\}$`)

// seal replaces the text of each fn::secret by ciphertext, and reports whether there was any.
func (s *Store) seal(ctx context.Context, name string, tree *source, r *record) (bool, error) {
	var key *secrets.Key
	err := eachSecret(tree.root, func(argument *yaml.Node) (err error) {
		at := &expr{Line: argument.Line}
		switch ciphertext := ciphertextOf(argument); {
		case ciphertext != "" && r.everHeld(ciphertext):
			return nil
		case ciphertext != "":
			return at.Errorf("this ciphertext was not sealed for this environment; " +
				"put the secret's text after fn::secret")
		case argument.Kind != yaml.ScalarNode || wholeReference.MatchString(argument.Value):
			return at.Errorf("fn::secret takes the secret's own text; " +
				"a value that refers to a secret is secret already")
		case key != nil:
		case r.Keys.IsZero():
			key, err = s.Access.Create(ctx, "")
		default:
			key, err = s.openKey(ctx, name, r)
		}
		if err != nil {
			return err
		}
		ciphertext, err := key.Seal([]byte(argument.Value))
		replace(argument, resource.From(map[string]string{ciphertextKey: ciphertext}))
		r.Keys = key.Keys()
		return err
	})
	return key != nil, err
}

func (s *Store) openKey(ctx context.Context, name string, r *record) (*secrets.Key, error) {
	return s.Access.OpenSharedBy(ctx, r.Keys, "cairn env share "+name)
}

// Recipients lists who can open the environment's secrets.
func (s *Store) Recipients(ctx context.Context, name string) ([]secrets.Recipient, error) {
	r, _, err := s.load(ctx, Ref{Name: name})
	if err != nil {
		return nil, err
	}
	return r.Keys.All(), nil
}

// Share lets one more recipient open the environment's secrets.
func (s *Store) Share(ctx context.Context, name string, with secrets.Recipient) error {
	return s.rekey(ctx, name, "share", with.String(), func(key *secrets.Key) (*secrets.Key, error) {
		return s.Access.Add(ctx, key, with)
	})
}

// Unshare gives the environment a new key that a recipient cannot open. Secrets that it has read must still be changed.
func (s *Store) Unshare(ctx context.Context, name, recipient string) error {
	return s.rekey(ctx, name, "unshare", recipient, func(key *secrets.Key) (*secrets.Key, error) {
		return s.Access.Remove(ctx, key, recipient)
	})
}

func (s *Store) rekey(
	ctx context.Context, name, action, recipient string, change func(*secrets.Key) (*secrets.Key, error),
) error {
	if s.ReadOnly != nil {
		return s.ReadOnly
	}
	read, _, err := s.load(ctx, Ref{Name: name})
	if err != nil {
		return err
	}
	var key *secrets.Key
	if read.Keys.IsZero() {
		key, err = s.Access.Create(ctx, "")
	} else {
		key, err = s.openKey(ctx, name, read)
	}
	if err == nil {
		key, err = change(key)
	}
	if err != nil {
		return err
	}
	next := *read
	next.Keys = key.Keys()
	if err := s.swap(ctx, name, read, &next); err != nil {
		return err
	}
	return s.auditChange(ctx, name, action, recipient)
}

// everHeld reports whether any revision that is kept has the ciphertext in it.
func (r *record) everHeld(ciphertext string) bool {
	return slices.ContainsFunc(r.Revisions, func(old Revision) bool {
		return strings.Contains(old.Definition, ciphertext)
	})
}
