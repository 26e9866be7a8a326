package auto

import (
	"context"
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// fullToken returns the type that a program's resource has, given its token, a short token such as aws:s3:Bucket, or
// the name that a preview prints. A record under any other spelling would be another resource's, and the next up would
// delete its object.
func (p *Project) fullToken(ctx context.Context, name string, events event.Sink) (resource.Type, error) {
	t := resource.TypeNamed(name)
	if strings.Contains(string(t), "/") {
		return t, nil
	}
	table := names.ByName(t.Package())
	_, listed := p.file.Providers[t.Package()]
	switch {
	case !strings.Contains(string(t), ":"):
		return "", fmt.Errorf("%q is not a type: write a token such as aws:s3/bucket:Bucket, "+
			"or a class such as aws.s3.Bucket", name)
	case table == nil && !listed:
		return resource.Type(name), unlistedPackage(name, t.Package())
	}
	var notInTable error
	if table != nil {
		entry, err := table.Entry(string(t))
		if err == nil {
			return resource.Type(entry.Token), nil
		}
		if table.Source == "" || names.ModuleOf(string(t)) != "" {
			return "", err
		}
		notInTable = err
	}
	// Any provider can also be imported under its schema's names, as "@cairn/provider/aws" is.
	var entry *names.Entry
	derived, err := p.host(events).Package(ctx, t.Package())
	if err == nil {
		entry, err = derived.Entry(string(t))
	}
	switch {
	case err == nil:
		return resource.Type(entry.Token), nil
	case notInTable != nil:
		return "", notInTable
	default:
		return "", err
	}
}

// unlistedPackage refuses a class of a package that the project does not have. A token is let through, since the host
// that a Go program supplies may serve it.
func unlistedPackage(name, pkg string) error {
	if strings.Contains(name, ":") {
		return nil
	}
	return fmt.Errorf("%q is not a type: Cairn has no package %s, and the project file lists no such provider", name, pkg)
}
