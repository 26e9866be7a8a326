package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/hashicorp/vault/api"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/secrets/cloud/vault"
	"github.com/cairn/cairn/state/resource"
)

// vaultClient sends the operator's own token only to the Vault that the operator's variables name.
func (v variables) vaultClient(address, namespace, token string) (*api.Client, error) {
	login := map[string]string{}
	own := cmp.Or(v("VAULT_SERVER_URL"), v("VAULT_ADDR"))
	foreign := address != "" && strings.TrimRight(address, "/") != strings.TrimRight(own, "/")
	if foreign {
		login = map[string]string{"VAULT_SERVER_URL": address}
	}
	client, err := vault.Client(v.with(login))
	if err != nil {
		return nil, err
	}
	if foreign || token != "" {
		client.SetToken(token)
	}
	if foreign || namespace != "" {
		client.SetNamespace(namespace)
	}
	return client, nil
}

func (v variables) vaultLogin(ctx context.Context, in resource.Value) (resource.Value, error) {
	jwt, given := in.Field("jwt"), in.Field("token")
	if err := check("the login", in, "", "address", "namespace", "token", "jwt"); err != nil {
		return in, err
	}
	givenToken := cmp.Or(given.Field("token").Text(), given.Text())
	client, err := v.vaultClient(in.Field("address").Text(), in.Field("namespace").Text(), givenToken)
	if err != nil {
		return in, err
	}
	// `policies` is refused: Pulumi makes a child token with them, and ignoring them would grant more than was asked.
	if given.Kind() == resource.KindMap {
		if err := check("token", given, "token", "displayName"); err != nil {
			return in, err
		}
	}
	if !jwt.IsNull() {
		if err := check("jwt", jwt, "token", "role", "mount"); err != nil {
			return in, err
		}
		endpoint := path.Join("auth", cmp.Or(jwt.Field("mount").Text(), "jwt"), "login")
		reply, err := client.Logical().WriteWithContext(ctx, endpoint,
			map[string]any{"role": jwt.Field("role").Text(), "jwt": jwt.Field("token").Text()})
		if err != nil || reply == nil || reply.Auth == nil {
			return in, vault.Brief(cmp.Or(err, errors.New("the Vault sent no token")))
		}
		client.SetToken(reply.Auth.ClientToken)
	}
	if client.Token() == "" {
		return in, errors.New("the login needs `token` or `jwt`; " +
			"VAULT_TOKEN is used only for the Vault that VAULT_ADDR names")
	}
	return resource.From(map[string]any{
		"address": client.Address(), "namespace": client.Namespace(), "token": resource.String(client.Token()).AsSecret(),
	}), nil
}

func (v variables) vaultSecrets(ctx context.Context, in resource.Value) (resource.Value, error) {
	login := in.Field("login")
	err := cmp.Or(
		check("the source", in, "read", "login"),
		check("login", login, "", "address", "namespace", "token"),
	)
	if err != nil {
		return in, err
	}
	token := login.Field("token").Text()
	client, err := v.vaultClient(login.Field("address").Text(), login.Field("namespace").Text(), token)
	if err != nil {
		return in, err
	}
	defer client.CloneConfig().HttpClient.CloseIdleConnections()
	return each(ctx, "read", in.Field("read"), func(ctx context.Context, request resource.Value) (resource.Value, error) {
		if err := check("it", request, "path", "field"); err != nil {
			return request, err
		}
		at, versioned := dataPath(ctx, client, strings.Trim(request.Field("path").Text(), "/"))
		reply, err := client.Logical().ReadWithContext(ctx, at)
		if err != nil {
			return request, vault.Brief(err)
		}
		if reply == nil || reply.Data == nil || versioned && reply.Data["data"] == nil {
			return request, fmt.Errorf("the Vault has no secret at %s", request.Field("path").Text())
		}
		secret := resource.From(reply.Data).AsSecret()
		data := secret
		if versioned {
			data = secret.Field("data")
			secret = secret.Reveal().With("data", data)
		}
		if field := request.Field("field"); !field.IsNull() {
			return expression.Step(data, resource.Keys("secret"), resource.Key(field.Text()))
		}
		return secret, nil
	})
}

// dataPath adds the "data/" that a version 2 key-value engine has after its mount, as `vault kv get` does. If Vault
// will not say what is mounted, the path is read as it is.
func dataPath(ctx context.Context, client *api.Client, given string) (at string, versioned bool) {
	reply, err := client.Logical().ReadWithContext(ctx, "sys/internal/ui/mounts/"+given)
	if err != nil || reply == nil {
		return given, false
	}
	mount := resource.From(reply.Data)
	rest, below := strings.CutPrefix(given, mount.Field("path").Text())
	if !below || mount.Field("options").Field("version").Text() != "2" {
		return given, false
	}
	return mount.Field("path").Text() + "data/" + strings.TrimPrefix(rest, "data/"), true
}
