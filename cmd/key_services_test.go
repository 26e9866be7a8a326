package cmd

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	keyVaultHost = "stacks.vault.example.test"
	cloudKMSHost = "cloudkms.googleapis.com"
)

// serveKeyServices stands in for Azure Key Vault and Google's Cloud KMS. Pulumi cannot be given another endpoint for
// either, so a proxy leads every connection to the stand-in, and none leaves the machine.
func serveKeyServices(ts *testscript.TestScript, t testing.TB) {
	services := httptest.NewUnstartedServer(http.HandlerFunc(answerKeyService))
	services.EnableHTTP2 = true
	services.TLS = &tls.Config{Certificates: []tls.Certificate{trustedCertificate(ts, keyVaultHost, cloudKMSHost)}}
	services.StartTLS()
	t.Cleanup(services.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodConnect:
			tunnel(w, services.Listener.Addr().String())
		case r.URL.Path == "/identity":
			_, _ = io.WriteString(w, `{"access_token": "token", "expires_on": "4102444800", "token_type": "Bearer"}`)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	ts.Setenv("HTTPS_PROXY", proxy.URL)
	ts.Setenv("HTTP_PROXY", proxy.URL)
	ts.Setenv("GOOGLE_OAUTH_ACCESS_TOKEN", "token")
	// Without these three, the SDKs would look for a cloud's metadata address.
	ts.Setenv("IDENTITY_ENDPOINT", proxy.URL+"/identity")
	ts.Setenv("IDENTITY_HEADER", "any")
	ts.Setenv("GCE_METADATA_HOST", proxy.Listener.Addr().String())
}

func trustedCertificate(ts *testscript.TestScript, hosts ...string) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	ts.Check(err)
	template := &x509.Certificate{DNSNames: hosts, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	ts.Check(err)
	path := ts.MkAbs("key-services.pem")
	ts.Check(os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600))
	ts.Setenv("SSL_CERT_FILE", path)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(client, server) }()
	_, _ = io.Copy(server, client)
}

// standInCipher encrypts or decrypts, as the end of a request's path says. It opens only what it sealed.
func standInCipher(path string, data []byte) (result []byte, ok bool) {
	const mark = "\xff\x00sealed"
	if strings.HasSuffix(strings.ToLower(path), "encrypt") {
		result, ok = append(slices.Clone(data), mark...), true
		slices.Reverse(result)
		return result, ok
	}
	result = slices.Clone(data)
	slices.Reverse(result)
	plain, ok := strings.CutSuffix(string(result), mark)
	return []byte(plain), ok
}

func answerKeyService(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.Header.Get("Authorization") != "Bearer token":
		w.Header().Set("WWW-Authenticate",
			`Bearer authorization="https://login.example.test/tenant", resource="https://vault.example.test"`)
		w.WriteHeader(http.StatusUnauthorized)
	case r.Host == keyVaultHost:
		answerKeyVault(w, r)
	case strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc"):
		answerCloudKMSCall(w, r)
	default:
		answerCloudKMS(w, r)
	}
}

func answerKeyVault(w http.ResponseWriter, r *http.Request) {
	var request struct{ Alg, Value string }
	_ = json.NewDecoder(r.Body).Decode(&request)
	value, _ := base64.RawURLEncoding.DecodeString(request.Value)
	result, ok := standInCipher(r.URL.Path, value)
	if !ok || request.Alg != "RSA-OAEP-256" {
		http.Error(w, `{"error": {"code": "BadParameter"}}`, http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string]string{
		"kid": "https://" + keyVaultHost + "/keys/stack/1", "value": base64.RawURLEncoding.EncodeToString(result),
	})
}

// answerCloudKMS serves the REST API, which Cairn uses.
func answerCloudKMS(w http.ResponseWriter, r *http.Request) {
	var request struct{ Plaintext, Ciphertext []byte }
	_ = json.NewDecoder(r.Body).Decode(&request)
	result, ok := standInCipher(r.URL.Path, slices.Concat(request.Plaintext, request.Ciphertext))
	if !ok {
		http.Error(w, `{"error": {"code": 400, "message": "Decryption failed"}}`, http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string][]byte{"plaintext": result, "ciphertext": result})
}

// answerCloudKMSCall serves the gRPC API, which Pulumi uses. Both requests have the key's name in field 1 and their
// data in field 2. A plaintext is answered in field 1, and a ciphertext in field 2.
func answerCloudKMSCall(w http.ResponseWriter, r *http.Request) {
	const frameHeader = 5
	body, _ := io.ReadAll(r.Body)
	_, _, nameLength := protowire.ConsumeField(body[frameHeader:])
	data, _ := protowire.ConsumeBytes(body[frameHeader+nameLength+protowire.SizeTag(2):])
	result, _ := standInCipher(r.URL.Path, data)
	field := protowire.Number(1)
	if strings.HasSuffix(r.URL.Path, "Encrypt") {
		field = 2
	}
	message := protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), result)
	w.Header().Set("Content-Type", "application/grpc")
	w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
	_, _ = w.Write(append(binary.BigEndian.AppendUint32([]byte{0}, uint32(len(message))), message...))
}
