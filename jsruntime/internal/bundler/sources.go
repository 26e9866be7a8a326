package bundler

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/cairn/cairn/state/userfile"
)

const (
	// maxSourceFile and maxSources bound what the bundler parses, which can take 200 times its size in memory.
	maxSourceFile = 16 << 20
	maxSources    = 32 << 20
)

// limitError says that the sources are too large. It is shown alone, since other errors may only follow from it.
type limitError string

func (e limitError) Error() string { return string(e) }

// sourceFiles reads the files of one build. esbuild is given no text that has not passed through here, since its
// source maps take all memory for text that ends in half a UTF-8 character. It is safe for concurrent use.
type sourceFiles struct {
	// dir is the project's folder, without symbolic links, as esbuild spells it.
	dir string

	mu       sync.Mutex
	texts    map[string]string
	total    int64
	warnings []string
	// esModules says of a folder whether its nearest package.json has "type": "module".
	esModules map[string]bool
}

func newSourceFiles(dir string) *sourceFiles {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return &sourceFiles{dir: dir, texts: map[string]string{}, esModules: map[string]bool{}}
}

// name returns a file's name in messages and in the bundle.
func (s *sourceFiles) name(path string) string {
	if relative, err := filepath.Rel(s.dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// read returns a file's text, within the limits.
func (s *sourceFiles) read(path string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text, ok := s.texts[path]; ok {
		return text, nil
	}
	if err := s.count(path); err != nil {
		return "", err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	name := s.name(path)
	if userfile.IsUTF16(data) {
		return "", &userfile.Error{Path: name, Line: 1, Message: "the file is saved as UTF-16: save it as UTF-8"}
	}
	if InPackage(name) && !utf8.Valid(data) {
		// The user cannot fix a package, where the cause is most often an author's name in a comment.
		s.warnNotUTF8(name)
		data = []byte(string(bytes.Runes(data)))
	}
	if data, err = userfile.Text(name, data); err != nil {
		return "", err
	}
	s.texts[path] = string(data)
	return s.texts[path], nil
}

func (s *sourceFiles) warnNotUTF8(name string) {
	s.warnings = append(s.warnings, name+" is not UTF-8: as in Node, each byte that is not valid is read as U+FFFD")
}

func (s *sourceFiles) count(path string) error {
	const advice = "import fewer packages, and read large data with fs"
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	s.total += info.Size()
	switch {
	case info.Size() > maxSourceFile:
		return limitError(fmt.Sprintf("%s is larger than the limit of %d MiB for one source file: %s",
			path, maxSourceFile>>20, advice))
	case s.total > maxSources:
		return limitError(fmt.Sprintf("the program and its packages are larger than the limit of %d MiB: %s",
			maxSources>>20, advice))
	}
	return nil
}

// isESModule reports whether Node takes a file for an ES module.
func (s *sourceFiles) isESModule(path string) bool {
	switch filepath.Ext(path) {
	case ".mjs", ".mts":
		return true
	case ".cjs", ".cts":
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.holdsESModules(filepath.Dir(path))
}

func (s *sourceFiles) holdsESModules(dir string) bool {
	answer, known := s.esModules[dir]
	if known {
		return answer
	}
	manifest, err := readManifest(dir)
	answer = manifest.Type == "module"
	if name := s.name(filepath.Join(dir, "package.json")); manifest.notUTF8 && !InPackage(name) {
		s.warnNotUTF8(name)
	}
	if errors.Is(err, os.ErrNotExist) && filepath.Dir(dir) != dir {
		answer = s.holdsESModules(filepath.Dir(dir))
	}
	s.esModules[dir] = answer
	return answer
}

// packageManifest is a package.json.
type packageManifest struct {
	Type    string
	Exports any
	// notUTF8 is worth only a warning, since the cause is most often the author's name, which no run uses.
	notUTF8 bool
}

// readManifest reads a folder's package.json. One that is not JSON is left for esbuild to report, with its place.
func readManifest(dir string) (packageManifest, error) {
	var manifest packageManifest
	data, err := userfile.Read(filepath.Join(dir, "package.json"), maxSourceFile)
	if err == nil {
		manifest.notUTF8 = !utf8.Valid(data)
		err = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &manifest)
	}
	return manifest, err
}

// loaderFor returns the language of a file.
func loaderFor(path string) (esbuild.Loader, error) {
	switch filepath.Ext(path) {
	case ".ts", ".cts", ".mts":
		return esbuild.LoaderTS, nil
	case ".js", ".cjs", ".mjs", "":
		return esbuild.LoaderJS, nil
	case ".tsx":
		return esbuild.LoaderTSX, nil
	case ".jsx":
		return esbuild.LoaderJSX, nil
	case ".json":
		return esbuild.LoaderJSON, nil
	case ".txt":
		return esbuild.LoaderText, nil
	case ".css":
		return esbuild.LoaderEmpty, nil
	case ".node":
		return esbuild.LoaderNone, fmt.Errorf("the native add-on %s is not available in Cairn", filepath.Base(path))
	default:
		return esbuild.LoaderNone, fmt.Errorf("%s cannot be imported: read it with fs", filepath.Base(path))
	}
}

// InPackage reports whether a file, named with forward slashes, lies in node_modules.
func InPackage(file string) bool { return strings.Contains("/"+file, "/node_modules/") }

func (s *sourceFiles) sortedWarnings() []string { return slices.Sorted(slices.Values(s.warnings)) }

// sourceMapComment matches the comment by which a compiled file points at its own source map.
var sourceMapComment = regexp.MustCompile(`\A//[#@] sourceMappingURL=\S*\s*\z`)

// code returns a file's language and text. Its own source map is left out: __dirname is found through the bundle's
// map and must be the folder of the file that runs, and esbuild would read that map's sources unchecked.
func (s *sourceFiles) code(path string) (esbuild.Loader, string, error) {
	loader, err := loaderFor(path)
	if err != nil || loader == esbuild.LoaderEmpty {
		return esbuild.LoaderJS, "", err
	}
	text, err := s.read(path)
	lastLine := strings.LastIndexByte(strings.TrimRight(text, " \t\r\n"), '\n') + 1
	if loader != esbuild.LoaderText && sourceMapComment.MatchString(text[lastLine:]) {
		text = text[:lastLine]
	}
	return loader, text, err
}
