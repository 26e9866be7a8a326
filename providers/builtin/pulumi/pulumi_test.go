package pulumi_test

import (
	"context"
	"errors"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/builtin/pulumi"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

const (
	referenceURN resource.URN = "urn:pulumi:dev::app::pulumi:pulumi:StackReference::net"
	stashURN     resource.URN = "urn:pulumi:dev::app::pulumi:index:Stash::kept"
)

var errNoKey = errors.New("no key")

// plainKey seals a value as its own text.
type plainKey struct{}

func (plainKey) Seal(plain []byte) (string, error)  { return string(plain), nil }
func (plainKey) Open(sealed string) ([]byte, error) { return []byte(sealed), nil }

type keyAccess int

const (
	withoutPrompt keyAccess = iota
	afterPrompt
	never
)

// otherStack is the stack that a reference reads.
type otherStack struct {
	outputs resource.Value
	key     keyAccess
	prompts int
}

func (o *otherStack) read(context.Context, string) (pulumi.Stack, error) {
	stored, err := state.EncodeValue(o.outputs, plainKey{})
	if err != nil {
		return pulumi.Stack{}, err
	}
	sealed, err := state.DecodeValue(stored)
	open := func(_ context.Context, mayPrompt bool) (resource.Value, error) {
		if o.key == never || o.key == afterPrompt && !mayPrompt {
			return resource.Value{}, errNoKey
		}
		if o.key == afterPrompt {
			o.prompts++
		}
		return state.OpenValue(sealed, plainKey{})
	}
	return pulumi.Stack{Outputs: sealed, Open: open}, err
}

func open(t *testing.T, options pulumi.Options) providers.Provider {
	t.Helper()
	provider, err := pulumi.Host(nil, options).Open(t.Context(), providers.Setup{Package: pulumi.Package})
	if err != nil {
		t.Fatal(err)
	}
	return provider
}

func netOutputs(password string) resource.Value {
	database := resource.Map(nil).With("password", resource.String(password).AsSecret())
	return resource.Map(nil).With("url", resource.String("a.test")).With("db", database)
}

func TestWhatAReferenceOpens(t *testing.T) {
	const (
		all   = `{"db":{"password":"hunter2"},"url":"a.test"}`
		plain = `{"url":"a.test"}`
	)
	some, whole := netOutputs("hunter2"), netOutputs("hunter2").AsSecret()
	tests := map[string]struct {
		other   otherStack
		openAll bool
		// outputs is empty if the read must fail.
		outputs, secretNames, unopened string
		prompts                        int
	}{
		"a key that takes no prompt": {otherStack{outputs: some}, false, all, `["db"]`, "null", 0},
		"a key that takes a prompt":  {otherStack{outputs: some, key: afterPrompt}, false, plain, `["db"]`, `["db"]`, 0},
		"no key":                     {otherStack{outputs: some, key: never}, false, plain, `["db"]`, `["db"]`, 0},
		"all at once":                {otherStack{outputs: some, key: afterPrompt}, true, all, `["db"]`, "null", 1},
		"all at once, with no key":   {other: otherStack{outputs: some, key: never}, openAll: true},
		"one secret map":             {otherStack{outputs: whole, key: afterPrompt}, false, all, `["db","url"]`, "null", 1},
		"one secret map, and no key": {other: otherStack{outputs: whole, key: never}},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			provider := open(t, pulumi.Options{ReadStack: test.other.read, OpenAll: test.openAll})
			object, err := provider.Import(t.Context(), providers.ImportRequest{URN: referenceURN, ID: "net/dev"})
			if test.outputs == "" {
				if !errors.Is(err, errNoKey) {
					t.Fatalf("got %v, %v", object, err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			wanted := map[string]string{
				"outputs": test.outputs, "secretOutputNames": test.secretNames, pulumi.UnopenedOutputs: test.unopened,
			}
			for field, want := range wanted {
				if got := object.Outputs.Field(field).Reveal().String(); got != want {
					t.Errorf("%s is %s, want %s", field, got, want)
				}
			}
			if object.Outputs.HasSealed() {
				t.Error("the record would hold a value sealed with another stack's key")
			}
			password := object.Outputs.Field("outputs").Field("db").Field("password")
			if !password.IsNull() && !password.IsSecret() {
				t.Error("the password has lost its mark")
			}
			if test.other.prompts != test.prompts {
				t.Errorf("prompted %d times, want %d", test.other.prompts, test.prompts)
			}
		})
	}
}

func TestASecretOpenedLateIsFromTheSameDeployAsThePlainOutputs(t *testing.T) {
	other := &otherStack{outputs: netOutputs("first"), key: afterPrompt}
	provider := open(t, pulumi.Options{ReadStack: other.read})
	_, err := provider.Import(t.Context(), providers.ImportRequest{URN: referenceURN, ID: "net/dev"})
	if err != nil {
		t.Fatal(err)
	}
	other.outputs = other.outputs.Without("db")

	args := resource.Map(nil).With("stack", resource.String("net/dev"))
	answer, err := provider.Invoke(t.Context(), pulumi.OpenStackOutputs, args)
	password := answer.Field("outputs").Field("db").Field("password")
	if err != nil || !password.IsSecret() || password.Text() != "first" {
		t.Errorf("got %s, %v", answer.Reveal(), err)
	}

	other.key = never
	answer, err = provider.Invoke(t.Context(), pulumi.OpenStackOutputs, args)
	if err != nil || answer.String() != `{"failure":"no key"}` {
		t.Errorf("with no key, got %s, %v", answer, err)
	}
}

func TestAStashChangesItsInputAndKeepsItsOutput(t *testing.T) {
	provider := open(t, pulumi.Options{})
	var object *resource.Object
	for _, step := range []struct {
		input   int64
		changed bool
	}{{1, true}, {1, false}, {2, true}} {
		inputs := resource.Map(nil).With("input", resource.Int(step.input))
		proposal, err := provider.Plan(t.Context(), providers.PlanRequest{URN: stashURN, Inputs: inputs, Prior: object})
		if err != nil || proposal.Changed != step.changed {
			t.Fatalf("%v: got %+v, %v", step, proposal, err)
		}
		object, err = provider.Apply(t.Context(), providers.ApplyRequest{URN: stashURN, Proposal: proposal})
		if err != nil || !object.Outputs.Equal(inputs.With("output", resource.Int(1))) {
			t.Fatalf("%v: got %+v, %v", step, object, err)
		}
	}
}
