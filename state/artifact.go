package state

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/cairn/cairn/state/backend"
)

// An artifact is a file that history keeps, such as a program's bundle, under the hash of its content.
type storedArtifact struct {
	Data   []byte `json:"data"`
	Sealed string `json:"sealed,omitempty"`
}

// ArtifactName returns the name under which data is kept.
func ArtifactName(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func validArtifact(name string) bool {
	sum, err := hex.DecodeString(name)
	return err == nil && len(sum) == sha256.Size
}

func (h *head) artifactKey(name string) string {
	return h.folder() + "artifacts/" + name + framesSuffix
}

// PutArtifact stores data and returns its name, for an Update's Bundle or a record's Needs. Once stored as secret, an
// artifact stays sealed. It is safe beside the journal's methods.
func (l *Lock) PutArtifact(data []byte, secret bool) (name string, err error) {
	name = ArtifactName(data)
	stored := storedArtifact{Data: data}
	var when backend.Condition
	if secret {
		stored.Data = nil
		stored.Sealed, err = l.key.Seal(data)
		if err != nil {
			return "", err
		}
	}
	frame, err := marshalFrame(stored)
	if err != nil {
		return "", err
	}
	key := l.current().artifactKey(name)
	if !secret {
		// One that is there already may be sealed, and must stay so. One that is missing or damaged is made again.
		old, version, err := l.stack.bucket.get(l.ctx, key)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return "", fmt.Errorf("read %s: %w", l.stack.store.locate(key), err)
		}
		if _, damage := splitFrames(old, false); damage == nil {
			return name, nil
		}
		when = backend.Condition{Absent: version == "", Match: version}
	}
	if _, err := l.stack.bucket.put(l.ctx, key, frame, when); err != nil && !errors.Is(err, backend.ErrConflict) {
		return "", fmt.Errorf("store the program in the history of %s: %w", l.stack.ref, err)
	}
	return name, nil
}

// Artifact returns what PutArtifact stored. The crypter is used only if it is sealed.
func (s *Stack) Artifact(ctx context.Context, name string, crypter Crypter) ([]byte, error) {
	h, err := s.readHead(ctx)
	if err != nil {
		return nil, err
	}
	var frame []byte
	err = ErrNotFound
	if validArtifact(name) {
		frame, _, err = s.bucket.get(ctx, h.artifactKey(name))
	}
	var stored storedArtifact
	if err == nil {
		_, err = unmarshalFrame(frame, &stored)
	}
	if err == nil && stored.Sealed != "" {
		stored.Data, err = crypter.Open(stored.Sealed)
	}
	if err == nil && ArtifactName(stored.Data) != name {
		err = errors.New("its content does not match its name")
	}
	if err != nil {
		return nil, fmt.Errorf("artifact %.12s in the history of %s: %w", name, s.ref, err)
	}
	return stored.Data, nil
}
