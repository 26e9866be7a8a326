package secrets

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/state/formats"
)

// Passphrase is the address of the recipient that a passphrase opens.
const Passphrase = "passphrase"

// Keys is a stack's data key in wrapped form, and is safe to publish. The stack file holds these fields at its top
// level, and the backend holds a copy.
type Keys struct {
	// Salt is set while the data key is derived from a passphrase, as Pulumi does it.
	Salt string `json:"encryptionsalt,omitempty" yaml:"encryptionsalt,omitempty"`
	// Provider and EncryptedKey are Pulumi's spelling of a key that one key service wraps.
	Provider     string `json:"secretsprovider,omitempty" yaml:"secretsprovider,omitempty"`
	EncryptedKey string `json:"encryptedkey,omitempty" yaml:"encryptedkey,omitempty"`

	// ID stays the same through every change of recipients and every rotation, and Revision counts them. Together
	// they tell which of two copies is the later.
	ID         string      `json:"keyid,omitempty" yaml:"keyid,omitempty"`
	Revision   int         `json:"keyrevision,omitempty" yaml:"keyrevision,omitempty"`
	Recipients []Recipient `json:"recipients,omitempty" yaml:"recipients,omitempty"`
	// Retired holds earlier data keys, sealed under the present one, so that history still opens.
	Retired []string `json:"retiredkeys,omitempty" yaml:"retiredkeys,omitempty"`
}

// KeyFields returns the names that Keys takes at the top level of a stack file.
func KeyFields() []string {
	return []string{
		"encryptionsalt", "secretsprovider", "encryptedkey", "keyid", "keyrevision", "recipients", "retiredkeys",
	}
}

// Recipient is one way to open a data key.
type Recipient struct {
	// Name is a label for people.
	Name string `json:"name,omitempty" yaml:"name,omitempty"`
	// Address is an age public key, Passphrase, or the URL of a key in a key service.
	Address string `json:"address" yaml:"address"`
	Wrapped string `json:"wrapped,omitempty" yaml:"wrapped,omitempty"`
}

func (r Recipient) isAge() bool { return strings.HasPrefix(r.Address, "age1") }

func (r Recipient) String() string {
	if r.Name == "" {
		return r.Address
	}
	return r.Name + " (" + r.Address + ")"
}

// IsZero reports whether there is no key.
func (k Keys) IsZero() bool { return k.Salt == "" && k.EncryptedKey == "" && len(k.Recipients) == 0 }

// All returns every way to open the key, those in Pulumi's fields included.
func (k Keys) All() []Recipient {
	var all []Recipient
	if k.Salt != "" {
		all = append(all, Recipient{Address: Passphrase, Wrapped: k.Salt})
	}
	if k.EncryptedKey != "" {
		all = append(all, Recipient{Address: k.Provider, Wrapped: k.EncryptedKey})
	}
	return append(all, k.Recipients...)
}

// OnlyOneIdentity reports whether losing a single age identity would lose the key.
func (k Keys) OnlyOneIdentity() bool {
	all := k.All()
	return len(all) == 1 && all[0].isAge()
}

// PulumiReadable reports whether Pulumi can open what the key seals.
func (k Keys) PulumiReadable() bool { return k.Salt != "" || k.EncryptedKey != "" }

// Equal reports whether k and other are the same copy.
func (k Keys) Equal(other Keys) bool {
	return k.family() == other.family() && k.Revision == other.Revision &&
		slices.Equal(k.All(), other.All()) && slices.Equal(k.Retired, other.Retired)
}

// Supersedes reports whether k is a later revision of other, or other is no key at all.
func (k Keys) Supersedes(other Keys) bool {
	return !k.IsZero() && (other.IsZero() || k.family() == other.family() && k.Revision > other.Revision)
}

// family returns the key's ID. A key that has never changed has none written, so that a passphrase stack's file stays
// exactly as Pulumi would write it.
func (k Keys) family() string {
	if k.ID != "" || k.IsZero() {
		return k.ID
	}
	sum := sha256.Sum256([]byte(k.All()[0].Wrapped))
	return formatV1 + hex.EncodeToString(sum[:8])
}

// checkFormat refuses a key whose id does not start with "v1:".
func (k Keys) checkFormat() error {
	if strings.HasPrefix(k.family(), formatV1) {
		return nil
	}
	what := fmt.Sprintf("the stack's key %q", k.ID)
	var found int
	if _, err := fmt.Sscanf(k.ID, "v%d:", &found); err == nil {
		if newer := formats.Check(what, found, 1); newer != nil {
			return newer
		}
	}
	return fmt.Errorf("%s is damaged: its id should start with %q", what, formatV1)
}

// cleanAddress spells a typed address as it is stored. Only a key service's URL may depend on its case.
func cleanAddress(typed string) string {
	typed = strings.TrimSpace(typed)
	if lower := strings.ToLower(typed); lower == Passphrase || strings.HasPrefix(lower, "age1") {
		return lower
	}
	return typed
}

// quoted returns a typed recipient for use in a message. If a private key was typed by mistake, it is not shown.
func quoted(typed string) string {
	if strings.Contains(strings.ToUpper(typed), identityPrefix) {
		return "a private key"
	}
	return strconv.Quote(typed)
}
