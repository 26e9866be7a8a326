package auto_test

import (
	"context"
	"strings"
	"testing"

	"github.com/cairn/cairn/engine/auto"
)

func TestAnotherStacksPassphraseIsAskedForOnlyWhenItsSecretIsUsed(t *testing.T) {
	home := t.TempDir()
	// deploy runs a program in a new project, and returns its outputs and the stacks whose passphrase was asked for.
	deploy := func(name, source string) (outputs, asked string) {
		t.Helper()
		w, err := auto.Open(t.Context(), auto.Options{
			Dir: t.TempDir(), Env: []string{"CAIRN_HOME=" + home},
			Passphrase: func(_ context.Context, stack string, _ bool) (string, error) {
				asked += stack + " "
				return "the passphrase of " + stack, nil
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		p, err := w.InlineProject(name)
		if err != nil {
			t.Fatal(err)
		}
		s, err := p.CreateStack(t.Context(), "dev", auto.CreateOptions{SecretsProvider: "passphrase"})
		if err != nil {
			t.Fatal(err)
		}
		result, err := s.WithSource(`import * as pulumi from "@pulumi/pulumi";`+source).Up(t.Context(), auto.UpOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if secret := strings.Contains(source, "password"); result.Outputs.HasSecret() != secret {
			t.Errorf("the outputs of %s are %s", name, result.Outputs)
		}
		return result.Outputs.Field("got").Reveal().Text(), asked
	}
	deploy("net", `export const url = "a.test", password = pulumi.secret("planted-secret");`)
	const read = `export const got = new pulumi.StackReference("net/dev")`
	if got, asked := deploy("plain", read+`.getOutput("url")`); got != "a.test" || asked != "plain/dev " {
		t.Errorf("got %q, and asked for %q", got, asked)
	}
	if got, asked := deploy("secret", read+`.getOutput("password")`); got != "planted-secret" || asked != "secret/dev net/dev " {
		t.Errorf("got %q, and asked for %q", got, asked)
	}
}
