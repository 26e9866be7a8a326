package template

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

//go:embed all:builtin
var builtin embed.FS

// BuiltIn returns the templates that come with Cairn, first the one that needs no account.
func BuiltIn() []*Template {
	folder, _ := fs.Sub(builtin, "builtin") // the name is valid
	templates, err := list(folder, "", "")
	if err != nil {
		panic("the built-in templates are damaged: " + err.Error())
	}
	at := slices.IndexFunc(templates, func(t *Template) bool { return t.Name == "local" })
	return slices.Concat(templates[at:at+1], templates[:at], templates[at+1:])
}

// list reads a folder that is one template, or else each template directly below it. Those that can be read come
// beside the errors of the rest.
func list(folder fs.FS, name, catalogue string) ([]*Template, error) {
	if projectFileIn(folder, ".") != "" {
		t, err := read(folder, name, catalogue)
		if err != nil {
			return nil, err
		}
		return []*Template{t}, nil
	}
	entries, err := fs.ReadDir(folder, ".")
	errs := []error{err}
	var templates []*Template
	for _, entry := range entries {
		if entry.IsDir() && projectFileIn(folder, entry.Name()) != "" {
			below, _ := fs.Sub(folder, entry.Name()) // a listed name is valid
			found, err := list(below, entry.Name(), catalogue)
			templates, errs = append(templates, found...), append(errs, err)
		}
	}
	if err = errors.Join(errs...); err == nil && len(templates) == 0 {
		err = fmt.Errorf("%s holds no template: "+
			"there is no Cairn.yaml or Pulumi.yaml in it, or in a folder directly below", catalogue)
	}
	return templates, err
}

var (
	gitAddress = regexp.MustCompile(`^((https?|ssh|git|file)://|[\w.-]+@[\w.-]+:)`)
	// browserAddress is a folder as GitHub and GitLab show it.
	browserAddress = regexp.MustCompile(`^(https://[^/]+/[^/]+/.+?)(?:/-)?/tree/([^/]+)/?(.*)$`)
	credentials    = regexp.MustCompile(`://[^/@\s]*@`)
)

// IsURL reports whether a source is a git repository, and not a folder.
func IsURL(source string) bool { return gitAddress.MatchString(source) }

// cloneTimeout bounds the fetch of one repository.
const cloneTimeout = 5 * time.Minute

// Load reads the templates in a folder, which may be relative to base, or in a git repository given as
// URL[//folder][?ref=branch-or-tag]. It needs the git command for that, and runs it with environ.
func Load(ctx context.Context, source, base string, environ []string) ([]*Template, error) {
	if !IsURL(source) {
		dir := source
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(base, dir)
		}
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder", dir)
		}
		return list(os.DirFS(dir), filepath.Base(dir), source)
	}
	shown := credentials.ReplaceAllString(source, "://")
	repository, folder, ref := splitURL(source)
	dir, err := os.MkdirTemp("", "cairn-template-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := []string{"clone", "--quiet", "--depth=1"}
	if ref != "" {
		args = append(args, "--branch="+ref)
	}
	ctx, cancel := context.WithTimeout(ctx, cloneTimeout)
	defer cancel()
	git := exec.CommandContext(ctx, "git", append(args, "--", repository, dir)...)
	git.Env = append(slices.Clone(environ), "GIT_TERMINAL_PROMPT=0")
	git.WaitDelay = time.Second // git's helper for a transport may outlive it, and hold its output open
	said, err := git.CombinedOutput()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, fmt.Errorf("git could not fetch %s within %s", shown, cloneTimeout)
	}
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		reason := cmp.Or(strings.TrimSpace(string(said)), err.Error())
		return nil, fmt.Errorf("git could not fetch %s: %s", shown, credentials.ReplaceAllString(reason, "://"))
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	within, err := root.OpenRoot(cmp.Or(folder, "."))
	if err != nil {
		return nil, fmt.Errorf("%s has no folder %q", shown, folder)
	}
	defer within.Close()
	return list(within.FS(), strings.TrimSuffix(path.Base(cmp.Or(folder, repository)), ".git"), shown)
}

func splitURL(source string) (repository, folder, ref string) {
	source, query, _ := strings.Cut(source, "?")
	options, _ := url.ParseQuery(query) // what cannot be read names no ref
	if m := browserAddress.FindStringSubmatch(source); m != nil {
		return m[1], m[3], cmp.Or(options.Get("ref"), m[2])
	}
	scheme := gitAddress.FindString(source)
	repository, folder, _ = strings.Cut(source[len(scheme):], "//")
	return scheme + repository, folder, options.Get("ref")
}
