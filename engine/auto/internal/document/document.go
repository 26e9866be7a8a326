// Package document reads and writes the JSON that is stored beside state, such as drift reports and saved plans.
package document

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/formats"
	"github.com/cairn/cairn/state/resource"
)

// Decode reads JSON that has a "version", and refuses a newer one by name. What names the data in errors.
func Decode(what string, data []byte, newest int, v any) error {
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

// Read decodes one of a stack's documents into v, and leaves v alone if there is none.
func Read(ctx context.Context, stack *state.Stack, name string, newest int, v any) error {
	data, err := stack.Documents().Get(ctx, name)
	if errors.Is(err, state.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	return Decode("the stack's "+name+" document", data, newest, v)
}

// Codec turns values into stored JSON and back. After its first error it does nothing, so Err is checked once at the
// end.
type Codec struct {
	// Key seals and opens secrets. Without it, Decode leaves them sealed.
	Key state.Crypter
	Err error
}

// Encode returns nil for the zero Value.
func (c *Codec) Encode(v resource.Value) (data json.RawMessage) {
	if c.Err == nil && !v.IsZero() {
		data, c.Err = state.EncodeValue(v, c.Key)
	}
	return data
}

// Decode is the inverse of Encode.
func (c *Codec) Decode(data json.RawMessage) (v resource.Value) {
	if c.Err == nil && len(data) > 0 {
		v, c.Err = state.DecodeValue(data)
	}
	if c.Err == nil && c.Key != nil {
		v, c.Err = state.OpenValue(v, c.Key)
	}
	return v
}

// Convert passes each item through f. It returns nil for no items.
func Convert[From, To any](items []From, f func(From) To) []To {
	var converted []To
	for _, item := range items {
		converted = append(converted, f(item))
	}
	return converted
}
