package auto

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
)

// decodeVersioned reads JSON that has a "version", and refuses a newer one by name.
func decodeVersioned(what string, data []byte, newest int, v any) error {
	var header struct {
		Version int `json:"version"`
	}
	err := json.Unmarshal(data, &header)
	if newer := formats.Check(what, header.Version, newest); newer != nil {
		return newer
	}
	switch {
	case err != nil:
	case header.Version < 1:
		err = errors.New("it has no format version")
	default:
		err = json.Unmarshal(data, v)
	}
	if err != nil {
		return fmt.Errorf("%s is damaged, or is not Cairn's: %w", what, err)
	}
	return nil
}

// readDocument reads one of a stack's documents into v, and leaves v alone if there is none.
func readDocument(ctx context.Context, stack *state.Stack, name string, newest int, v any) error {
	data, err := stack.Documents().Get(ctx, name)
	if errors.Is(err, state.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return decodeVersioned("the stack's "+name+" document", data, newest, v)
}

// codec turns values into stored JSON and back, and keeps the first error. Decoding opens secrets if key is set.
type codec struct {
	key state.Crypter
	err error
}

func (c *codec) encode(v resource.Value) (data json.RawMessage) {
	if c.err == nil && !v.IsZero() {
		data, c.err = state.EncodeValue(v, c.key)
	}
	return data
}

func (c *codec) decode(data json.RawMessage) (v resource.Value) {
	if c.err == nil && len(data) > 0 {
		v, c.err = state.DecodeValue(data)
	}
	if c.err == nil && c.key != nil {
		v, c.err = state.OpenValue(v, c.key)
	}
	return v
}

func convert[From, To any](items []From, f func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, f(item))
	}
	return converted
}
