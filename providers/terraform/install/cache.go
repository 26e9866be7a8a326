package install

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/mod/sumdb/dirhash"
)

// The limits of one package. The largest public providers unpack to about 1 GiB.
const (
	maxPackageBytes = 4 << 30
	maxPackageFiles = 1000
)

// receipt lies beside a downloaded package. It is written last, so a package without one is incomplete.
type receipt struct {
	Format   int               `json:"format"`
	Hash     string            `json:"hash"`
	Archives map[string]string `json:"archives"`
	Unsigned bool              `json:"unsigned,omitempty"`
}

const receiptFormat = 1

func (in *Installer) cacheDir(a address, version string) string {
	return filepath.Join(in.options.Cache, strings.ReplaceAll(a.host, ":", "_"), a.namespace, a.name, version, platform)
}

func (in *Installer) fromCache(a address, version string) (installed, error) {
	dir := in.cacheDir(a, version)
	var r receipt
	if data, err := os.ReadFile(dir + ".json"); err != nil || json.Unmarshal(data, &r) != nil || r.Format != receiptFormat {
		return installed{}, ErrNotInstalled
	}
	binary, err := in.describe(a, version, dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return installed{}, ErrNotInstalled
	case err == nil && binary.Hash != r.Hash:
		return installed{}, fmt.Errorf("provider %s %s has changed since it was downloaded: "+
			"delete %s to download it again", a.short(), version, dir)
	}
	binary.Unsigned = r.Unsigned
	return installed{Binary: binary, archives: r.Archives}, err
}

// store moves a verified archive's content into the cache.
func (in *Installer) store(a address, version, archive string, sums checksums) (installed, error) {
	dir := in.cacheDir(a, version)
	if err := unpack(archive, dir); err != nil {
		return installed{}, err
	}
	binary, err := in.describe(a, version, dir)
	if err != nil {
		return installed{}, err
	}
	binary.Unsigned = sums.unsigned
	made := receipt{Format: receiptFormat, Hash: binary.Hash, Archives: sums.archives, Unsigned: sums.unsigned}
	data, err := json.Marshal(made)
	if err != nil {
		return installed{}, err
	}
	return installed{Binary: binary, archives: sums.archives}, atomic.WriteFile(dir+".json", bytes.NewReader(data))
}

// stampOf returns a name that changes when any of the files is moved, resized or written.
func stampOf(paths ...string) (string, error) {
	sum := sha256.New()
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(sum, "%q %d %d\n", path, info.Size(), info.ModTime().UnixNano())
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil)), nil
}

// hash returns a folder's "h1:" hash, and reads the files only if they have changed since it last did.
func (in *Installer) hash(dir string) (string, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	files, err := dirhash.DirFiles(dir, filepath.ToSlash(dir))
	if err != nil {
		return "", err
	}
	stamp, err := stampOf(files...)
	if err != nil {
		return "", err
	}
	memo := filepath.Join(in.options.Cache, "hashes", stamp)
	if known, err := os.ReadFile(memo); err == nil && bytes.HasPrefix(known, []byte("h1:")) {
		return string(known), nil
	}
	hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(memo), 0o700); err != nil {
		return "", err
	}
	return hash, atomic.WriteFile(memo, strings.NewReader(hash))
}

// unpack makes dir hold an archive's files, or leaves nothing there. The caller holds dir's lock.
func unpack(archive, dir string) error {
	packed, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer packed.Close()
	if err := checkArchive(packed.File); err != nil {
		return err
	}
	partial := dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.RemoveAll(dir), os.MkdirAll(partial, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	for _, file := range packed.File {
		if !file.Mode().IsDir() {
			if err := extract(file, filepath.Join(partial, file.Name)); err != nil {
				return err
			}
		}
	}
	return os.Rename(partial, dir)
}

// checkArchive may trust the sizes that an archive states: the zip reader fails on a file that outgrows its own.
func checkArchive(files []*zip.File) error {
	var size uint64
	for _, file := range files {
		if !filepath.IsLocal(file.Name) || !file.Mode().IsRegular() && !file.Mode().IsDir() {
			return fmt.Errorf("the archive holds %q, which is not a plain file inside it", file.Name)
		}
		size += min(file.UncompressedSize64, maxPackageBytes+1)
	}
	if size > maxPackageBytes || len(files) > maxPackageFiles {
		return fmt.Errorf("the archive holds more than %d files or %d GiB", maxPackageFiles, maxPackageBytes>>30)
	}
	return nil
}

func extract(file *zip.File, path string) error {
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Archives made on Windows carry no execute bit.
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Sync(), out.Close())
}
