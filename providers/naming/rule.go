package naming

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// Rule says how to make a name. The zero Rule leaves that to the type.
type Rule struct {
	// OfType says that the setting names this very type.
	OfType bool

	disabled bool
	pattern  *pattern
	// enforce uses the pattern's text as it is, without fitting it to the type.
	enforce bool
}

// Name returns the name for a new object, and whether another seed would give another.
func (r Rule) Name(
	auto *names.AutoName, urn resource.URN, inputs resource.Value, seed [32]byte,
) (name resource.Value, random bool, err error) {
	// The key of a bucket's object defaults to the resource's name. That is a path which others rely on, such as
	// index.html, so a rule for a whole stack or package leaves it alone.
	exempt := auto.Verbatim && !r.OfType
	if exempt || r.pattern == nil && !r.disabled {
		text, err := auto.Generate(urn, inputs, seed)
		return resource.String(text), !auto.Verbatim, err
	}
	if r.disabled {
		return name, false, fmt.Errorf("automatic names are disabled by %s, so set %s", Key, auto.Field)
	}
	text := r.pattern.expand(urn, seed)
	if !r.enforce {
		text = fit(text, auto, inputs)
	}
	name = resource.String(text).SecretIf(r.pattern.secret)
	if !r.enforce && auto.MaxLen > 0 && len(text) > auto.MaxLen {
		return name, false, fmt.Errorf("%s gives the name %s, which is longer than the %d characters that %s allows: "+
			"shorten the pattern or the resource's name, or set %s",
			Key, name, auto.MaxLen, urn.Type().Short(), auto.Field)
	}
	return name, r.pattern.random(), nil
}

// fit gives a name the form that its type needs, such as lower case for a bucket or ".fifo" for a queue.
func fit(name string, auto *names.AutoName, inputs resource.Value) string {
	if auto.Lower {
		name = strings.ToLower(name)
	}
	if auto.Plain {
		name = strings.Map(keepPlain, name)
	}
	name = auto.Prefix + strings.TrimPrefix(name, auto.Prefix)
	if auto.Suffix != "" && inputs.Field(auto.SuffixIf).Text() == "true" {
		name = strings.TrimSuffix(name, auto.Suffix) + auto.Suffix
	}
	return name
}

func keepPlain(r rune) rune {
	if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
		return -1
	}
	return r
}
