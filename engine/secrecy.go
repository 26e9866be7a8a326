package engine

import (
	"cmp"
	"slices"
	"strings"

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
		credential := resource.String(text).AsSecret()
		if len(text) >= minMarkedCredential {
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
	return s.markDeclared(id, goal.InApply)
}

func (s *secrecy) learn(object resource.Object) {
	s.known.Add(object.ID)
	s.known.Add(object.Inputs)
	s.known.Add(object.Outputs)
}

// markDeclared marks what a program hands over. Inside an apply callback it may have had any secret in clear.
func (s *secrecy) markDeclared(v resource.Value, inApply bool) resource.Value {
	if inApply {
		v = s.known.Mark(v)
	}
	v = s.untracked.Mark(s.configured.Mark(v))
	s.known.Add(v)
	return v
}
