package state

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// OpenValue returns v with every sealed secret opened, and still marked as secret.
func OpenValue(v resource.Value, crypter Crypter) (resource.Value, error) {
	if !v.HasSealed() {
		return v, nil
	}
	var err error
	if v.Kind() != resource.KindSealed {
		v = v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value {
			if err == nil {
				child, err = OpenValue(child, crypter)
			}
			return child
		})
		return v, err
	}
	plain, err := crypter.Open(v.Ciphertext())
	if err != nil {
		return v, err
	}
	opened, err := DecodeValue(plain)
	if err != nil {
		return v, fmt.Errorf("a secret does not hold JSON: %w", err)
	}
	return OpenValue(opened.AsSecret(), crypter)
}

// OpenSnapshot returns s with every sealed secret opened. It does not touch the crypter if there is none.
func OpenSnapshot(s *Snapshot, crypter Crypter) (*Snapshot, error) {
	opened := *s
	opened.Records, opened.Open = slices.Clone(s.Records), slices.Clone(s.Open)
	var err error
	for i, r := range s.Records {
		opened.Records[i], err = openRecord(r, crypter)
		if err != nil {
			return nil, err
		}
	}
	for i, op := range s.Open {
		opened.Open[i].Record, err = openRecord(op.Record, crypter)
		if err != nil {
			return nil, err
		}
	}
	return &opened, nil
}

func openRecord(r *resource.Record, crypter Crypter) (*resource.Record, error) {
	if !r.HasSecret() {
		return r, nil
	}
	opened := *r
	for _, v := range []*resource.Value{&opened.ID, &opened.Inputs, &opened.Outputs, &opened.Native} {
		var err error
		if *v, err = OpenValue(*v, crypter); err != nil {
			return nil, fmt.Errorf("open the secrets of %s: %w", r.URN.Name(), err)
		}
	}
	return &opened, nil
}
