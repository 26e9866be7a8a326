// Package azure finds Azure credentials for Cairn, and wraps data keys with Key Vault.
package azure

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azkeys"

	"github.com/cairn/cairn/secrets/cloud"
)

// Credential returns the SDK's default chain, or the az command's login alone where Pulumi's variable asks for it.
func Credential(getenv func(string) string) (azcore.TokenCredential, error) {
	if getenv("AZURE_KEYVAULT_AUTH_VIA_CLI") == "true" {
		return azidentity.NewAzureCLICredential(nil)
	}
	return azidentity.NewDefaultAzureCredential(nil)
}

// KeyVault is the key service for azurekeyvault://NAME.vault.azure.net/keys/KEY[/VERSION].
type KeyVault struct {
	Getenv func(string) string

	credential azcore.TokenCredential
	options    *azkeys.ClientOptions
}

// versionMark starts a wrapped key that says which version of the vault's key made it. Key Vault's ciphertext does
// not, and without this a stack would stop opening when the vault rotates that key.
const versionMark = "version:"

type vaultKey struct {
	client        *azkeys.Client
	name, version string
	algorithm     azkeys.EncryptionAlgorithm
}

func (k KeyVault) open(address *url.URL) (key vaultKey, err error) {
	rest, ok := strings.CutPrefix(address.Path, "/keys/")
	key.name, key.version, _ = strings.Cut(rest, "/")
	if !ok || key.name == "" {
		return key, errors.New("expected azurekeyvault://NAME.vault.azure.net/keys/KEY")
	}
	options := cloud.NewOptions(address.Query())
	key.algorithm = cmp.Or(azkeys.EncryptionAlgorithm(options.Text("algorithm")), azkeys.EncryptionAlgorithmRSAOAEP256)
	if err = options.Err(); err == nil && k.credential == nil {
		k.credential, err = Credential(k.Getenv)
	}
	if err == nil {
		key.client, err = azkeys.NewClient("https://"+address.Host, k.credential, k.options)
	}
	return key, err
}

// Wrap encrypts a data key.
func (k KeyVault) Wrap(ctx context.Context, address *url.URL, plain []byte) ([]byte, error) {
	key, err := k.open(address)
	if err != nil {
		return nil, err
	}
	request := azkeys.KeyOperationParameters{Algorithm: &key.algorithm, Value: plain}
	out, err := key.client.Encrypt(ctx, key.name, key.version, request, nil)
	if err != nil {
		return nil, err
	}
	if out.KID != nil {
		key.version = out.KID.Version()
	}
	return append([]byte(versionMark+key.version+":"), out.Result...), nil
}

// Unwrap decrypts a data key.
func (k KeyVault) Unwrap(ctx context.Context, address *url.URL, wrapped []byte) ([]byte, error) {
	key, err := k.open(address)
	if err != nil {
		return nil, err
	}
	if rest, marked := bytes.CutPrefix(wrapped, []byte(versionMark)); marked {
		version, ciphertext, _ := bytes.Cut(rest, []byte(":"))
		key.version, wrapped = string(version), ciphertext
	} else if ciphertext, err := base64.RawURLEncoding.DecodeString(string(wrapped)); err == nil {
		// Pulumi stores the ciphertext as the vault's API spells it. Only its release 3.104.0 stored the bytes.
		wrapped = ciphertext
	}
	request := azkeys.KeyOperationParameters{Algorithm: &key.algorithm, Value: wrapped}
	out, err := key.client.Decrypt(ctx, key.name, key.version, request, nil)
	return out.Result, err
}
