// Package asset reads the assets and archives that a program gives as inputs. The same content gives the same hash
// and the same bytes on every machine.
package asset

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/providers/download"
	"github.com/cairn/cairn/state/resource"
)

// WithHash returns an asset or an archive with the hash of its present content. Relative paths start in dir.
func WithHash(ctx context.Context, dir string, v resource.Value) (resource.Value, error) {
	sum, err := reader{ctx, dir}.write(nil, v)
	return v.With("hash", resource.String(sum).SecretIf(v.HasSecret())), err
}

// Write writes an asset's content, or an archive as a zip file. It fails if that no longer has v's hash.
func Write(ctx context.Context, w io.Writer, dir string, v resource.Value) error {
	sum, err := reader{ctx, dir}.write(w, v)
	if want := v.Field("hash").Text(); err == nil && want != "" && sum != want {
		return errors.New("the content has changed since it was planned; run again")
	}
	return err
}

type reader struct {
	ctx context.Context
	dir string
}

// write returns the hash of v, and writes its bytes unless w is nil. A zip file is passed on as it is.
func (r reader) write(w io.Writer, v resource.Value) (string, error) {
	if v.IsArchive() && formatOf(v) != zipFormat {
		return r.pack(w, v)
	}
	return r.copy(w, v)
}

func (r reader) copy(w io.Writer, v resource.Value) (string, error) {
	content, _, err := r.open(v)
	if err != nil {
		return "", err
	}
	defer content.Close()
	return copyHashed(w, content)
}

func copyHashed(w io.Writer, content io.Reader) (string, error) {
	h := sha256.New()
	if w != nil {
		content = io.TeeReader(content, w)
	}
	_, err := io.Copy(h, content)
	return hex.EncodeToString(h.Sum(nil)), err
}

// open returns the bytes that v's text, path or URI stands for, and whether they are an executable file.
func (r reader) open(v resource.Value) (content io.ReadCloser, executable bool, err error) {
	if path := r.localPath(v); path != "" {
		return openFile(path)
	}
	uri := v.Field("uri").Text()
	if uri == "" {
		return io.NopCloser(strings.NewReader(v.Field("text").Text())), false, nil
	}
	response, err := download.Get(r.ctx, http.DefaultClient, uri)
	if err != nil {
		return nil, false, err
	}
	if response.StatusCode != http.StatusOK {
		at, _ := url.Parse(uri) // it has just been fetched
		return nil, false, errors.Join(fmt.Errorf("fetching %s: %s", at.Redacted(), response.Status), response.Body.Close())
	}
	return response.Body, false, nil
}

// localPath returns the file or folder that v names, or "".
func (r reader) localPath(v resource.Value) string {
	path := v.Field("path").Text()
	if u, err := url.Parse(v.Field("uri").Text()); err == nil && u.Scheme == "file" {
		path = filepath.FromSlash(u.Host + u.Path)
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

func openFile(path string) (io.ReadCloser, bool, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, false, err
	case info.IsDir():
		return nil, false, fmt.Errorf("%s is a folder: use a FileArchive for it", path)
	case !info.Mode().IsRegular():
		return nil, false, fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.Open(path)
	return file, info.Mode()&0o100 != 0, err
}
