package nodejs

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha3"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"regexp"
	"strings"

	"github.com/dop251/goja"
	"github.com/rivo/uniseg"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/cairn/cairn/jsruntime/internal/jsvm"
)

// maxRandomBytes is far above any key or name, and below what could exhaust memory.
const maxRandomBytes = 1 << 26

// Bytes returns the module host/bytes. refuse throws its error, if not nil, for what Node has and Cairn lacks.
func Bytes(vm *jsvm.VM, refuse func(error)) jsvm.Bindings {
	buffer := func(data []byte, err error) goja.ArrayBuffer {
		vm.Check(err)
		return vm.NewArrayBuffer(data)
	}
	algorithm := func(name string) func() hash.Hash {
		h, err := hashNamed(name)
		if nodeHash.MatchString(name) {
			refuse(err)
		}
		vm.Check(err)
		return h
	}
	sum := func(h hash.Hash, data []byte) goja.ArrayBuffer {
		h.Write(data)
		return vm.NewArrayBuffer(h.Sum(nil))
	}
	return jsvm.Bindings{
		"encode": func(text, encoding string) goja.ArrayBuffer { return buffer(encodeText(text, encoding)) },
		"decode": decodeText,
		"graphemes": func(text string) []string {
			clusters := []string{}
			for g := uniseg.NewGraphemes(text); g.Next(); {
				clusters = append(clusters, g.Str())
			}
			return clusters
		},
		"digest": func(name string, data []byte) goja.ArrayBuffer { return sum(algorithm(name)(), data) },
		"hmac": func(name string, key, data []byte) goja.ArrayBuffer {
			return sum(hmac.New(algorithm(name), key), data)
		},
		"pbkdf2": func(name string, password, salt []byte, rounds, length int) goja.ArrayBuffer {
			return buffer(pbkdf2.Key(algorithm(name), string(password), salt, rounds, length))
		},
		"random": func(n int) goja.ArrayBuffer {
			if n < 0 || n > maxRandomBytes {
				vm.Check(fmt.Errorf("the number of random bytes must be between 0 and %d", maxRandomBytes))
			}
			data := make([]byte, n)
			_, err := rand.Read(data)
			return buffer(data, err)
		},
	}
}

// nodeHash matches the families of hashes that Node has. For any other name Node throws too, so a
// program may rightly catch that error.
var nodeHash = regexp.MustCompile(`(?i)sha|md|blake|sm3`)

func hashNamed(name string) (func() hash.Hash, error) {
	switch strings.ReplaceAll(strings.ToLower(name), "-", "") {
	case "md5":
		return md5.New, nil
	case "sha1":
		return sha1.New, nil
	case "sha224":
		return sha256.New224, nil
	case "sha256":
		return sha256.New, nil
	case "sha384":
		return sha512.New384, nil
	case "sha512":
		return sha512.New, nil
	case "sha3256":
		return func() hash.Hash { return sha3.New256() }, nil
	case "sha3512":
		return func() hash.Hash { return sha3.New512() }, nil
	}
	return nil, fmt.Errorf("the hash %q is not available in Cairn, "+
		"which has md5, sha1, sha224, sha256, sha384, sha512, sha3-256 and sha3-512", name)
}

// encodeText is as lenient as Node, which skips what is not base64 and stops at what is not hex.
func encodeText(text, encoding string) ([]byte, error) {
	switch strings.ToLower(encoding) {
	case "utf8", "utf-8":
		return []byte(text), nil
	case "hex":
		data, _ := hex.DecodeString(text) // what came before the fault is returned
		return data, nil
	case "base64", "base64url":
		text, _, _ = strings.Cut(text, "=")
		text = strings.Map(func(c rune) rune {
			switch {
			case c == '-':
				return '+'
			case c == '_':
				return '/'
			case c == '+' || c == '/' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z':
				return c
			}
			return -1
		}, text)
		if len(text)%4 == 1 {
			text = text[:len(text)-1]
		}
		return base64.RawStdEncoding.DecodeString(text)
	case "latin1", "binary", "ascii":
		var data []byte
		for _, c := range text {
			data = append(data, byte(c))
		}
		return data, nil
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().Bytes([]byte(text))
	}
	return nil, fmt.Errorf("there is no encoding %q", encoding)
}

func decodeText(data []byte, encoding string) (string, error) {
	switch strings.ToLower(encoding) {
	case "utf8", "utf-8":
		return unicode.UTF8.NewDecoder().String(string(data))
	case "hex":
		return hex.EncodeToString(data), nil
	case "base64":
		return base64.StdEncoding.EncodeToString(data), nil
	case "base64url":
		return base64.RawURLEncoding.EncodeToString(data), nil
	case "latin1", "binary", "ascii":
		return charmap.ISO8859_1.NewDecoder().String(string(data))
	case "utf16le", "utf-16le", "ucs2", "ucs-2":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().String(string(data))
	}
	return "", fmt.Errorf("there is no encoding %q", encoding)
}
