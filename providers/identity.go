package providers

import "github.com/cairn/cairn/state/resource"

// Identifier is a Provider that can say which real thing an object is.
//
// Many creates take over whatever has their name. After a resource is renamed without an alias, its old and new
// records therefore stand for one object, and deleting the old one would delete that. The engine compares identities
// before every delete. For a provider that is no Identifier it has only the id to go by.
type Identifier interface {
	// Identify makes no remote call, and does not depend on the provider's settings. An object that is only planned
	// has inputs, and outputs that may be unknown.
	Identify(urn resource.URN, object resource.Object) Identity
}

// Identity is what a provider knows of which real thing an object is. Any part may be empty.
type Identity struct {
	// Kind is the provider's own type. Two classes of a package can share one.
	Kind string
	// ID is the provider's id. It need not be unique: two functions can each have a permission called "allow".
	ID string
	// Name is unique among the objects of one Kind and Scope: the attributes that the provider declares as the
	// identity, or a file's path.
	Name string
	// Scope holds the rest of the identity: where the object is, such as its "region", and the parts that only some
	// objects of the Kind have, such as a route's IPv6 range. A part that is missing may be unset or just not known.
	Scope map[string]string
	// Address is unique everywhere, as an ARN is. It can also be that of the object which this one is a part of.
	Address string
	// Global says that the identity does not depend on which configuration of the provider reaches the object.
	Global bool
	// Claims describes what the object puts in place, such as one user's membership of one group. Deleting an object
	// may undo a part of any other that makes the same claim.
	Claims []string
}

// Relation is how two objects stand to each other.
type Relation int

// The relations, from the weakest to the strongest.
const (
	// Unrelated objects can be deleted without regard to each other.
	Unrelated Relation = iota
	// Overlapping objects may share a part.
	Overlapping
	// LikelySame objects are one real thing, unless they differ in a property that cannot be changed in place.
	LikelySame
	// Same objects are one real thing.
	Same
)

// Relate compares two identities of one package. sameSettings says that both objects are reached through equal
// configurations of the provider.
func Relate(a, b Identity, sameSettings bool) Relation {
	if differ(a.Address, b.Address) || inOtherScopes(a, b) {
		return Unrelated
	}
	relation := relateAcrossKinds(a, b)
	if a.Kind == b.Kind {
		relation = relateWithinKind(a, b)
	}
	if !sameSettings && (!a.Global || !b.Global) {
		// Two configurations may lead to two servers that each have such an object, or to one.
		return min(relation, Overlapping)
	}
	return relation
}

func relateWithinKind(a, b Identity) Relation {
	sameName, sameID := match(a.Name, b.Name), match(a.ID, b.ID)
	switch {
	case differ(a.Name, b.Name):
		return Unrelated
	case sameName && hasScopeOf(a, b) && hasScopeOf(b, a):
		return Same
	case sameID && match(a.Address, b.Address):
		return Same
	case sameID, sameName && !differ(a.ID, b.ID):
		// A table's IPv4 and IPv6 routes have one name, and each has a part of the scope that the other lacks.
		return LikelySame
	case sameName, shareClaim(a, b):
		return Overlapping
	default:
		return Unrelated
	}
}

// relateAcrossKinds finds one object under an old type and its successor. An address alone would not do, since a
// topic's policy has that of its topic.
func relateAcrossKinds(a, b Identity) Relation {
	switch {
	case !shareClaim(a, b):
		return Unrelated
	case match(a.Address, b.Address):
		return Same
	default:
		return Overlapping
	}
}

// Keys returns texts of which any two related identities share at least one, for use in an index.
func (i Identity) Keys() []string {
	var keys []string
	if i.Name != "" {
		keys = append(keys, "name "+i.Kind+" "+i.Name)
	}
	if i.ID != "" {
		keys = append(keys, "id "+i.Kind+" "+i.ID)
	}
	for _, claim := range i.Claims {
		keys = append(keys, "claim "+claim)
	}
	return keys
}

func match(a, b string) bool { return a != "" && a == b }

func differ(a, b string) bool { return a != "" && b != "" && a != b }

func inOtherScopes(a, b Identity) bool {
	for key, value := range a.Scope {
		if differ(value, b.Scope[key]) {
			return true
		}
	}
	return false
}

// hasScopeOf reports whether a has every part of the scope that b has.
func hasScopeOf(a, b Identity) bool {
	for key, value := range b.Scope {
		if value != "" && a.Scope[key] == "" {
			return false
		}
	}
	return true
}

func shareClaim(a, b Identity) bool {
	claimed := make(map[string]bool, len(a.Claims))
	for _, claim := range a.Claims {
		claimed[claim] = true
	}
	for _, claim := range b.Claims {
		if claimed[claim] {
			return true
		}
	}
	return false
}

// OnDisk reports whether a package's objects are files of this machine, which can be compared across packages.
func OnDisk(pkg string) bool { return pkg == "local" || pkg == "cairn" }

// FileIdentity is the identity of the file or folder at an absolute, clean path, whichever type writes it.
func FileIdentity(path string) Identity { return Identity{Kind: "file", Name: path, Global: true} }
