package plugin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
)

// A cache file is a CRC-32 of the rest, then a wire.SchemaCache. Its name changes with the format and the binary.
// The cache only saves time, so a file that cannot be read or written is never an error.
const cacheFormat = 1

// LoadSchema returns a provider's schema, and starts the provider only if the cache does not have it.
func LoadSchema(ctx context.Context, launch Launch) (*Schema, error) {
	if s := launch.cachedSchema(); s != nil {
		return s, nil
	}
	p, err := launch.start(ctx)
	if err != nil {
		return nil, err
	}
	defer p.close()
	return launch.fetchSchema(ctx, p)
}

func (l Launch) cachePath() string {
	info, err := os.Stat(l.Path)
	if err != nil || l.CacheDir == "" {
		return ""
	}
	key := sha256.Sum256(fmt.Append(nil, cacheFormat, "\x00", l.Path, "\x00", info.Size(), info.ModTime().UnixNano()))
	return filepath.Join(l.CacheDir, fmt.Sprintf("%s-%x.schema", filepath.Base(l.Path), key[:8]))
}

func (l Launch) cachedSchema() *Schema {
	data, err := os.ReadFile(l.cachePath())
	if err != nil || len(data) < crc32.Size || binary.BigEndian.Uint32(data) != crc32.ChecksumIEEE(data[crc32.Size:]) {
		return nil
	}
	var cached wire.SchemaCache
	if proto.Unmarshal(data[crc32.Size:], &cached) != nil {
		return nil
	}
	s, _ := newSchema(cached.GetSchema(), cached.GetIdentities())
	return s
}

func (l Launch) fetchSchema(ctx context.Context, p *process) (*Schema, error) {
	var raw wire.GetProviderSchema_Response
	if err := p.call(ctx, getSchema, &wire.GetProviderSchema_Request{}, &raw); err != nil {
		return nil, err
	}
	var identities wire.GetResourceIdentitySchemas_Response
	err := p.call(ctx, getIdentities, &wire.GetResourceIdentitySchemas_Request{}, &identities)
	if err != nil && status.Code(err) != codes.Unimplemented {
		return nil, err
	}
	if err := diagnostics(raw.GetDiagnostics()).Err(); err != nil {
		return nil, fmt.Errorf("the %s provider did not give its schema: %w", l.Name, err)
	}
	raw.ProtoReflect().SetUnknown(nil)
	l.storeSchema(&wire.SchemaCache{Schema: &raw, Identities: identities.GetIdentitySchemas()})
	return newSchema(&raw, identities.GetIdentitySchemas())
}

func (l Launch) storeSchema(cached *wire.SchemaCache) {
	path := l.cachePath()
	data, err := proto.MarshalOptions{}.MarshalAppend(make([]byte, crc32.Size), cached)
	if path == "" || err != nil || os.MkdirAll(l.CacheDir, 0o700) != nil {
		return
	}
	binary.BigEndian.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	_ = atomic.WriteFile(path, bytes.NewReader(data))
}
