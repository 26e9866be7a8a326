// Package s3 keeps state in Amazon S3, or in any store that speaks its protocol with conditional writes.
package s3

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"

	"github.com/cairn/cairn/secrets/cloud"
	cloudaws "github.com/cairn/cairn/secrets/cloud/aws"
	"github.com/cairn/cairn/state/backend"
)

type bucket struct {
	client       *s3.Client
	name, prefix string
	encryption   types.ServerSideEncryption
	kmsKey       *string

	wantsBareETags atomic.Bool
}

// Open returns the backend at s3://BUCKET[/FOLDER].
func Open(ctx context.Context, location *url.URL, getenv func(string) string) (backend.Backend, error) {
	query := location.Query()
	b := &bucket{name: location.Host, prefix: backend.Prefix(location, query)}
	options := cloud.NewOptions(query)
	b.encryption = types.ServerSideEncryption(options.Text("ssetype"))
	if key := options.Text("kmskeyid"); key != "" {
		b.kmsKey = &key
	}
	pathStyle := options.Flag("use_path_style", "s3ForcePathStyle", "hostname_immutable")
	accelerate := options.Flag("accelerate")
	// Many compatible stores refuse the SDK's newer checksums, and every frame has one of its own.
	options.Text("request_checksum_calculation", "response_checksum_validation")
	config, err := cloudaws.ConfigFrom(ctx, getenv, options)
	if err != nil {
		return nil, err
	}
	if config.Region == "" {
		return nil, fmt.Errorf("no AWS region is set: use s3://%s?region=REGION, or set AWS_REGION", b.name)
	}
	b.client = s3.NewFromConfig(config, func(o *s3.Options) {
		o.BaseEndpoint = cmp.Or(cloudaws.Endpoint(options), o.BaseEndpoint)
		o.UsePathStyle, o.UseAccelerate, o.Retryer = pathStyle, accelerate, aws.NopRetryer{}
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
	return b, nil
}

func classify(err error) error {
	reply, answered := errors.AsType[*awshttp.ResponseError](err)
	if !answered || reply.HTTPStatusCode() < http.StatusMultipleChoices {
		return backend.FromNetwork(err)
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		err = fmt.Errorf("S3 answered %d %s: %s", reply.HTTPStatusCode(), refusal.ErrorCode(), refusal.ErrorMessage())
		switch refusal.ErrorCode() {
		case "NoSuchKey":
			return backend.ErrNotFound
		// The first means that two writes were in flight at once. It may be that neither has won.
		case "ConditionalRequestConflict", "RequestTimeout":
			return backend.Transient(err)
		}
	}
	return backend.FromStatus(reply.HTTPStatusCode(), err)
}

func (b *bucket) Get(ctx context.Context, key string) ([]byte, backend.Version, error) {
	out, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: new(b.prefix + key)})
	if err != nil {
		return nil, "", classify(err)
	}
	data, err := backend.ReadBody(ctx, out.Body)
	return data, backend.Version(aws.ToString(out.ETag)), err
}

// Put sends an ETag as it was given, in quotes, which is the standard. Ceph and DigitalOcean Spaces refuse that form
// even where it matches, so a store that is caught doing so is sent the bare form from then on.
func (b *bucket) Put(ctx context.Context, key string, data []byte, when backend.Condition) (backend.Version, error) {
	bare := backend.Condition{Absent: when.Absent, Match: backend.Version(strings.Trim(string(when.Match), `"`))}
	if bare == when || b.wantsBareETags.Load() {
		return b.put(ctx, key, data, bare)
	}
	version, err := b.put(ctx, key, data, when)
	if !errors.Is(err, backend.ErrConflict) {
		return version, err
	}
	// A true conflict is not sent again: a store that ignores a condition which it cannot parse would overwrite.
	_, current, err := b.Get(ctx, key)
	if err != nil && !errors.Is(err, backend.ErrNotFound) {
		return "", err
	}
	if current != when.Match {
		return "", backend.ErrConflict
	}
	version, err = b.put(ctx, key, data, bare)
	if err == nil {
		b.wantsBareETags.Store(true)
	}
	return version, err
}

func (b *bucket) put(ctx context.Context, key string, data []byte, when backend.Condition) (backend.Version, error) {
	// A bucket with Object Lock retention refuses a write that has no checksum. Every compatible store takes this one.
	sum := md5.Sum(data)
	in := &s3.PutObjectInput{
		Bucket: &b.name, Key: new(b.prefix + key), Body: backend.RequestBody(ctx, data),
		ContentMD5:           new(base64.StdEncoding.EncodeToString(sum[:])),
		ServerSideEncryption: b.encryption, SSEKMSKeyId: b.kmsKey,
	}
	if when.Absent {
		in.IfNoneMatch = new("*")
	} else if when.Match != "" {
		in.IfMatch = new(string(when.Match))
	}
	out, err := b.client.PutObject(ctx, in)
	if err = classify(err); errors.Is(err, backend.ErrNotFound) { // which is how If-Match fails on a deleted object
		return "", backend.ErrConflict
	} else if err != nil {
		return "", err
	}
	return backend.Version(aws.ToString(out.ETag)), nil
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	_, err := b.client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &b.name, Key: new(b.prefix + key)})
	return backend.UnlessGone(classify(err))
}

func (b *bucket) List(ctx context.Context, folder string) ([]string, error) {
	var keys []string
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{
		Bucket: &b.name,
		Prefix: new(b.prefix + folder),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(err)
		}
		backend.Progress(ctx)
		for _, object := range page.Contents {
			keys = append(keys, strings.TrimPrefix(aws.ToString(object.Key), b.prefix))
		}
	}
	return keys, nil
}

func (b *bucket) Folders(ctx context.Context, folder string) ([]string, error) {
	var names []string
	in := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: new(b.prefix + folder), Delimiter: new("/")}
	for pages := s3.NewListObjectsV2Paginator(b.client, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, classify(err)
		}
		backend.Progress(ctx)
		for _, prefix := range page.CommonPrefixes {
			names = append(names, path.Base(aws.ToString(prefix.Prefix)))
		}
	}
	return names, nil
}
