package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/state/resource"
)

// secrecy keeps secret marks on data that has passed through code which drops them: a provider, or plain JavaScript.
//
// Not every known secret is looked for in every value. Schemas call things like a parameter's value sensitive, and
// one that holds a region's name would mask every ARN in the stack.
type secrecy struct {
	// known holds every secret that the run has met. It is scrubbed from all text.
	known *resource.SecretTexts
	// configured holds what plain getters and child processes hand out unmarked: secret config, variables and
	// credentials. It is marked everywhere.
	configured resource.SecretTexts
	// untracked holds the secrets that plain code has read, with their parts. It is marked only in what the program
	// hands over: a cloud's credentials name its account, which a provider repeats in every id.
	untracked resource.SecretTexts
	config    map[string]resource.Value
	// public holds what the stack shows in clear anyway: its names, its config's keys and its plain values.
	public []string
}

const (
	// minMarkedCredential keeps a trial passphrase, such as "test" or "password", from sealing every value with that
	// word in it. Children are not given it, and it is still scrubbed from text.
	minMarkedCredential = 12
	// maxErrorText bounds an error, which is kept in the stack's head and history.
	maxErrorText = 128 << 10
)

func newSecrecy(stack Stack) *secrecy {
	s := &secrecy{known: cmp.Or(stack.Secrets, &resource.SecretTexts{}), config: stack.Config}
	s.public = []string{stack.Organization, stack.Project, stack.Name}
	for key, value := range stack.Config {
		s.markEverywhere(value)
		s.public = append(s.public, key)
		if !value.HasSecret() {
			s.public = append(s.public, value.Text())
		}
	}
	s.markEverywhere(stack.Variables)
	s.addUnlessPublic(&s.untracked, resource.WholeSecrets(stack.Variables))
	for _, text := range stack.Credentials {
		if credential := resource.String(text).AsSecret(); len(text) >= minMarkedCredential {
			s.markEverywhere(credential)
		} else {
			s.known.AddForScrub(credential)
		}
	}
	for _, record := range stack.Snapshot.Records {
		s.learn(record.Object)
	}
	for _, op := range stack.Snapshot.Open {
		s.learn(op.Record.Object)
	}
	return s
}

func (s *secrecy) markEverywhere(v resource.Value) {
	s.known.Add(v)
	s.configured.Add(v)
}

func (m *monitor) MarkUntracked(v resource.Value) { m.secrecy.readInPlainCode(v) }

// readInPlainCode is the only way in which a secret's parts come to mark values.
func (s *secrecy) readInPlainCode(v resource.Value) {
	s.markEverywhere(v)
	parts := resource.SecretParts(v)
	s.addUnlessPublic(&s.untracked, append(resource.WholeSecrets(v), parts...))
	for _, part := range parts {
		if part.Credential && !s.isPublic(part.Text) {
			s.configured.AddPart(part)
		}
	}
}

func (s *secrecy) addUnlessPublic(texts *resource.SecretTexts, parts []resource.SecretPart) {
	for _, part := range parts {
		if !s.isPublic(part.Text) {
			texts.AddPart(part)
		}
	}
}

// isPublic finds, for example, the region that a secret document shares with aws:region.
func (s *secrecy) isPublic(text string) bool {
	return slices.ContainsFunc(s.public, func(public string) bool { return strings.Contains(public, text) })
}

// importID returns a goal's import option, marked if it was given a secret or holds one.
func (s *secrecy) importID(goal *Goal) resource.Value {
	id := resource.String(goal.ImportID).SecretIf(slices.Contains(goal.SecretOptions, "import"))
	return s.declared(id, goal.InApply)
}

func (s *secrecy) learn(object resource.Object) {
	s.known.Add(object.ID)
	s.known.Add(object.Inputs)
	s.known.Add(object.Outputs)
}

// declared marks what a program hands over. Inside an apply callback it may have had any secret in clear.
func (s *secrecy) declared(v resource.Value, inApply bool) resource.Value {
	if inApply {
		v = s.known.Mark(v)
	}
	v = s.untracked.Mark(s.configured.Mark(v))
	s.known.Add(v)
	return v
}

// echoes marks the secrets of one resource wherever its provider repeats them.
type echoes struct {
	*secrecy
	own    resource.SecretTexts
	inputs resource.Value
	// always names the additionalSecretOutputs.
	always []string
}

// echoes covers the secrets in a resource's inputs and its provider's config. A secret that has left the inputs
// since prior is covered too, since the object may still hold it; one that is only no longer marked is not.
func (s *secrecy) echoes(inputs resource.Value, always []string, provider, prior *resource.Record) *echoes {
	e := &echoes{secrecy: s, inputs: inputs, always: always}
	e.own.Add(inputs)
	if provider != nil {
		e.own.Add(provider.Inputs)
	}
	if prior != nil {
		e.own.Add(prior.ID)
	}
	if prior != nil && prior.Inputs.HasSecret() {
		for key, old := range prior.Inputs.Fields() {
			if !old.Equal(inputs.Field(key)) {
				e.own.Add(old)
			}
		}
	}
	return e
}

func (e *echoes) value(v resource.Value) resource.Value { return e.configured.Mark(e.own.Mark(v)) }

// properties marks a map of inputs or outputs. A property is as secret as the input of its name.
func (e *echoes) properties(v resource.Value) resource.Value { return e.value(v.SecretLike(e.inputs)) }

func (e *echoes) outputs(v resource.Value) resource.Value {
	v = e.properties(v)
	for _, name := range e.always {
		if field := v.Field(name); !field.IsNull() {
			v = v.With(name, field.AsSecret())
		}
	}
	e.known.Add(v)
	return v
}

func (e *echoes) object(o resource.Object) resource.Object {
	o.Inputs, o.Outputs = e.properties(o.Inputs), e.outputs(o.Outputs)
	o.ID = e.value(o.ID).SecretIf(o.Outputs.Field("id").IsSecret() || slices.Contains(e.always, "id"))
	o.Native = o.Native.SecretIf(o.HasSecret() && !o.Native.IsNull())
	return o
}

// reread marks a fresh reading of a recorded object: what was secret stays so, whatever it now holds.
func (e *echoes) reread(live resource.Object, record *resource.Record) resource.Object {
	e.own.Add(record.Outputs)
	e.own.Add(record.ID)
	live.Inputs = record.Inputs
	live.Outputs = live.Outputs.SecretLike(record.Outputs)
	live.ID = live.ID.SecretIf(record.ID.IsSecret())
	return e.object(live)
}

// scrub returns err with no known secret in its text, and cut to a length that can be stored and read.
func (s *secrecy) scrub(err error) error {
	text := shortenError(s.known.Scrub(err.Error()))
	if text == err.Error() {
		return err
	}
	var fault *event.ProgramError
	if !errors.As(err, &fault) {
		return &scrubbedError{text: text, cause: err}
	}
	clean := &event.ProgramError{
		Message: shortenError(s.known.Scrub(fault.Message)),
		Source:  fault.Source,
		Cause:   &scrubbedError{text: text, cause: err},
	}
	for _, line := range fault.Excerpt {
		clean.Excerpt = append(clean.Excerpt, event.SourceLine{Number: line.Number, Text: s.known.Scrub(line.Text)})
	}
	for _, frame := range fault.Stack {
		clean.Stack = append(clean.Stack, s.known.Scrub(frame))
	}
	return clean
}

func shortenError(text string) string {
	if len(text) <= maxErrorText {
		return text
	}
	const kept = 4 << 10
	short := fmt.Sprintf("%s… (%d bytes left out) …%s", text[:kept], len(text)-2*kept, text[len(text)-kept:])
	return strings.ToValidUTF8(short, "")
}

// scrubbedError answers errors.Is for its cause, but does not unwrap to it: the cause's text holds the secret.
type scrubbedError struct {
	text  string
	cause error
}

func (e *scrubbedError) Error() string        { return e.text }
func (e *scrubbedError) Is(target error) bool { return errors.Is(e.cause, target) }
