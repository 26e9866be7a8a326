// Package azure keeps state in Azure Blob Storage.
package azure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/bloberror"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blockblob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/cairn/cairn/secrets/cloud"
	cloudazure "github.com/cairn/cairn/secrets/cloud/azure"
	"github.com/cairn/cairn/state/backend"
)

type bucket struct {
	container *container.Client
	prefix    string
}

// Open returns the backend at azblob://CONTAINER[/FOLDER].
func Open(_ context.Context, location *url.URL, getenv func(string) string) (backend.Backend, error) {
	query := location.Query()
	prefix := backend.Prefix(location, query)
	client, err := connect(location.Host, cloud.NewOptions(query), getenv)
	if err != nil {
		return nil, fmt.Errorf("open azblob://%s: %w", location.Host, err)
	}
	return &bucket{client, prefix}, nil
}

func connect(name string, options *cloud.Options, getenv func(string) string) (*container.Client, error) {
	account := cmp.Or(options.Text("storage_account"), getenv("AZURE_STORAGE_ACCOUNT"))
	protocol := cmp.Or(options.Text("protocol"), getenv("AZURE_STORAGE_PROTOCOL"), "https")
	domain := cmp.Or(options.Text("domain"), getenv("AZURE_STORAGE_DOMAIN"), "blob.core.windows.net")
	address := fmt.Sprintf("%s://%s.%s/%s", protocol, account, domain, name)
	if options.Flag("localemu") || strings.HasPrefix(domain, "127.0.0.1") || strings.HasPrefix(domain, "localhost") {
		address = fmt.Sprintf("%s://%s/%s/%s", protocol, domain, account, name)
	}
	var client container.ClientOptions
	client.Retry.MaxRetries = -1
	key := getenv("AZURE_STORAGE_KEY")
	token := getenv("AZURE_STORAGE_SAS_TOKEN")
	connection := getenv("AZURE_STORAGE_CONNECTION_STRING")
	switch {
	case options.Err() != nil:
		return nil, options.Err()
	case connection != "" && (account == "" || key == "" && token == ""):
		return container.NewClientFromConnectionString(connection, name, &client)
	case account == "":
		return nil, errors.New("no storage account is named: add ?storage_account=NAME, or set AZURE_STORAGE_ACCOUNT")
	case key != "":
		shared, err := container.NewSharedKeyCredential(account, key)
		if err != nil {
			return nil, fmt.Errorf("AZURE_STORAGE_KEY: %w", err)
		}
		return container.NewClientWithSharedKeyCredential(address, shared, &client)
	case token != "":
		return container.NewClientWithNoCredential(address+"?"+strings.TrimPrefix(token, "?"), &client)
	}
	credential, err := cloudazure.Credential(getenv)
	if err != nil {
		return nil, err
	}
	return container.NewClient(address, credential, &client)
}

func classify(err error) error {
	reply, answered := errors.AsType[*azcore.ResponseError](err)
	switch {
	case !answered:
		return backend.FromNetwork(err)
	case bloberror.HasCode(err, bloberror.BlobNotFound):
		return backend.ErrNotFound
	case bloberror.HasCode(err, bloberror.BlobAlreadyExists):
		return backend.ErrConflict
	default:
		return backend.FromStatus(reply.StatusCode, fmt.Errorf("the storage account answered %d %s",
			reply.StatusCode, reply.ErrorCode))
	}
}

func versionOf(tag *azcore.ETag) backend.Version {
	return backend.Version(*cmp.Or(tag, new(azcore.ETag)))
}

func (b *bucket) blob(key string) *blockblob.Client {
	return b.container.NewBlockBlobClient(b.prefix + key)
}

func (b *bucket) Get(ctx context.Context, key string) ([]byte, backend.Version, error) {
	reply, err := b.blob(key).DownloadStream(ctx, nil)
	if err != nil {
		return nil, "", classify(err)
	}
	data, err := backend.ReadBody(ctx, reply.Body)
	return data, versionOf(reply.ETag), err
}

func (b *bucket) Put(ctx context.Context, key string, data []byte, when backend.Condition) (backend.Version, error) {
	var conditions blob.ModifiedAccessConditions
	if when.Absent {
		conditions.IfNoneMatch = new(azcore.ETagAny)
	} else if when.Match != "" {
		conditions.IfMatch = new(azcore.ETag(when.Match))
	}
	options := &blockblob.UploadOptions{AccessConditions: &blob.AccessConditions{ModifiedAccessConditions: &conditions}}
	reply, err := b.blob(key).Upload(ctx, streaming.NopCloser(backend.RequestBody(ctx, data)), options)
	if err = classify(err); errors.Is(err, backend.ErrNotFound) {
		err = backend.ErrConflict
	}
	return versionOf(reply.ETag), err
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	_, err := b.blob(key).Delete(ctx, nil)
	return backend.UnlessGone(classify(err))
}

func (b *bucket) List(ctx context.Context, folder string) ([]string, error) {
	var keys []string
	options := &container.ListBlobsFlatOptions{
		Prefix:  new(b.prefix + folder),
		Include: container.ListBlobsInclude{Metadata: true},
	}
	for pages := b.container.NewListBlobsFlatPager(options); pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(err)
		}
		backend.Progress(ctx)
		for _, item := range page.Segment.BlobItems {
			// An account with a hierarchical namespace lists its folders too.
			if item.Metadata["hdi_isfolder"] == nil {
				keys = append(keys, strings.TrimPrefix(*item.Name, b.prefix))
			}
		}
	}
	return keys, nil
}

func (b *bucket) Folders(ctx context.Context, folder string) ([]string, error) {
	var names []string
	options := &container.ListBlobsHierarchyOptions{Prefix: new(b.prefix + folder)}
	pages := b.container.NewListBlobsHierarchyPager("/", options)
	for pages.More() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(err)
		}
		backend.Progress(ctx)
		for _, prefix := range page.Segment.BlobPrefixes {
			names = append(names, path.Base(*prefix.Name))
		}
	}
	return names, nil
}
