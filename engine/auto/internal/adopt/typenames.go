package adopt

import (
	"context"
	"fmt"
	"strings"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// TypeNames reads the ways in which a user may spell a resource's type.
type TypeNames struct {
	Project *project.Project
	// Derive returns the names that a provider's own schema gives, which "@cairn/provider/aws" has.
	Derive func(ctx context.Context, name string) (*names.Package, error)
}

// FullToken returns the type that a program's resource has, given its token, a short token such as aws:s3:Bucket, or
// the name that a preview prints. A record under any other spelling would be another resource's, and the next up would
// delete its object.
func (n TypeNames) FullToken(ctx context.Context, name string) (resource.Type, error) {
	t := resource.TypeNamed(name)
	if strings.Contains(string(t), "/") {
		return t, nil
	}
	if !strings.Contains(string(t), ":") {
		return "", fmt.Errorf("%q is not a type: write a token such as aws:s3/bucket:Bucket, "+
			"or a class such as aws.s3.Bucket", name)
	}
	if table := names.ByName(t.Package()); table != nil {
		return n.fromTable(ctx, table, t)
	}
	if _, listed := n.Project.Providers[t.Package()]; listed {
		return n.fromSchema(ctx, t)
	}
	if strings.Contains(name, ":") {
		return resource.Type(name), nil // the host that a Go program supplies may serve this token
	}
	return "", fmt.Errorf("%q is not a type: Cairn has no package %s, and the project file lists no such provider",
		name, t.Package())
}

// fromTable looks in the names that Cairn carries for a package, and then in those of its provider's schema.
func (n TypeNames) fromTable(ctx context.Context, table *names.Package, t resource.Type) (resource.Type, error) {
	entry, notInTable := table.Entry(string(t))
	if notInTable == nil {
		return resource.Type(entry.Token), nil
	}
	mayBeInSchema := table.Source != "" && names.ModuleOf(string(t)) == ""
	if mayBeInSchema {
		if token, err := n.fromSchema(ctx, t); err == nil {
			return token, nil
		}
	}
	return "", notInTable
}

func (n TypeNames) fromSchema(ctx context.Context, t resource.Type) (resource.Type, error) {
	derived, err := n.Derive(ctx, t.Package())
	if err != nil {
		return "", err
	}
	entry, err := derived.Entry(string(t))
	if err != nil {
		return "", err
	}
	return resource.Type(entry.Token), nil
}
