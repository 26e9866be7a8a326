package local

import (
	"crypto/rand"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

const (
	defaultLength, minLength, maxLength = 24, 4, 4096

	// specialCharacters need no quoting in a URL's password, or inside double quotes in a shell.
	specialCharacters = "-_.~+=*,"
)

// password exists only in state.
type password struct{}

func (p password) plan(inputs resource.Value, prior *resource.Object) (_, after resource.Value, err error) {
	if inputs.Field("length").IsNull() {
		inputs = inputs.With("length", resource.Int(defaultLength))
	}
	if inputs.Field("special").IsNull() {
		inputs = inputs.With("special", resource.Bool(true))
	}
	length := inputs.Field("length")
	if n := length.Float(); !length.IsUnknown() && (n < minLength || n > maxLength || n != float64(int(n))) {
		return inputs, after, fmt.Errorf("length must be a whole number from %d to %d", minLength, maxLength)
	}
	if prior != nil && p.replaces(inputs, prior) == nil {
		return inputs, prior.Outputs.SecretLike(inputs).With("id", prior.ID), nil
	}
	return inputs, inputs.With("id", resource.Unknown()).With("result", resource.Unknown().AsSecret()), nil
}

func (password) replaces(inputs resource.Value, prior *resource.Object) []resource.Path {
	var changed []resource.Path
	for _, name := range []string{"keepers", "length", "special"} {
		if !resource.Equivalent(prior.Outputs.Field(name), inputs.Field(name)) {
			changed = append(changed, resource.Keys(name))
		}
	}
	return changed
}

func (password) apply(req providers.ApplyRequest) (*resource.Object, error) {
	inputs := req.Proposal.Inputs
	classes := []string{"abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"}
	if inputs.Field("special").IsTrue() {
		classes = append(classes, specialCharacters)
	}
	alphabet := strings.Join(classes, "")
	text := make([]byte, int(inputs.Field("length").Float()))
	// Start again until each class of character appears. Every valid password is then equally likely.
	for slices.ContainsFunc(classes, func(class string) bool { return !strings.ContainsAny(string(text), class) }) {
		for i := range text {
			n, err := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet))))
			if err != nil {
				return nil, err
			}
			text[i] = alphabet[n.Int64()]
		}
	}
	return newPassword(inputs, string(text)), nil
}

func newPassword(inputs resource.Value, text string) *resource.Object {
	id := resource.String(strings.ToLower(rand.Text()[:12]))
	return &resource.Object{ID: id, Inputs: inputs, Outputs: inputs.With("result", resource.String(text).AsSecret())}
}

func (password) remove(providers.ObjectRequest) error { return nil }

func (password) read(recorded resource.Object) (*resource.Object, error) { return &recorded, nil }

// adopt takes the password itself for the id, and records it under a new one.
func (p password) adopt(id, hints resource.Value) (*resource.Object, error) {
	inputs, _, err := p.plan(hints.With("length", resource.Int(int64(len(id.Text())))), nil)
	if err != nil {
		return nil, err
	}
	return newPassword(inputs, id.Text()), nil
}

func (password) find(resource.Value) (*resource.Object, error) { return nil, nil }
