package install

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"

	"github.com/cairn/cairn/providers/driver"
	"github.com/cairn/cairn/providers/lockfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// publisher signs releases.
type publisher struct {
	entity *openpgp.Entity
	config *packet.Config
}

// newPublisher makes a key at a time, which lasts for lifetime, or for ever if that is zero.
func newPublisher(at time.Time, lifetime time.Duration) publisher {
	config := &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA, Time: func() time.Time { return at }, KeyLifetimeSecs: uint32(lifetime.Seconds())}
	return publisher{must(openpgp.NewEntity("Test key", "", "", config)), config}
}

func (p publisher) armored() string {
	var text bytes.Buffer
	w := must(armor.Encode(&text, openpgp.PublicKeyType, nil))
	must(0, p.entity.Serialize(w))
	must(0, w.Close())
	return text.String()
}

func (p publisher) sign(document []byte) []byte {
	var signature bytes.Buffer
	must(0, openpgp.DetachSign(&signature, p.entity, bytes.NewReader(document), p.config))
	return signature.Bytes()
}

type packedFile struct {
	name string
	mode fs.FileMode
	data []byte
}

func zipOf(files ...packedFile) []byte {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, file := range files {
		header := &zip.FileHeader{Name: file.name}
		header.SetMode(file.mode | 0o644)
		must(must(w.CreateHeader(header)).Write(file.data))
	}
	must(0, w.Close())
	return archive.Bytes()
}

func smallArchive(content string) []byte {
	return zipOf(packedFile{name: "terraform-provider-random_v1", data: []byte(content)})
}

// published is one version as a registry serves it. Tests alter it before they install.
type published struct {
	archive, sums, signature []byte
	filename, sum            string
	keys, protocols          []string
}

// registry serves acme/random over TLS on loopback, by the provider registry protocol.
type registry struct {
	*httptest.Server
	publisher publisher
	versions  map[string]*published
	downloads atomic.Int32
	// intercept, if set, may answer the request for a file in the registry's place, and reports whether it did.
	intercept func(w http.ResponseWriter, file string, data []byte) bool
}

func newRegistry(t *testing.T) *registry {
	r := &registry{publisher: newPublisher(time.Now().Add(-time.Hour), 0), versions: map[string]*published{}}
	reply := func(w http.ResponseWriter, body any) { _ = json.NewEncoder(w).Encode(body) }
	type object = map[string]any
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/terraform.json", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, object{"providers.v1": "/v1/", "login.v1": object{"client": "cli"}})
	})
	mux.HandleFunc("/v1/acme/random/versions", func(w http.ResponseWriter, _ *http.Request) {
		var versions []object
		for version, p := range r.versions {
			versions = append(versions, object{"version": version, "protocols": p.protocols, "platforms": []object{{"os": runtime.GOOS, "arch": runtime.GOARCH}}})
		}
		reply(w, object{"versions": versions})
	})
	mux.HandleFunc("/v1/acme/random/{version}/download/"+runtime.GOOS+"/"+runtime.GOARCH, func(w http.ResponseWriter, req *http.Request) {
		p, files := r.versions[req.PathValue("version")], "/files/"+req.PathValue("version")
		if p == nil {
			http.NotFound(w, req)
			return
		}
		var keys []object
		for _, key := range p.keys {
			keys = append(keys, object{"ascii_armor": key})
		}
		reply(w, object{
			"protocols": p.protocols, "os": runtime.GOOS, "arch": runtime.GOARCH, "filename": p.filename, "shasum": p.sum,
			"download_url": files + "/archive", "shasums_url": r.URL + files + "/sums", "shasums_signature_url": files + "/signature",
			"signing_keys": object{"gpg_public_keys": keys},
		})
	})
	mux.HandleFunc("/files/{version}/{file}", func(w http.ResponseWriter, req *http.Request) {
		p := r.versions[req.PathValue("version")]
		if req.PathValue("file") == "archive" {
			r.downloads.Add(1)
		}
		data := map[string][]byte{"archive": p.archive, "sums": p.sums, "signature": p.signature}[req.PathValue("file")]
		if r.intercept != nil && r.intercept(w, req.PathValue("file"), data) {
			return
		}
		http.ServeContent(w, req, "", time.Time{}, bytes.NewReader(data))
	})
	r.Server = httptest.NewTLSServer(mux)
	t.Cleanup(r.Close)
	return r
}

func (r *registry) publish(version string, archive []byte) *published {
	p := &published{
		archive: archive, sum: fmt.Sprintf("%x", sha256.Sum256(archive)), keys: []string{r.publisher.armored()},
		filename: fmt.Sprintf("terraform-provider-random_%s_%s.zip", version, platform), protocols: []string{"5.0"},
	}
	p.sums = fmt.Appendf(nil, "%s  terraform-provider-random_%s_plan9_mips.zip\n%s  %s\n", strings.Repeat("a", 64), version, p.sum, p.filename)
	p.signature = r.publisher.sign(p.sums)
	r.versions[version] = p
	return p
}

func (r *registry) want() Want {
	return Want{Source: strings.TrimPrefix(r.URL, "https://") + "/acme/random"}
}

// options are those of a new project on a new machine.
func (r *registry) options(t *testing.T) driver.InstallOptions {
	return driver.InstallOptions{Cache: t.TempDir(), LockFile: filepath.Join(t.TempDir(), lockfile.Name), Client: r.Client()}
}
