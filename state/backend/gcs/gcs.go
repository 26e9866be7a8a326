// Package gcs keeps state in Google Cloud Storage. An object's version is its generation.
package gcs

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"

	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/cairn/cairn/secrets/cloud"
	"github.com/cairn/cairn/secrets/cloud/gcp"
	"github.com/cairn/cairn/state/backend"
)

type bucket struct {
	objects      *storage.ObjectsService
	name, prefix string
}

// Open returns the backend at gs://BUCKET[/FOLDER].
func Open(ctx context.Context, location *url.URL, getenv func(string) string) (backend.Backend, error) {
	query := location.Query()
	b := &bucket{name: location.Host, prefix: backend.Prefix(location, query)}
	if err := cloud.NewOptions(query).Err(); err != nil {
		return nil, err
	}
	options := append(gcp.ClientOptions(getenv), option.WithScopes(storage.DevstorageReadWriteScope))
	if emulator := getenv("STORAGE_EMULATOR_HOST"); emulator != "" {
		if !strings.Contains(emulator, "://") {
			emulator = "http://" + emulator
		}
		endpoint := strings.TrimSuffix(emulator, "/") + "/storage/v1/"
		options = []option.ClientOption{option.WithEndpoint(endpoint), option.WithoutAuthentication()}
	}
	// The context serves every later refresh of the token, which must outlive an interrupt.
	service, err := storage.NewService(context.WithoutCancel(ctx), options...)
	if err != nil {
		return nil, fmt.Errorf("open gs://%s: %w", b.name, err)
	}
	b.objects = service.Objects
	return b, nil
}

// classify takes a 404 to be about the object only where one was named, since a missing bucket gets the same status.
func classify(err error, named bool) error {
	reply, answered := errors.AsType[*googleapi.Error](err)
	switch {
	case !answered:
		return backend.FromNetwork(err)
	case reply.Code == http.StatusNotFound && named:
		return backend.ErrNotFound
	default:
		return backend.FromStatus(reply.Code, err)
	}
}

func (b *bucket) Get(ctx context.Context, key string) ([]byte, backend.Version, error) {
	reply, err := b.objects.Get(b.name, b.prefix+key).Context(ctx).Download() //nolint:bodyclose // ReadBody closes it
	if err != nil {
		return nil, "", classify(err, true)
	}
	data, err := backend.ReadBody(ctx, reply.Body)
	return data, backend.Version(reply.Header.Get("X-Goog-Generation")), err
}

func (b *bucket) Put(ctx context.Context, key string, data []byte, when backend.Condition) (backend.Version, error) {
	call := b.objects.Insert(b.name, &storage.Object{Name: b.prefix + key, CacheControl: "no-store"}).
		Media(backend.RequestBody(ctx, data), googleapi.ChunkSize(0), googleapi.ContentType("application/octet-stream"))
	if when.Absent {
		call.IfGenerationMatch(0)
	} else if when.Match != "" {
		generation, err := strconv.ParseInt(string(when.Match), 10, 64)
		if err != nil {
			return "", fmt.Errorf("%q is not a generation", when.Match)
		}
		call.IfGenerationMatch(generation)
	}
	object, err := call.Context(ctx).Do()
	if err != nil {
		return "", classify(err, false)
	}
	return backend.Version(strconv.FormatInt(object.Generation, 10)), nil
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	return backend.UnlessGone(classify(b.objects.Delete(b.name, b.prefix+key).Context(ctx).Do(), true))
}

func (b *bucket) List(ctx context.Context, folder string) ([]string, error) {
	var keys []string
	listing := b.objects.List(b.name).Prefix(b.prefix+folder).Fields("nextPageToken", "items(name)")
	err := listing.Pages(ctx, func(page *storage.Objects) error {
		backend.Progress(ctx)
		for _, object := range page.Items {
			keys = append(keys, strings.TrimPrefix(object.Name, b.prefix))
		}
		return nil
	})
	return keys, classify(err, false)
}

func (b *bucket) Folders(ctx context.Context, folder string) ([]string, error) {
	var names []string
	call := b.objects.List(b.name).Prefix(b.prefix+folder).Delimiter("/").Fields("nextPageToken", "prefixes")
	err := call.Pages(ctx, func(page *storage.Objects) error {
		backend.Progress(ctx)
		for _, prefix := range page.Prefixes {
			names = append(names, path.Base(prefix))
		}
		return nil
	})
	return names, classify(err, false)
}
