// Package digest names things by a hash. Digests are stored, so the way in which they are made never changes.
package digest

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Of returns the SHA-256 of some texts, in hex.
func Of(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:])
}

// Short returns the first half of Of, for a file's name or a stored field.
func Short(parts ...string) string { return Of(parts...)[:32] }
