package azure

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azkeys"
)

// fakeVault serves the key "stack". Like Key Vault it challenges first, and each version opens only its own ciphertext.
type fakeVault struct{ latest atomic.Value }

func (v *fakeVault) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") == "" {
		w.Header().Set("WWW-Authenticate", `Bearer authorization="https://login.example.test/tenant", resource="https://vault.example.test"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	var body struct{ Alg, Value string }
	_ = json.NewDecoder(r.Body).Decode(&body)
	value, _ := base64.RawURLEncoding.DecodeString(body.Value)
	rest, ok := strings.CutPrefix(r.URL.Path, "/keys/stack/")
	version := cmp.Or(strings.Trim(rest[:len(rest)-len("encrypt")], "/"), v.latest.Load().(string))
	if strings.HasSuffix(rest, "encrypt") {
		value = append([]byte(version), value...)
	} else if ok {
		value, ok = bytes.CutPrefix(value, []byte(version))
	}
	if !ok || body.Alg != "RSA-OAEP-256" {
		http.Error(w, `{"error": {"code": "BadParameter"}}`, http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string]string{"kid": "https://" + r.Host + "/keys/stack/" + version, "value": base64.RawURLEncoding.EncodeToString(value)})
}

func TestKeyVaultOpensAfterItsKeyRotates(t *testing.T) {
	vault := &fakeVault{}
	vault.latest.Store("first")
	server := httptest.NewTLSServer(vault)
	defer server.Close()
	service := KeyVault{credential: &fake.TokenCredential{}, options: &azkeys.ClientOptions{DisableChallengeResourceVerification: true}}
	service.options.Transport = server.Client()
	address, _ := url.Parse("azurekeyvault://" + server.Listener.Addr().String() + "/keys/stack")

	wrapped, err := service.Wrap(t.Context(), address, []byte("data:\xff"))
	if err != nil {
		t.Fatal(err)
	}
	vault.latest.Store("second")
	bare := []byte("seconddata:\xff")
	asPulumiWraps := base64.RawURLEncoding.AppendEncode(nil, bare)
	for _, wrapped := range [][]byte{wrapped, asPulumiWraps, bare} {
		if plain, err := service.Unwrap(t.Context(), address, wrapped); err != nil || string(plain) != "data:\xff" {
			t.Fatalf("unwrapped %q: %v", plain, err)
		}
	}
}
