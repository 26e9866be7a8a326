package asset

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/state/resource"
)

type format int

const (
	folderFormat format = iota
	zipFormat
	tarFormat
	gzipFormat
)

func formatOf(v resource.Value) format {
	uri, _, _ := strings.Cut(v.Field("uri").Text(), "?")
	switch name := strings.ToLower(v.Field("path").Text() + uri); path.Ext(name) {
	case ".zip", ".jar":
		return zipFormat
	case ".tar":
		return tarFormat
	case ".tgz", ".gz":
		return gzipFormat
	default:
		return folderFormat
	}
}

// visit receives one file of an archive.
type visit func(name string, executable bool, content io.Reader) error

// pack returns a hash of an archive's names, modes and contents, which no compressor's version can alter, and writes
// it as a zip file unless w is nil.
func (r reader) pack(w io.Writer, v resource.Value) (string, error) {
	var packed *zip.Writer
	if w != nil {
		packed = zip.NewWriter(w)
	}
	listing, seen := sha256.New(), map[string]bool{}
	err := r.walk("", v, func(name string, executable bool, content io.Reader) (err error) {
		if name = path.Clean(name); !fs.ValidPath(name) || name == "." {
			return fmt.Errorf("%q is not a name for a file inside an archive", name)
		} else if seen[name] {
			return fmt.Errorf("the archive holds %q twice", name)
		}
		seen[name] = true
		var member io.Writer
		if packed != nil {
			if member, err = packed.CreateHeader(header(name, executable)); err != nil {
				return err
			}
		}
		sum, err := copyHashed(member, content)
		fmt.Fprintf(listing, "%q %t %s\n", name, executable, sum)
		return err
	})
	if err == nil && packed != nil {
		err = packed.Close()
	}
	return hex.EncodeToString(listing.Sum(nil)), err
}

// header holds nothing that differs between checkouts: no time, owner or umask.
func header(name string, executable bool) *zip.FileHeader {
	h := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(1990, 1, 1, 0, 0, 0, 0, time.UTC)}
	h.SetMode(0o644)
	if executable {
		h.SetMode(0o755)
	}
	return h
}

// walk visits the files of v, which lies at a name inside the archive, in a fixed order.
func (r reader) walk(name string, v resource.Value, each visit) error {
	members := v.Field("assets")
	switch {
	case !v.IsAsset() && !v.IsArchive():
		return fmt.Errorf("%q in the archive is a %s, not an asset or an archive", name, v.Kind())
	case !members.IsNull():
		for key, member := range members.Fields() {
			if err := r.walk(path.Join(name, key), member, each); err != nil {
				return err
			}
		}
		return nil
	case v.IsArchive() && formatOf(v) == folderFormat:
		return walkFolder(name, r.localPath(v), nil, each)
	}
	content, executable, err := r.open(v)
	if err != nil {
		return err
	}
	defer content.Close()
	switch {
	case v.IsAsset():
		return each(name, executable, content)
	case formatOf(v) == zipFormat:
		return walkZip(name, content, each)
	case formatOf(v) == tarFormat:
		return walkTar(name, content, each)
	}
	inflated, err := gzip.NewReader(content)
	if err != nil {
		return err
	}
	return walkTar(name, inflated, each)
}

// walkFolder follows links, as package managers fill node_modules with them. above holds the folders that it is inside.
func walkFolder(name, dir string, above []fs.FileInfo, each visit) error {
	info, err := os.Stat(dir)
	switch {
	case dir == "" || err == nil && !info.IsDir():
		return fmt.Errorf("an archive is a folder or a .zip, .jar, .tar, .tgz or .tar.gz file, and %q is none of them", dir)
	case err != nil:
		return err
	case slices.ContainsFunc(above, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
		return fmt.Errorf("%s is a link to a folder that holds it", dir)
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		// The tools' own folders differ between checkouts.
		if err == nil && entry.Name() != ".pulumi" && entry.Name() != ".cairn" {
			err = walkEntry(path.Join(name, entry.Name()), filepath.Join(dir, entry.Name()), append(above, info), each)
		}
	}
	return err
}

func walkEntry(name, file string, above []fs.FileInfo, each visit) error {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return walkFolder(name, file, above, each)
	}
	content, executable, err := openFile(file)
	if err != nil {
		return err
	}
	defer content.Close()
	return each(name, executable, content)
}

func walkZip(name string, content io.Reader, each visit) error {
	data, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	for _, file := range archive.File {
		if file.Mode().IsDir() {
			continue
		}
		member, err := file.Open()
		if err != nil {
			return err
		}
		if err := errors.Join(visitMember(name, file.Name, file.Mode(), member, each), member.Close()); err != nil {
			return err
		}
	}
	return nil
}

func walkTar(name string, content io.Reader, each visit) error {
	archive := tar.NewReader(content)
	for {
		h, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil || h.Typeflag == tar.TypeDir || h.Typeflag == tar.TypeXGlobalHeader:
		case h.Typeflag == tar.TypeLink:
			err = visitMember(name, h.Name, fs.ModeSymlink, archive, each)
		default:
			err = visitMember(name, h.Name, h.FileInfo().Mode(), archive, each)
		}
		if err != nil {
			return err
		}
	}
}

func visitMember(name, member string, mode fs.FileMode, content io.Reader, each visit) error {
	if !mode.IsRegular() {
		return fmt.Errorf("%q in the archive is a link or a device, which cannot be packed again", member)
	}
	return each(path.Join(name, member), mode&0o100 != 0, content)
}
