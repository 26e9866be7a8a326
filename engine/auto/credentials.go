package auto

import (
	"runtime"
	"slices"
	"strings"

	"github.com/cairn/cairn/secrets"
)

// notifyVariable holds a webhook's URL, which lets anyone post to its channel.
const notifyVariable = "CAIRN_NOTIFY_URL"

// WithoutCredentials returns the variables that a child process may have: all but Cairn's own credentials, such as
// CAIRN_PASSPHRASE and CAIRN_IDENTITY.
func (e Env) WithoutCredentials() Env {
	return slices.DeleteFunc(append(Env{}, e...), isCredential)
}

// Credentials returns the variables that WithoutCredentials leaves out.
func (e Env) Credentials() Env {
	return slices.DeleteFunc(slices.Clone(e), func(entry string) bool { return !isCredential(entry) })
}

func isCredential(entry string) bool {
	name, _, _ := strings.Cut(entry, "=")
	if runtime.GOOS == "windows" {
		name = strings.ToUpper(name)
	}
	return name == notifyVariable || slices.Contains(secrets.Variables(), name)
}

// credentialTexts returns what must be masked of Cairn's own credentials, in clear.
func credentialTexts(env Env, access *secrets.Access) []string {
	return append(access.Credentials(), env.Get(notifyVariable))
}
