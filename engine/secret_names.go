package engine

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// clearText is a part of a declaration that is stored and shown in clear, so that it cannot hold a secret.
type clearText struct {
	// what names it in a message, and option is the option that sets it, if one does.
	what, option string
	text         string
}

// clearTexts lists those parts of a goal. The name of one of its inputs comes from the provider's schema, and so is
// no secret even if some secret has the same text.
func clearTexts(goal *Goal) []clearText {
	texts := []clearText{{what: "name", text: goal.Name}}
	if !goal.Custom {
		texts = append(texts, clearText{what: "type", text: string(goal.Type)})
	}
	add := func(option, text string) {
		if _, isInput := goal.Inputs.Lookup(text); !isInput && text != "" {
			texts = append(texts, clearText{what: option + " option", option: option, text: text})
		}
	}
	for _, path := range goal.IgnoreChanges {
		add("ignoreChanges", path.String())
	}
	for _, path := range goal.ReplaceOnChanges {
		add("replaceOnChanges", path.String())
	}
	for _, name := range goal.SecretOutputs {
		add("additionalSecretOutputs", name)
	}
	add("version", goal.Version)
	return texts
}

// checkClearTexts refuses a goal that would put a secret where it cannot be sealed. Where the resource's record, old,
// holds that text already, refusing would hide nothing and would block the stack, so it only returns a warning.
func (s *secrecy) checkClearTexts(goal *Goal, old *resource.Record) (warning string, err error) {
	for _, part := range clearTexts(goal) {
		// A provider may call anything sensitive, even a region's name, so a match with any secret is only a hint.
		suspect := goal.InApply && part.option == "" && s.known.FoundIn(part.text)
		isSecret := s.configured.FoundIn(part.text) || slices.Contains(goal.SecretOptions, part.option) ||
			suspect && s.holdsConfigPart(part.text)
		switch {
		case isSecret && !isRecorded(part, old):
			// The run stops here, and hideName must find every part of the config in its errors.
			s.configured.AddWithParts(resource.Map(s.config))
			return "", fmt.Errorf("its %s holds the text of a secret, and would be stored and shown in clear; "+
				"build it from something else, or keep that value in plain config", part.what)
		case isSecret || suspect:
			warning = fmt.Sprintf("%s: a resource's %s holds the text of a secret, and is stored and shown in clear",
				goal.Source, part.what)
		}
	}
	return warning, nil
}

// holdsConfigPart finds a field of secret config, as requireSecretObject hands it to a callback.
func (s *secrecy) holdsConfigPart(text string) bool {
	var parts resource.SecretTexts
	parts.AddWithParts(resource.Map(s.config))
	return parts.FoundIn(text)
}

func isRecorded(part clearText, old *resource.Record) bool {
	if old == nil {
		return false
	}
	switch part.option {
	case "":
		return part.text == old.URN.Name() || part.text == string(old.URN.Type())
	case "ignoreChanges":
		same := func(path resource.Path) bool { return path.String() == part.text }
		return slices.ContainsFunc(old.IgnoreChanges, same)
	case "additionalSecretOutputs":
		return slices.Contains(old.SecretOutputs, part.text)
	default:
		return true // a record does not say which versions and replaceOnChanges its program had
	}
}

// hideName masks a secret in the name of the resource that an error is about.
func (s *secrecy) hideName(err error) error {
	step, ok := err.(*StepError) //nolint:errorlint // the text of one that is wrapped is settled already
	if !ok || !s.configured.FoundIn(string(step.URN)) {
		return err
	}
	hidden := *step
	name, kind := s.configured.Scrub(step.URN.Name()), s.configured.Scrub(string(step.URN.Type()))
	if name == step.URN.Name() && kind == string(step.URN.Type()) {
		return err
	}
	hidden.URN = resource.NewURN(step.URN.Stack(), step.URN.Project(), "", resource.Type(kind), name)
	return &hidden
}
