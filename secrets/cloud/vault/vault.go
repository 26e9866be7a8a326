// Package vault configures a HashiCorp Vault client for Cairn, and wraps data keys with its transit engine.
package vault

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/vault/api"

	"github.com/cairn/cairn/secrets/cloud"
)

// Client returns a client for the Vault that the environment names, with Vault's variables or Pulumi's. Without a
// token there, it uses the one that `vault login` left.
func Client(getenv func(string) string) (*api.Client, error) {
	config := api.DefaultConfig()
	config.Address = cmp.Or(getenv("VAULT_SERVER_URL"), getenv("VAULT_ADDR"))
	if config.Address == "" {
		return nil, errors.New("set VAULT_ADDR to Vault's address")
	}
	if file := getenv("VAULT_CACERT"); file != "" {
		if err := config.ConfigureTLS(&api.TLSConfig{CACert: file}); err != nil {
			return nil, fmt.Errorf("VAULT_CACERT: %w", err)
		}
	}
	client, err := api.NewClient(config)
	if err != nil {
		return nil, err
	}
	token := cmp.Or(getenv("VAULT_SERVER_TOKEN"), getenv("VAULT_TOKEN"))
	if home := cmp.Or(getenv("HOME"), getenv("USERPROFILE")); token == "" && home != "" {
		saved, _ := os.ReadFile(filepath.Join(home, ".vault-token")) // behind a Vault agent there may be no token at all
		token = string(saved)
	}
	client.SetToken(strings.TrimSpace(token))
	if namespace := getenv("VAULT_NAMESPACE"); namespace != "" {
		client.SetNamespace(namespace)
	}
	return client, nil
}

// Brief puts Vault's refusal on one line.
func Brief(err error) error {
	if refusal, ok := errors.AsType[*api.ResponseError](err); ok {
		words := strings.Fields(strings.Join(refusal.Errors, "; "))
		return fmt.Errorf("the Vault answered %d: %s", refusal.StatusCode, strings.Join(words, " "))
	}
	return err
}

// Transit is the key service for hashivault://KEY. The option "engine" names a mount other than "transit".
type Transit struct{ Getenv func(string) string }

func (t Transit) call(ctx context.Context, address *url.URL, verb, send, text, receive string) (string, error) {
	options := cloud.NewOptions(address.Query())
	engine := cmp.Or(options.Text("engine"), "transit")
	client, err := Client(t.Getenv)
	if err := cmp.Or(options.Err(), err); err != nil {
		return "", err
	}
	endpoint := path.Join(engine, verb, address.Host, address.Path)
	reply, err := client.Logical().WriteWithContext(ctx, endpoint, map[string]any{send: text})
	if err != nil {
		return "", Brief(err)
	}
	if reply != nil {
		if result, ok := reply.Data[receive].(string); ok {
			return result, nil
		}
	}
	return "", fmt.Errorf("the Vault sent no %s; is %s/ a transit engine?", receive, engine)
}

// Wrap encrypts a data key.
func (t Transit) Wrap(ctx context.Context, address *url.URL, plain []byte) ([]byte, error) {
	wrapped, err := t.call(ctx, address, "encrypt", "plaintext", base64.StdEncoding.EncodeToString(plain), "ciphertext")
	return []byte(wrapped), err
}

// Unwrap decrypts a data key.
func (t Transit) Unwrap(ctx context.Context, address *url.URL, wrapped []byte) ([]byte, error) {
	plain, err := t.call(ctx, address, "decrypt", "ciphertext", string(wrapped), "plaintext")
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(plain)
}
