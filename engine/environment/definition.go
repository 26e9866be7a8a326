// Package environment keeps named sets of config, secrets and variables in the state backend, in the shape of Pulumi
// ESC's YAML, and works out their values.
package environment

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
	"github.com/cairn/cairn/state/spelling"
)

type expr = expression.Expr

// The keys of `values` that mean something to Cairn.
const (
	ConfigKey    = "pulumiConfig"
	VariablesKey = "environmentVariables"
	FilesKey     = "files"
)

const (
	secretKey     = "fn::secret"
	ciphertextKey = "ciphertext"
)

// reserved names are the roots of references that do not lead into `values`.
var reserved = []string{"imports", "context", "environments"}

var namePattern = regexp.MustCompile(
	`^(?:([a-z0-9][a-z0-9_.-]{0,49})/)?` + // group
		`([a-z0-9][a-z0-9_.-]{0,49})` + // name
		`(?:@(latest|[1-9][0-9]{0,8}))?$`) // revision

// Ref names an environment, and one of its revisions unless Revision is 0.
type Ref struct {
	Name     string
	Revision int
}

// ParseRef reads "[group/]name[@revision]", in any case. The group "default" is the same as none.
func ParseRef(text string) (Ref, error) {
	m := namePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return Ref{}, fmt.Errorf("%q does not name an environment: "+
			"write name or group/name, each of up to 50 letters, "+
			"digits, '_', '-' and '.', and then @number for a revision", text)
	}
	ref := Ref{Name: m[2]}
	if m[1] != "" && m[1] != "default" {
		ref.Name = m[1] + "/" + m[2]
	}
	ref.Revision, _ = strconv.Atoi(m[3]) // absent and "latest" are 0
	return ref, nil
}

func (r Ref) String() string {
	if r.Revision == 0 {
		return r.Name
	}
	return r.Name + "@" + strconv.Itoa(r.Revision)
}

// definition is a parsed environment.
type definition struct {
	imports []imported
	values  *expr
}

type imported struct {
	at    *expr
	ref   Ref
	merge bool
}

// parseDefinition reads `imports` and `values`, or a bare list of imports as a stack file has it.
func parseDefinition(root *yaml.Node) (*definition, error) {
	e, err := expression.Parse(root)
	if err != nil {
		return nil, err
	}
	d, imports := &definition{values: &expr{Kind: expression.Map}}, e
	if e.Kind == expression.Map || e.Kind == expression.Call {
		if _, err := e.Fields("an environment", "imports", "values"); err != nil {
			return nil, err
		}
		imports = e.Field("imports")
		values, err := e.Field("values").Fields("values")
		if err != nil {
			return nil, err
		}
		d.values.Items = values
	}
	for _, value := range d.values.Items {
		if slices.Contains(reserved, value.Key) {
			return nil, value.Errorf("%q is a reserved name; choose another, or move it out of `values`", value.Key)
		}
		if meant, _ := expression.Spelling(value.Key, []string{ConfigKey, VariablesKey}); meant != value.Key {
			return nil, value.Errorf("unknown key %q; %s", value.Key, spelling.DidYouMean(strconv.Quote(meant)))
		}
	}
	if imports.IsBlank() {
		return d, nil
	}
	items := imports.Items
	if imports.Kind != expression.List {
		items = []*expr{imports}
	}
	for _, item := range items {
		one, err := parseImport(item)
		if err != nil {
			return nil, err
		}
		d.imports = append(d.imports, one)
	}
	return d, nil
}

func parseImport(e *expr) (imported, error) {
	one, name := imported{at: e, merge: true}, e.Value.Text()
	if e.Kind == expression.Map && len(e.Items) == 1 {
		name = e.Items[0].Key
		if _, err := e.Items[0].Fields("an import", "merge"); err != nil {
			return one, err
		}
		if merge := e.Items[0].Field("merge"); merge != nil {
			if merge.Value.Kind() != resource.KindBool {
				return one, merge.Errorf("merge is true or false")
			}
			one.merge = merge.Value.IsTrue()
		}
	}
	var err error
	one.ref, err = ParseRef(name)
	if err != nil {
		return one, e.Errorf("%w", err)
	}
	return one, nil
}

// placed adds the environment's name to an error, unless it has one already.
func placed(name string, err error) error {
	// A fault in an import keeps its own place, without the line that led there.
	if inner, done := errors.AsType[*Error](err); done {
		return inner
	}
	if inner, done := errors.AsType[*project.FileError](err); done {
		return inner
	}
	if at, ok := errors.AsType[*expression.Error](err); ok {
		return &Error{project.FileError{Path: name, Line: at.Line, Message: at.Err.Error()}, at.Err}
	}
	return err
}

// Error is a fault at a line of an environment, whose name is the Path.
type Error struct {
	project.FileError
	cause error
}

func (e *Error) Unwrap() []error { return []error{&e.FileError, e.cause} }
