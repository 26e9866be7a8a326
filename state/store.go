package state

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/backend"
	"github.com/cairn/cairn/state/backend/file"
)

// Everything is kept below one prefix, so a bucket can be shared with other tools.
const (
	prefix      = ".cairn/"
	headsFolder = prefix + "stacks/"
	dataFolder  = prefix + "data/"
	headSuffix  = ".head"
	// framesSuffix ends every object in a stack's data folder that is made of frames.
	framesSuffix = ".frames"
)

// Options configures a Store.
type Options struct {
	// Secrets opens stacks' keys. If it is nil, the OS keyring alone does.
	Secrets *secrets.Access
	// RescueDir is a local folder for results that the backend refuses to take. If it is empty they are not saved.
	RescueDir string
	// Keep is how many history versions a stack keeps. Zero keeps them all.
	Keep int
	// User and Host name this writer in locks, history and the audit log.
	User, Host string
	// Getenv is passed to drivers, and finds the home folder for file://~.
	Getenv func(string) string
	// Drivers maps a URL scheme to its backend. The file scheme is built in.
	Drivers map[string]backend.Opener
	// Log, if set, gets each request to the backend at the debug level.
	Log *slog.Logger
	// Patience is how long the holder of a lock keeps trying a failing backend. The default is a minute.
	Patience time.Duration
	// Heartbeat is how often the holder of a lock shows that it is alive. The default is ten seconds.
	Heartbeat time.Duration
}

// Store is one backend's stacks. It is safe for concurrent use.
type Store struct {
	url     string
	options Options
	bucket  bucket
	// disk is the backend if it is on this machine, and otherwise nil.
	disk backend.Disk
	// folders maps a Ref to its cachedFolder.
	folders *sync.Map
}

// FileURL returns the URL of the local backend in a folder.
func FileURL(dir string) string { return "file://" + filepath.ToSlash(dir) }

// Open returns the store at a URL, without reading or writing it.
func Open(ctx context.Context, location string, options Options) (*Store, error) {
	if options.Getenv == nil {
		options.Getenv = func(string) string { return "" }
	}
	if options.Secrets == nil {
		options.Secrets = secrets.NewAccess(secrets.Options{})
	}
	options.Patience = cmp.Or(options.Patience, time.Minute)
	options.Heartbeat = cmp.Or(options.Heartbeat, 10*time.Second)
	location = strings.TrimSpace(location)
	b, err := openBackend(ctx, location, options)
	if err != nil {
		return nil, err
	}
	if folder, ok := b.(file.Folder); ok {
		location = FileURL(string(folder))
	}
	b = backend.Logged(b, options.Log)
	s := &Store{url: location, options: options, folders: &sync.Map{}}
	s.bucket = bucket{backend: b, patience: min(readerPatience, options.Patience), silent: &atomic.Bool{}}
	s.disk, _ = b.(backend.Disk)
	return s, nil
}

func openBackend(ctx context.Context, location string, options Options) (backend.Backend, error) {
	scheme, rest, isURL := strings.Cut(location, "://")
	scheme = strings.ToLower(scheme)
	if isURL && scheme == "file" {
		return openFolder(rest, options.Getenv)
	}
	if open := options.Drivers[scheme]; isURL && open != nil {
		parsed, err := url.Parse(location)
		if err != nil {
			return nil, fmt.Errorf("the backend's URL: %w", err)
		}
		if parsed.Host == "" {
			return nil, fmt.Errorf("%s names no bucket; expected %s://BUCKET[/FOLDER]", location, scheme)
		}
		return open(ctx, parsed, options.Getenv)
	}
	schemes := append([]string{"file"}, slices.Sorted(maps.Keys(options.Drivers))...)
	return nil, fmt.Errorf("%q is not a backend's URL; it must start with %s://",
		location, strings.Join(schemes, "://, "))
}

// openFolder opens a file:// URL. As in Pulumi, the path is taken as typed, without URL decoding. Pulumi's own query
// options are dropped.
func openFolder(path string, getenv func(string) string) (backend.Backend, error) {
	path, _, _ = strings.Cut(path, "?")
	if path == "~" || strings.HasPrefix(path, "~/") {
		home := cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
		if home == "" {
			return nil, errors.New("file://~ needs HOME to be set")
		}
		path = home + path[1:]
	}
	if drive := strings.TrimPrefix(path, "/"); os.PathSeparator == '\\' && filepath.VolumeName(drive) != "" {
		path = drive
	}
	dir, err := filepath.Abs(filepath.FromSlash(path))
	return file.Folder(dir), err
}

// WithSecrets returns the same store, opening keys with other credentials.
func (s *Store) WithSecrets(access *secrets.Access) *Store {
	with := *s
	with.options.Secrets = access
	return &with
}

// URL returns where the store is.
func (s *Store) URL() string { return s.url }

// locate returns an object's place, for a message.
func (s *Store) locate(key string) string {
	base, _, _ := strings.Cut(strings.TrimPrefix(s.url, "file://"), "?")
	return strings.TrimSuffix(base, "/") + "/" + key
}

// Check proves that the backend can be written and read, and that it honours conditional writes, without which two
// writers could both hold a lock.
func (s *Store) Check(ctx context.Context) error {
	key := prefix + "check-" + rand.Text()
	first, err := s.bucket.put(ctx, key, []byte("first"), backend.Condition{Absent: true})
	if err != nil {
		return fmt.Errorf("write to %s: %w", s.url, err)
	}
	_, overwritten := s.bucket.put(ctx, key, []byte("again"), backend.Condition{Absent: true})
	_, swapped := s.bucket.put(ctx, key, []byte("second"), backend.Condition{Match: first})
	_, stale := s.bucket.put(ctx, key, []byte("third"), backend.Condition{Match: first})
	_, listErr := s.bucket.names(ctx, headsFolder, headSuffix)
	deleteErr := s.bucket.delete(afterInterrupt(ctx), key)
	if overwritten == nil || stale == nil {
		return fmt.Errorf("%s ignores conditional writes, so it cannot keep two deploys apart. "+
			"Use a store, or a version of it, that supports If-Match and If-None-Match", s.url)
	}
	isConflict := func(err error) bool { return errors.Is(err, backend.ErrConflict) }
	unexpected := slices.DeleteFunc([]error{overwritten, stale}, isConflict)
	if err := cmp.Or(append(unexpected, swapped, listErr, deleteErr)...); err != nil {
		return fmt.Errorf("check %s: %w", s.url, err)
	}
	return nil
}

// List returns a project's stacks, or every project's if it is empty, in order.
func (s *Store) List(ctx context.Context, project string) ([]Ref, error) {
	folder := ""
	if project != "" && s.disk == nil { // a disk may ignore case, and is quick to list whole
		folder = project + "/"
	}
	names, err := s.bucket.names(ctx, headsFolder+folder, headSuffix)
	if err != nil {
		return nil, fmt.Errorf("list the stacks in %s: %w", s.url, err)
	}
	var refs []Ref
	for _, name := range names {
		var ref Ref
		ref.Project, ref.Name, _ = strings.Cut(folder+name, "/")
		if ref.Check() == nil && (project == "" || ref.Project == project) {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}
