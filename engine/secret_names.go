package engine

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/state/resource"
)

const renameAdvice = "build it from something else, or keep that value in plain config"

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
		inApply := goal.InApply && part.option == ""
		isSecret := s.holdsSecret(part.text, inApply) || slices.Contains(goal.SecretOptions, part.option)
		// A provider may call anything sensitive, even a region's name, so a match with any secret is only a hint.
		suspect := inApply && s.known.FoundBeyondChance(part.text)
		switch {
		case isSecret && !isRecorded(part, old):
			// The run stops here, and hideName must find every part of the config in its errors.
			s.readInPlainCode(resource.Map(s.config))
			return "", fmt.Errorf("its %s holds the text of a secret, and would be stored and shown in clear; %s",
				part.what, renameAdvice)
		case isSecret || suspect:
			warning = fmt.Sprintf("%s: a resource's %s holds the text of a secret, and is stored and shown in clear",
				goal.Source, part.what)
		}
	}
	return warning, nil
}

// holdsSecret reports whether text was made from a secret of the stack's config or variables. A secret that is an
// ordinary word counts only if the code that made text can have read it.
func (s *secrecy) holdsSecret(text string, inApply bool) bool {
	if s.untracked.FoundIn(text) || s.configured.FoundBeyondChance(text) {
		return true
	}
	if !inApply || !s.known.FoundIn(text) {
		return false
	}
	// A callback gets secret config in clear, and from requireSecretObject its fields too.
	var inCallback resource.SecretTexts
	config := resource.Map(s.config)
	s.addUnlessPublic(&inCallback, append(resource.WholeSecrets(config), resource.SecretParts(config)...))
	return inCallback.FoundIn(text)
}

// checkOutputNames is checkClearTexts for the names of a stack's or a component's outputs. recorded holds those that
// it had. Outputs that are secret as a whole came out of a callback.
func (s *secrecy) checkOutputNames(outputs, recorded resource.Value) (warning string, err error) {
	for name := range outputs.Fields() {
		if !s.holdsSecret(name, outputs.IsSecret()) {
			continue
		}
		problem := fmt.Sprintf("the name of the output %q holds the text of a secret", s.known.Scrub(name))
		if _, isRecorded := recorded.Lookup(name); !isRecorded {
			return "", fmt.Errorf("%s, and would be stored and shown in clear; %s", problem, renameAdvice)
		}
		warning = problem + ", and is stored and shown in clear"
	}
	return warning, nil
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
	if !ok || !s.holdsSecret(string(step.URN), false) {
		return err
	}
	hidden := *step
	name, kind := s.known.Scrub(step.URN.Name()), s.known.Scrub(string(step.URN.Type()))
	if name == step.URN.Name() && kind == string(step.URN.Type()) {
		return err
	}
	hidden.URN = resource.NewURN(step.URN.Stack(), step.URN.Project(), "", resource.Type(kind), name)
	return &hidden
}
