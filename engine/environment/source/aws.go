package source

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net/url"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/cairn/cairn/secrets/cloud/aws"
	"github.com/cairn/cairn/state/resource"
)

func checkKeys(what string, keys resource.Value) error {
	return cmp.Or(
		check(what, keys, "accessKeyId", "secretAccessKey", "sessionToken"),
		check(what, keys, "secretAccessKey", "accessKeyId", "sessionToken"),
	)
}

func awsLogin(_ context.Context, in resource.Value) (resource.Value, error) {
	if !in.Field("oidc").IsNull() {
		return in, errors.New("oidc needs Pulumi Cloud to issue a token; " +
			"leave the login out, and Cairn uses AWS's usual credentials")
	}
	keys := in.Field("static")
	if err := cmp.Or(check("the login", in, "static"), checkKeys("static", keys)); err != nil {
		return in, err
	}
	token := keys.Field("sessionToken").Text()
	keys = keys.With("secretAccessKey", keys.Field("secretAccessKey").AsSecret())
	return keys.With("sessionToken", resource.String(token).SecretIf(token != "")), nil
}

func (v variables) awsSecrets(ctx context.Context, in resource.Value) (resource.Value, error) {
	if err := check("the source", in, "get", "region", "login"); err != nil {
		return in, err
	}
	if login := in.Field("login"); !login.IsNull() {
		if err := checkKeys("login", login); err != nil {
			return in, err
		}
		v = v.with(map[string]string{
			"AWS_ACCESS_KEY_ID":     login.Field("accessKeyId").Text(),
			"AWS_SECRET_ACCESS_KEY": login.Field("secretAccessKey").Text(),
			"AWS_SESSION_TOKEN":     login.Field("sessionToken").Text(),
		})
	}
	config, err := aws.Config(ctx, v, url.Values{"region": {in.Field("region").Text()}})
	if err != nil {
		return in, err
	}
	client := secretsmanager.NewFromConfig(config)
	return each(ctx, "get", in.Field("get"), func(ctx context.Context, request resource.Value) (resource.Value, error) {
		if err := check("it", request, "secretId", "versionId", "versionStage"); err != nil {
			return request, err
		}
		optional := func(key string) *string {
			if text := request.Field(key).Text(); text != "" {
				return &text
			}
			return nil
		}
		secret, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{
			SecretId: optional("secretId"), VersionId: optional("versionId"), VersionStage: optional("versionStage"),
		})
		if err != nil {
			return request, err
		}
		if secret.SecretString != nil {
			return resource.String(*secret.SecretString).AsSecret(), nil
		}
		return resource.String(base64.StdEncoding.EncodeToString(secret.SecretBinary)).AsSecret(), nil
	})
}
