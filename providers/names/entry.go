// Package names says what a program calls things, and what a Terraform provider calls them: which imports are
// provider packages, their modules, classes, functions and enums, and the fields of each.
//
// The tables of Pulumi's packages are embedded and read a piece at a time, so a package that is not used costs
// nothing. Everything returned is shared, safe for concurrent use, and must not be changed.
package names

import (
	"strings"

	"github.com/cairn/cairn/state/spelling"
)

// Kind says what a member of a module is.
type Kind string

// The kinds of member.
const (
	KindModule   Kind = "module"
	KindResource Kind = "resource"
	// KindProvider is a package's Provider class, whose inputs are also the stack's "<package>:" config keys.
	KindProvider Kind = "provider"
	// KindFunction is listed once, as getThing. A program also has getThingOutput, with the same token.
	KindFunction Kind = "function"
	KindEnum     Kind = "enum"
)

// Member is one export of a module.
type Member struct {
	Name string
	Kind Kind
	// Token is what Package.Entry takes: "aws:s3/bucket:Bucket", "aws:ec2/getAmi:getAmi", "pulumi:providers:aws".
	// For a module it is the path that Package.Members takes, such as "s3".
	Token string
}

// Entry describes a resource class, a function, a provider's settings or an enum.
type Entry struct {
	Token string `json:"token"`
	Kind  Kind   `json:"kind"`
	// Native is the Terraform resource or data source type. It is empty in a built-in package.
	Native string `json:"native,omitempty"`
	// Fields holds inputs and outputs together. A resource's own id is not among them; a Terraform attribute "id"
	// that a program can set is, under another name.
	Fields *Object `json:"-"`
	// Aliases are the tokens under which Pulumi's state may hold the same resource.
	Aliases []string `json:"aliases,omitempty"`
	// AutoName is nil where Cairn chooses no name.
	AutoName *AutoName `json:"autoName,omitempty"`
	Order    Order     `json:"order,omitempty"`
	// ID lists the Terraform attributes whose values, joined by IDSeparator, are the id of a type that has no "id".
	ID          []string `json:"id,omitempty"`
	IDSeparator string   `json:"idSeparator,omitempty"`
	// Values are an enum's members.
	Values []EnumValue `json:"values,omitempty"`
	// Unchecked says that the fields were not compared with a real provider's schema.
	Unchecked bool `json:"unchecked,omitempty"`
	// Unsupported, in a table, is why the member cannot be used. Package.Entry returns it as an error.
	Unsupported string `json:"unsupported,omitempty"`
}

// Outputs returns the names of a resource's output properties, less "id" and "urn", or of a function's results.
func (e *Entry) Outputs() []string {
	var outputs []string
	for _, f := range e.Fields.Fields {
		if f.Is(Output) {
			outputs = append(outputs, f.Name)
		}
	}
	return outputs
}

// EnumValue is one member of an enum. Value is a string or a float64.
type EnumValue struct {
	Name  string `json:"n"`
	Value any    `json:"v"`
}

// Order says which half of a replace may go first.
type Order string

// The orders of a replace.
const (
	// OrderByName creates first only where Cairn generated the name.
	OrderByName Order = ""
	// CreateFirst is for a type whose id comes from the cloud, or which has no identity outside state.
	CreateFirst Order = "create-first"
	// DeleteFirst is for a type of which two cannot exist at once, whatever their names.
	DeleteFirst Order = "delete-first"
)

// Object is a set of fields, sorted by Name. Objects are shared between fields, and may contain themselves.
type Object struct {
	Fields []*Field
}

// Field is one property. Where a Terraform attribute has one name as an input and another as an output, it has
// two Fields.
type Field struct {
	// Name is the program's name, and Native is Terraform's.
	Name, Native string
	// Type is the shape that a program sees. Where it is an object or a scalar and the provider's schema has a list
	// or a set, that list holds at most one item.
	Type  Type
	Flags Flags
	// Default is the decoded JSON that Pulumi supplies when the program gives nothing, after trying
	// the environment variables in DefaultEnv.
	Default    any
	DefaultEnv []string
	// Asset is set on a field that takes an asset or an archive.
	Asset *Asset
}

// Is reports whether f has all of the flags.
func (f *Field) Is(flags Flags) bool { return f.Flags&flags == flags }

// Flags are facts about a Field.
type Flags uint16

// The facts about a Field.
const (
	Input Flags = 1 << iota
	Output
	// Required is an input that a program must give.
	Required
	// Present is an output that is never absent.
	Present
	// Secret is an output that Pulumi marks secret, whether or not the schema does.
	Secret
	Deprecated
	// Document is a string of JSON, for which a program may give an object.
	Document
	// Reference is a string for which a program may give a resource, which stands for its id.
	Reference
)

// Shape is the outermost form of a Type.
type Shape uint8

// The shapes of a Type.
const (
	ShapeAny Shape = iota
	ShapeString
	ShapeNumber
	ShapeBool
	ShapeList
	// ShapeMap has the user's own keys, which are never re-cased.
	ShapeMap
	ShapeObject
)

// Type is the shape of a value in a program.
type Type struct {
	Shape Shape
	// Elem is set for a list or a map, and Object for an object.
	Elem   *Type
	Object *Object
}

// Inner returns the object below any lists and maps, or nil.
func (t Type) Inner() *Object {
	for t.Elem != nil {
		t = *t.Elem
	}
	return t.Object
}

// Asset says how an asset or an archive reaches a Terraform attribute.
type Asset struct {
	// Archive says that the field takes an archive, packed as a zip, rather than an asset.
	Archive bool `json:"archive,omitempty"`
	// Inline says that the attribute takes the content itself, rather than the path of a file that holds it.
	Inline bool `json:"inline,omitempty"`
	// Hash is the Terraform attribute that takes the content's SHA-256 in base64, unless the program sets it.
	Hash string `json:"hash,omitempty"`
}

// ByName returns the field that a program calls name, or nil. A nil Object has no fields.
func (o *Object) ByName(name string) *Field {
	return o.find(func(f *Field) bool { return f.Name == name })
}

// ByNative returns the input or the output field (role says which) for an attribute of a real schema, or nil.
//
// Pulumi's names do not say where an underscore stands beside a digit, so in a table that no schema has checked
// "port_80" and "port80" are one name.
func (o *Object) ByNative(native string, role Flags) *Field {
	if f := o.find(func(f *Field) bool { return f.Native == native && f.Is(role) }); f != nil {
		return f
	}
	squeezed := strings.ReplaceAll(native, "_", "")
	return o.find(func(f *Field) bool { return f.Is(role) && sameLetters(f.Native, squeezed) })
}

func sameLetters(native, squeezed string) bool {
	for i := range len(native) {
		if native[i] == '_' {
			continue
		}
		if squeezed == "" || squeezed[0] != native[i] {
			return false
		}
		squeezed = squeezed[1:]
	}
	return squeezed == ""
}

func (o *Object) find(match func(*Field) bool) *Field {
	if o == nil {
		return nil
	}
	for _, f := range o.Fields {
		if match(f) {
			return f
		}
	}
	return nil
}

// Input returns the input that a program calls name, or an *spelling.UnknownError that names owner and the nearest
// inputs.
func (o *Object) Input(owner, name string) (*Field, error) {
	if f := o.ByName(name); f != nil && f.Is(Input) {
		return f, nil
	}
	var inputs []string
	for _, f := range o.Fields {
		if f.Is(Input) {
			inputs = append(inputs, f.Name)
		}
	}
	nearest := spelling.Nearest(name, inputs)
	if f := o.ByNative(name, Input); f != nil {
		nearest = []string{f.Name}
	}
	return nil, &spelling.UnknownError{Owner: owner, What: "input", Name: name, Nearest: nearest}
}
