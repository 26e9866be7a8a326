package names

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"github.com/cairn/cairn/state/resource"
)

// AutoName says how to name an object that the program leaves unnamed. The usual form is <name>-<7 hex digits>.
type AutoName struct {
	// Field is the input that takes the name, as a program spells it.
	Field string `json:"field" yaml:"field"`
	// Unless lists inputs, such as namePrefix, that leave the naming to the provider when they are set.
	Unless []string `json:"unless,omitempty" yaml:"unless"`
	// Verbatim uses the resource's name as it is. Such a name is the same after a replace.
	Verbatim bool `json:"verbatim,omitempty" yaml:"verbatim"`
	// Separator stands before the random part. Nil means "-".
	Separator *string `json:"separator,omitempty" yaml:"separator"`
	// Random is the length of the random part. Zero means 7.
	Random int  `json:"random,omitempty" yaml:"random"`
	MaxLen int  `json:"maxLen,omitempty" yaml:"maxLen"`
	Lower  bool `json:"lower,omitempty" yaml:"lower"`
	// Plain drops everything but letters and digits from the resource's name.
	Plain bool `json:"plain,omitempty" yaml:"plain"`
	// Letters makes the random part of letters alone.
	Letters bool `json:"letters,omitempty" yaml:"letters"`
	// Prefix starts the name, unless the resource's own name already does, as "alias/" does.
	Prefix string `json:"prefix,omitempty" yaml:"prefix"`
	// Suffix ends the name when the boolean input SuffixIf is true, as ".fifo" does.
	Suffix   string `json:"suffix,omitempty" yaml:"suffix"`
	SuffixIf string `json:"suffixIf,omitempty" yaml:"suffixIf"`
}

// Wanted reports whether inputs leave the naming to Cairn.
func (a *AutoName) Wanted(inputs resource.Value) bool {
	if a == nil || !inputs.Field(a.Field).IsNull() {
		return false
	}
	for _, other := range a.Unless {
		if !inputs.Field(other).IsNull() {
			return false
		}
	}
	return true
}

// Generate returns the name for a resource. The same seed and URN give the same name.
func (a *AutoName) Generate(urn resource.URN, inputs resource.Value, seed [32]byte) (string, error) {
	name := urn.Name()
	if a.Verbatim {
		return name, nil
	}
	if a.Lower {
		name = strings.ToLower(name)
	}
	if a.Plain {
		dropped := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		name = strings.Join(strings.FieldsFunc(name, dropped), "")
	}
	separator := "-"
	if a.Separator != nil {
		separator = *a.Separator
	}
	alphabet := "0123456789abcdef"
	if a.Letters {
		alphabet = "abcdefghijklmnopqrstuvwxyz"
	}
	name = a.Prefix + strings.TrimPrefix(name, a.Prefix) + separator
	chance := sha256.Sum256(append(seed[:], urn...))
	for _, b := range chance[:cmp.Or(a.Random, 7)] {
		name += string(alphabet[int(b)%len(alphabet)])
	}
	if a.Suffix != "" && inputs.Field(a.SuffixIf).Text() == "true" {
		name += a.Suffix
	}
	if a.MaxLen > 0 && len(name) > a.MaxLen {
		return "", fmt.Errorf("the automatic name %q is longer than the %d characters that %s allows: "+
			"shorten the resource's name, or set %s",
			name, a.MaxLen, urn.Type().Short(), a.Field)
	}
	return name, nil
}
