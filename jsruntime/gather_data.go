package jsruntime

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/jsruntime/internal/jsvm"
	"github.com/cairn/cairn/state/resource"
)

// omitted reports whether a map leaves out the field that holds n.
func (n *valueNode) omitted(p purpose) bool {
	n = n.resolved()
	if n.kind == leafNode && p == asExports {
		return jsvm.IsFunction(n.original) || goja.IsUndefined(n.original)
	}
	return n.kind == leafNode && p == asInputs && goja.IsUndefined(n.original)
}

// valueError says where in a value something is not data.
type valueError struct {
	path    resource.Path
	problem string
}

func (e *valueError) Error() string {
	if len(e.path) == 0 {
		return "the value " + e.problem
	}
	const shownSteps = 12
	if len(e.path) > shownSteps {
		return e.path[:shownSteps].String() + "… " + e.problem
	}
	return e.path.String() + " " + e.problem
}

// under puts a step in front of the path of a valueError.
func under(step resource.Step, err error) error {
	if e, ok := errors.AsType[*valueError](err); ok {
		e.path = slices.Insert(e.path, 0, step)
	}
	return err
}

// value returns n as data, with each part as secret and as unknown as its output.
func (n *valueNode) value(p purpose) (resource.Value, error) {
	switch n.kind {
	case outputNode:
		v := n.output.data
		var err error
		if n.output.unknown {
			v = resource.Unknown()
		} else if n.children != nil {
			v, err = n.children[0].value(p)
		}
		return v.SecretIf(n.output.secret), err
	case listNode:
		items := make([]resource.Value, len(n.children))
		for i := range n.children {
			var err error
			if items[i], err = n.children[i].value(p); err != nil {
				return resource.Null(), under(resource.Index(i), err)
			}
		}
		return resource.List(items...), nil
	case mapNode:
		fields := make(map[string]resource.Value, len(n.children))
		for i, key := range n.keys {
			if n.children[i].omitted(p) {
				continue
			}
			var err error
			if fields[key], err = n.children[i].value(p); err != nil {
				return resource.Null(), under(resource.Key(key), err)
			}
		}
		return resource.Map(fields), nil
	case cycleNode:
		if p != asInputs {
			return resource.Null(), nil
		}
		return resource.Null(), &valueError{problem: "contains itself"}
	case deepNode:
		problem := fmt.Sprintf("is nested more than %d deep, which is the limit", engine.MaxNesting)
		return resource.Null(), &valueError{problem: problem}
	default:
		return leafValue(n.original, p)
	}
}

// fieldsValue is value for what must be a map, or nothing. The map itself is never secret: its fields are.
func (n *valueNode) fieldsValue(p purpose) (resource.Value, error) {
	v, err := n.value(p)
	switch {
	case err != nil || v.IsUnknown():
		return v, err
	case v.Kind() != resource.KindMap && !v.IsNull():
		return v, fmt.Errorf("expected an object, and got a %s", v.Kind())
	}
	fields := make(map[string]resource.Value, v.Len())
	for key, field := range v.Fields() {
		if p != asInputs || !field.IsNull() {
			fields[key] = field
		}
	}
	return resource.Map(fields), nil
}

func leafValue(v goja.Value, p purpose) (resource.Value, error) {
	if jsvm.IsNullish(v) {
		return resource.Null(), nil
	}
	problem := "is not data: use strings, numbers, booleans, arrays and plain objects"
	if jsvm.IsFunction(v) {
		if p != asInputs {
			return resource.Null(), nil
		}
		problem = "is a function. Cairn does not serialise closures: put the code in a file, and pass that as an asset"
	} else if _, symbol := v.(*goja.Symbol); !symbol {
		switch plain := v.Export().(type) {
		case string:
			return resource.String(plain), nil
		case bool:
			return resource.Bool(plain), nil
		case int64:
			return resource.Int(plain), nil
		case *big.Int:
			return resource.Number(plain.String()), nil
		case time.Time:
			return resource.String(plain.UTC().Format("2006-01-02T15:04:05.000Z")), nil
		case []byte:
			problem = `is a Buffer: turn it into text, with toString() or toString("base64")`
		case float64:
			if !math.IsNaN(plain) && !math.IsInf(plain, 0) {
				return resource.Float(plain), nil
			}
			problem = "is " + v.String() + ", which is not a number that can be stored"
		}
	}
	if p == asOptions {
		return resource.Null(), nil
	}
	return resource.Null(), &valueError{problem: problem}
}
