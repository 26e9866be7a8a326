package secrets

import (
	"os"
	"slices"
	"strings"
)

// Variables returns the names of the variables that open secrets, or that lead to a file which does.
func Variables() []string {
	return []string{
		"CAIRN_IDENTITY", "CAIRN_PASSPHRASE", "CAIRN_PASSPHRASE_FILE", "CAIRN_NEW_PASSPHRASE",
		"PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE",
		// Only the key service reads this one. VAULT_TOKEN is the vault provider's too.
		"VAULT_SERVER_TOKEN",
	}
}

// Credentials returns the passphrases and identities that a has at hand, in clear, so that they can be masked. It
// asks neither the operator nor the keyring.
func (a *Access) Credentials() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	texts := []string{a.typed}
	for _, name := range Variables() {
		switch value := a.options.Getenv(name); {
		case strings.HasSuffix(name, "_FILE"):
			texts = append(texts, passphraseIn(value))
		case name == "CAIRN_IDENTITY":
			texts = append(texts, identityLines(value)...)
		default:
			texts = append(texts, value)
		}
	}
	for _, identity := range a.inKeyring {
		texts = append(texts, identity.String())
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// passphraseIn returns the passphrase in a file. It does not read a pipe, since that can be read only once.
func passphraseIn(path string) string {
	if path == "" {
		return ""
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	text, _ := os.ReadFile(path) // whoever needs the passphrase reports a file that cannot be read
	return strings.TrimSpace(withoutBOM(string(text)))
}

// identityLines leaves out an identity file's comments, which hold its public key.
func identityLines(text string) []string {
	var lines []string
	for line := range strings.Lines(withoutBOM(text)) {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}
