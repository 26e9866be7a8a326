package resource

import "strings"

// TypeNamed undoes Short as far as text alone can: "aws.s3.Bucket" gives "aws:s3:Bucket", the short token by which a
// package finds the full one. A token, and text that is neither, stay as they are.
func TypeNamed(name string) Type {
	parts := strings.Split(name, ".")
	if strings.Contains(name, ":") {
		parts = strings.Split(name, ":")
		if len(parts) != 2 {
			return Type(name)
		}
	}
	pkg, class := parts[0], parts[len(parts)-1]
	switch {
	case len(parts) < 2:
		return Type(name)
	case len(parts) > 2:
		return Type(pkg + ":" + strings.Join(parts[1:len(parts)-1], ".") + ":" + class)
	case class == "Provider":
		return ProviderType(pkg)
	case pkg == "pulumi":
		return Type("pulumi:pulumi:" + class)
	default:
		return Type(pkg + ":index:" + class)
	}
}
