// Package aws configures the AWS SDK for Cairn, and wraps data keys with AWS KMS.
package aws

import (
	"cmp"
	"context"
	"net/url"
	"path"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/cairn/cairn/secrets/cloud"
)

// Config returns the SDK's usual configuration, changed by the options of a URL, which may be nil.
func Config(ctx context.Context, getenv func(string) string, query url.Values) (aws.Config, error) {
	return ConfigFrom(ctx, getenv, cloud.NewOptions(query))
}

// ConfigFrom is Config for a caller that has read options of its own.
//
// The SDK reads the process's environment. Keys, profile, region and endpoint are taken from getenv first, so that
// one process can serve several accounts.
func ConfigFrom(ctx context.Context, getenv func(string) string, options *cloud.Options) (aws.Config, error) {
	profile, role := options.Text("profile"), options.Text("role")
	load := []func(*config.LoadOptions) error{
		config.WithRegion(cmp.Or(options.Text("region"), getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"))),
	}
	switch id := getenv("AWS_ACCESS_KEY_ID"); {
	case options.Flag("anonymous"):
		load = append(load, config.WithCredentialsProvider(aws.AnonymousCredentials{}))
	case profile == "" && id != "":
		keys := credentials.NewStaticCredentialsProvider(id, getenv("AWS_SECRET_ACCESS_KEY"), getenv("AWS_SESSION_TOKEN"))
		load = append(load, config.WithCredentialsProvider(keys))
	default:
		load = append(load, config.WithSharedConfigProfile(cmp.Or(profile, getenv("AWS_PROFILE"))))
	}
	if options.Flag("fips") {
		load = append(load, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	if options.Flag("dualstack") {
		load = append(load, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	endpoint := endpointOf(options)
	if at := cmp.Or(endpoint, getenv("AWS_ENDPOINT_URL")); at != "" {
		load = append(load, config.WithBaseEndpoint(at), config.WithDefaultRegion("us-east-1"))
	}
	options.Text("awssdk") // Pulumi's choice between two SDKs
	if err := options.Err(); err != nil {
		return aws.Config{}, err
	}
	loaded, err := config.LoadDefaultConfig(ctx, load...)
	if err == nil && role != "" {
		loaded.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(loaded), role))
	}
	return loaded, err
}

// Endpoint returns the endpoint that a URL's options name, or nil. A client must be given it, since the SDK would
// let one in the environment win.
func Endpoint(options *cloud.Options) *string {
	if endpoint := endpointOf(options); endpoint != "" {
		return &endpoint
	}
	return nil
}

func endpointOf(options *cloud.Options) string {
	endpoint, insecure := options.Text("endpoint"), options.Flag("disable_https", "disableSSL")
	switch {
	case endpoint == "" || strings.Contains(endpoint, "://"):
		return endpoint
	case insecure:
		return "http://" + endpoint
	default:
		return "https://" + endpoint
	}
}

// KMS is the key service for awskms://KEY-ID, awskms://alias/NAME and awskms:///ARN.
type KMS struct{ Getenv func(string) string }

type kmsKey struct {
	client  *kms.Client
	id      string
	context map[string]string
}

func (k KMS) open(ctx context.Context, address *url.URL) (kmsKey, error) {
	options := cloud.NewOptions(address.Query())
	key := kmsKey{id: strings.TrimPrefix(path.Join(address.Host, address.Path), "/"), context: options.Prefixed("context_")}
	loaded, err := ConfigFrom(ctx, k.Getenv, options)
	if err != nil {
		return key, err
	}
	if parts := strings.Split(key.id, ":"); len(parts) > 3 && options.Text("region") == "" {
		loaded.Region = parts[3] // an ARN names its region
	}
	key.client = kms.NewFromConfig(loaded, func(o *kms.Options) {
		o.BaseEndpoint = cmp.Or(Endpoint(options), o.BaseEndpoint)
	})
	return key, nil
}

// Wrap encrypts a data key.
func (k KMS) Wrap(ctx context.Context, address *url.URL, plain []byte) ([]byte, error) {
	key, err := k.open(ctx, address)
	if err != nil {
		return nil, err
	}
	out, err := key.client.Encrypt(ctx, &kms.EncryptInput{KeyId: &key.id, Plaintext: plain, EncryptionContext: key.context})
	if err != nil {
		return nil, err
	}
	return out.CiphertextBlob, nil
}

// Unwrap decrypts a data key. The ciphertext names its own key, so an alias that has since moved does no harm.
func (k KMS) Unwrap(ctx context.Context, address *url.URL, wrapped []byte) ([]byte, error) {
	key, err := k.open(ctx, address)
	if err != nil {
		return nil, err
	}
	out, err := key.client.Decrypt(ctx, &kms.DecryptInput{CiphertextBlob: wrapped, EncryptionContext: key.context})
	if err != nil {
		return nil, err
	}
	return out.Plaintext, nil
}
