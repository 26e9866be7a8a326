// Package secrets seals values under a stack's data key, and wraps that key for those who may open it: age
// identities, a passphrase, or a key service.
package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
)

const (
	keySize   = 32
	nonceSize = 12
	// formatV1 starts every sealed value, salt and key id.
	formatV1 = "v1:"
)

// ErrWrongKey means that a value was sealed under another key, or has been altered.
var ErrWrongKey = errors.New("the secret was sealed under another key, or has been altered")

// dataKey is one AES-256-GCM key. What it seals is in Pulumi's format, v1:<nonce>:<ciphertext>.
type dataKey struct {
	raw  []byte
	aead cipher.AEAD
}

func newDataKey(raw []byte) (*dataKey, error) {
	if len(raw) != keySize {
		return nil, fmt.Errorf("a data key has %d bytes, not %d", keySize, len(raw))
	}
	block, err := aes.NewCipher(raw)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	return &dataKey{raw: raw, aead: aead}, err
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	_, _ = rand.Read(b) // never fails
	return b
}

func (k *dataKey) seal(plain []byte) string {
	nonce := randomBytes(nonceSize)
	return formatV1 + encode(nonce) + ":" + encode(k.aead.Seal(nil, nonce, plain, nil))
}

func (k *dataKey) open(sealed string) ([]byte, error) {
	nonce, rest, err := cutV1(sealed)
	if err != nil {
		return nil, err
	}
	body, err := base64.StdEncoding.DecodeString(rest)
	if err != nil || len(nonce) != nonceSize {
		return nil, errMalformed
	}
	plain, err := k.aead.Open(nil, nonce, body, nil)
	if err != nil {
		return nil, ErrWrongKey
	}
	return plain, nil
}

var errMalformed = errors.New("the sealed text is not of the form v1:<base64>:<base64>; " +
	"it is damaged, or comes from Pulumi Cloud or a newer Cairn")

// cutV1 splits v1:<base64>:<rest>, the shape of both a sealed value and a salt.
func cutV1(text string) (head []byte, rest string, err error) {
	text, versioned := strings.CutPrefix(strings.TrimSpace(text), formatV1)
	first, rest, split := strings.Cut(text, ":")
	head, err = base64.StdEncoding.DecodeString(first)
	if !versioned || !split || err != nil {
		return nil, "", errMalformed
	}
	return head, rest, nil
}

func encode(b []byte) string { return base64.StdEncoding.EncodeToString(b) }
