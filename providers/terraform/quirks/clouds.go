package quirks

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/state/resource"
)

// These rules go by how a cloud spells things, and are tried on every provider. Several providers reach each cloud,
// such as awscc, azapi and google-beta, and a project may list any provider under any name.

// ScopeOutputs are the outputs that say where an object is, in the clouds whose ids are unique only within them.
var ScopeOutputs = []string{"region", "project"}

// NeverWritten are the computed attributes that a schema may call optional, though no program would set them.
var NeverWritten = []string{"arn", "etag"}

// CanonicalType gives one name to a type that is served under two, such as aws_alb_listener and aws_lb_listener.
func CanonicalType(typeName string) string {
	if rest, found := strings.CutPrefix(typeName, "aws_alb"); found {
		return "aws_lb" + rest
	}
	return typeName
}

// Address returns the name that an object has everywhere, which is its ARN, or "".
func Address(outputs resource.Value) string { return outputs.Field("arn").Text() }

// IsGlobal reports whether an identity names an AWS account, an Azure subscription or a Google project. Each is the
// same from wherever it is reached.
func IsGlobal(identity providers.Identity) bool {
	inAccount := identity.Address != "" || identity.Scope["account_id"] != ""
	return inAccount || strings.HasPrefix(identity.ID, "/subscriptions/") || strings.HasPrefix(identity.ID, "projects/")
}

// InNoRegion is true of an AWS object such as "arn:aws:iam::123456789012:user/alice". A bucket's ARN has no region
// either, but the bucket has one as a property.
func InNoRegion(outputs resource.Value) bool {
	const regionPart = 3
	parts := strings.Split(Address(outputs), ":")
	return len(parts) > regionPart && parts[regionPart] == "" && outputs.Field("region").IsNull()
}

// CanonicalIdentity returns the attributes of an object's identity, spelt in one way. A DNS record can be named as
// "www", "www.example.com" or "WWW.example.com.", and its provider identifies it as it was spelt. required lists the
// attributes that name the object.
func CanonicalIdentity(identity resource.Value, required []string, outputs resource.Value) resource.Value {
	fqdn := outputs.Field("fqdn").Text()
	if fqdn == "" || !slices.Contains(required, "zone_id") {
		return identity
	}
	return identity.With("name", resource.String(strings.ToLower(fqdn)))
}
