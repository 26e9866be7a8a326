// Package gcp finds Google Cloud credentials for Cairn, and wraps data keys with Cloud KMS.
package gcp

import (
	"context"
	"encoding/base64"
	"net/url"
	"path"

	"golang.org/x/oauth2"
	"google.golang.org/api/cloudkms/v1"
	"google.golang.org/api/option"

	"github.com/cairn/cairn/secrets/cloud"
)

// ClientOptions honours the two variables that Pulumi and Terraform do. Without them a client uses Application
// Default Credentials.
func ClientOptions(getenv func(string) string) []option.ClientOption {
	options := []option.ClientOption{option.WithTelemetryDisabled()}
	if key := getenv("GOOGLE_CREDENTIALS"); key != "" {
		//nolint:staticcheck // deprecated for credentials from other people; these are the operator's own, of any type
		return append(options, option.WithCredentialsJSON([]byte(key)))
	}
	if token := getenv("GOOGLE_OAUTH_ACCESS_TOKEN"); token != "" {
		return append(options, option.WithTokenSource(oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})))
	}
	return options
}

// KMS is the key service for gcpkms://projects/P/locations/L/keyRings/R/cryptoKeys/K.
type KMS struct{ Getenv func(string) string }

func (k KMS) open(
	ctx context.Context, address *url.URL,
) (*cloudkms.ProjectsLocationsKeyRingsCryptoKeysService, string, error) {
	if err := cloud.NewOptions(address.Query()).Err(); err != nil {
		return nil, "", err
	}
	options := ClientOptions(k.Getenv)
	if endpoint := k.Getenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDKMS"); endpoint != "" {
		options = append(options, option.WithEndpoint(endpoint))
	}
	service, err := cloudkms.NewService(ctx, options...)
	if err != nil {
		return nil, "", err
	}
	return service.Projects.Locations.KeyRings.CryptoKeys, path.Join(address.Host, address.Path), nil
}

// Wrap encrypts a data key.
func (k KMS) Wrap(ctx context.Context, address *url.URL, plain []byte) ([]byte, error) {
	keys, name, err := k.open(ctx, address)
	if err != nil {
		return nil, err
	}
	request := &cloudkms.EncryptRequest{Plaintext: base64.StdEncoding.EncodeToString(plain)}
	out, err := keys.Encrypt(name, request).Context(ctx).Do()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(out.Ciphertext)
}

// Unwrap decrypts a data key.
func (k KMS) Unwrap(ctx context.Context, address *url.URL, wrapped []byte) ([]byte, error) {
	keys, name, err := k.open(ctx, address)
	if err != nil {
		return nil, err
	}
	request := &cloudkms.DecryptRequest{Ciphertext: base64.StdEncoding.EncodeToString(wrapped)}
	out, err := keys.Decrypt(name, request).Context(ctx).Do()
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(out.Plaintext)
}
