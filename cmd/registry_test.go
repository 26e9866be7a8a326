package cmd

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/rogpeppe/go-internal/testscript"
)

// registry serves the sample provider as $REGISTRY/acme/sample. Version 1.0.0 is as its publisher signed it. In 2.0.0
// the archive has been altered since, and in 3.0.0 the checksums as well. For 0.9.0 the registry lists no key.
func registry(ts *testscript.TestScript, _ bool, _ []string) {
	genuine := sampleArchive(ts)
	altered := append(bytes.Clone(genuine), 0)
	publisher, err := openpgp.NewEntity("Test key", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	ts.Check(err)
	var key bytes.Buffer
	armored, err := armor.Encode(&key, openpgp.PublicKeyType, nil)
	ts.Check(err)
	ts.Check(publisher.Serialize(armored))
	ts.Check(armored.Close())

	type object = map[string]any
	mux := http.NewServeMux()
	file := func(path string, data []byte) string {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
		return path
	}
	document := func(path string, body object) {
		data, err := json.Marshal(body)
		ts.Check(err)
		file(path, data)
	}
	var versions []object
	keys := []object{{"ascii_armor": key.String()}}
	release := func(version string, listed, served []byte, keys []object) {
		name := fmt.Sprintf("terraform-provider-sample_%s_%s_%s.zip", version, runtime.GOOS, runtime.GOARCH)
		sums := func(archive []byte) []byte { return fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive), name) }
		var signature bytes.Buffer
		ts.Check(openpgp.DetachSign(&signature, publisher, bytes.NewReader(sums(genuine)), nil))
		platforms := []object{{"os": runtime.GOOS, "arch": runtime.GOARCH}}
		versions = append(versions, object{"version": version, "protocols": []string{"6.0"}, "platforms": platforms})
		document("/v1/acme/sample/"+version+"/download/"+runtime.GOOS+"/"+runtime.GOARCH, object{
			"protocols": []string{"6.0"}, "os": runtime.GOOS, "arch": runtime.GOARCH,
			"filename": name, "shasum": fmt.Sprintf("%x", sha256.Sum256(listed)),
			"download_url":          file("/"+name, served),
			"shasums_url":           file("/"+name+".sums", sums(listed)),
			"shasums_signature_url": file("/"+name+".sig", signature.Bytes()),
			"signing_keys":          object{"gpg_public_keys": keys},
		})
	}
	release("0.9.0", genuine, genuine, nil)
	release("1.0.0", genuine, genuine, keys)
	release("2.0.0", genuine, altered, keys)
	release("3.0.0", altered, altered, keys)
	document("/v1/acme/sample/versions", object{"versions": versions})
	document("/.well-known/terraform.json", object{"providers.v1": "/v1/"})

	server := httptest.NewTLSServer(mux)
	ts.Defer(server.Close)
	certificate := ts.MkAbs("registry.pem")
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	ts.Check(os.WriteFile(certificate, encoded, 0o600))
	ts.Setenv("SSL_CERT_FILE", certificate)
	ts.Setenv("REGISTRY", server.Listener.Addr().String())
}

func sampleArchive(ts *testscript.TestScript) []byte {
	const name = "terraform-provider-sample"
	path := filepath.Join(ts.Value("t").(testing.TB).TempDir(), name)
	if out, err := exec.Command("go", "build", "-o", path, "../providers/host/sample").CombinedOutput(); err != nil {
		ts.Fatalf("building the sample provider: %v\n%s", err, out)
	}
	binary, err := os.ReadFile(path)
	ts.Check(err)
	var archive bytes.Buffer
	packer, header := zip.NewWriter(&archive), &zip.FileHeader{Name: name}
	header.SetMode(0o755)
	entry, err := packer.CreateHeader(header)
	ts.Check(err)
	_, err = entry.Write(binary)
	ts.Check(err)
	ts.Check(packer.Close())
	return archive.Bytes()
}
