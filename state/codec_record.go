package state

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/cairn/cairn/state/resource"
)

// decodeRecord leaves secrets sealed.
func decodeRecord(data []byte) (*resource.Record, error) {
	d := newDecoder(data)
	r := d.record()
	return r, d.end()
}

// The field methods leave out zero values.

func (e *encoder) textField(name, text string) {
	if text != "" {
		e.key(name)
		e.string(text)
	}
}

func (e *encoder) flagField(name string, set bool) {
	if set {
		e.key(name)
		e.raw("true")
	}
}

func (e *encoder) intField(name string, n int64) {
	if n != 0 {
		e.key(name)
		e.out = strconv.AppendInt(e.out, n, 10)
	}
}

func (e *encoder) timeField(name string, t time.Time) {
	if !t.IsZero() {
		e.textField(name, t.UTC().Format(time.RFC3339Nano))
	}
}

func (e *encoder) valueField(name string, v resource.Value) {
	if !v.IsZero() {
		e.key(name)
		e.value(v)
	}
}

func listField[T any](e *encoder, name string, items []T, write func(T)) {
	if len(items) > 0 {
		e.key(name)
		writeList(e, items, write)
	}
}

func writeList[T any](e *encoder, items []T, write func(T)) {
	e.raw("[")
	for _, item := range items {
		e.item()
		write(item)
	}
	e.raw("]")
}

func (e *encoder) instance(i resource.Instance) { e.string(string(i)) }

func (e *encoder) record(r *resource.Record) {
	e.raw("{")
	e.textField("instance", string(r.Instance))
	e.textField("urn", string(r.URN))
	e.textField("status", string(r.Status))
	e.flagField("custom", r.Custom)
	e.flagField("external", r.External)
	e.valueField("id", r.ID)
	e.valueField("inputs", r.Inputs)
	e.valueField("outputs", r.Outputs)
	e.valueField("native", r.Native)
	e.textField("needs", r.Needs)
	e.textField("version", r.Version)
	e.textField("providerKind", r.ProviderKind)
	e.textField("providerSource", r.ProviderSource)
	e.edges(r)
	e.options(r)
	e.textField("file", r.Source.File)
	e.intField("line", int64(r.Source.Line))
	e.intField("column", int64(r.Source.Column))
	e.timeField("created", r.Created)
	e.timeField("modified", r.Modified)
	e.raw("}")
}

func (e *encoder) edges(r *resource.Record) {
	e.textField("parent", string(r.Parent))
	e.textField("provider", string(r.Provider))
	e.textField("deletedWith", string(r.DeletedWith))
	listField(e, "dependencies", r.Dependencies, e.instance)
	if len(r.PropertyDependencies) > 0 {
		e.key("propertyDependencies")
		e.raw("{")
		for _, property := range slices.Sorted(maps.Keys(r.PropertyDependencies)) {
			e.key(property)
			writeList(e, r.PropertyDependencies[property], e.instance)
		}
		e.raw("}")
	}
}

func (e *encoder) options(r *resource.Record) {
	e.flagField("protect", r.Protect)
	e.flagField("retainOnDelete", r.RetainOnDelete)
	e.flagField("inApply", r.InApply)
	listField(e, "secretOutputs", r.SecretOutputs, e.string)
	listField(e, "ignoreChanges", r.IgnoreChanges, func(p resource.Path) { e.string(p.String()) })
	e.intField("createTimeout", int64(r.Timeouts.Create))
	e.intField("updateTimeout", int64(r.Timeouts.Update))
	e.intField("deleteTimeout", int64(r.Timeouts.Delete))
}

func (e *encoder) operation(op Operation) {
	e.raw("{")
	e.textField("action", string(op.Action))
	e.key("record")
	e.record(op.Record)
	e.textField("replaces", string(op.Replaces))
	e.flagField("recreate", op.Recreate)
	e.timeField("started", op.Started)
	e.raw("}")
}

func (e *encoder) entry(entry Entry) {
	e.raw("{")
	e.textField("kind", string(entry.Kind))
	if entry.Operation != nil && entry.Operation.Record != nil {
		e.key("operation")
		e.operation(*entry.Operation)
	}
	e.textField("instance", string(entry.Instance))
	listField(e, "put", entry.Put, e.record)
	listField(e, "remove", entry.Remove, e.instance)
	e.raw("}")
}

func readList[T any](d *decoder, read func() T) (items []T) {
	d.array(func() { items = append(items, read()) })
	return items
}

func (d *decoder) instance() resource.Instance { return resource.Instance(d.string()) }

func (d *decoder) time() time.Time {
	t, err := time.Parse(time.RFC3339Nano, d.string())
	if err != nil {
		d.fail("%w", err)
	}
	return t
}

func (d *decoder) path() resource.Path { return lenientPath(d.string()) }

// lenientPath never fails: a path that another release or tool accepted must not make a whole state unreadable.
func lenientPath(text string) resource.Path {
	if path, err := resource.ParsePath(text); err == nil {
		return path
	}
	return resource.Keys(text)
}

// record skips fields that it does not know. A field that an older Cairn must not ignore comes with a new format.
func (d *decoder) record() *resource.Record {
	r := &resource.Record{}
	d.object(func(key string) {
		if !d.objectField(r, key) && !d.edgeField(r, key) && !d.optionField(r, key) {
			d.value()
		}
	})
	return r
}

func (d *decoder) objectField(r *resource.Record, key string) bool {
	switch key {
	case "instance":
		r.Instance = d.instance()
	case "urn":
		r.URN = resource.URN(d.string())
	case "status":
		r.Status = resource.Status(d.string())
	case "custom":
		r.Custom = d.bool()
	case "external":
		r.External = d.bool()
	case "id":
		r.ID = d.value()
	case "inputs":
		r.Inputs = d.value()
	case "outputs":
		r.Outputs = d.value()
	case "native":
		r.Native = d.value()
	case "needs":
		r.Needs = d.string()
	case "version":
		r.Version = d.string()
	case "providerKind":
		r.ProviderKind = d.string()
	case "providerSource":
		r.ProviderSource = d.string()
	case "created":
		r.Created = d.time()
	case "modified":
		r.Modified = d.time()
	default:
		return false
	}
	return true
}

func (d *decoder) edgeField(r *resource.Record, key string) bool {
	switch key {
	case "parent":
		r.Parent = d.instance()
	case "provider":
		r.Provider = d.instance()
	case "deletedWith":
		r.DeletedWith = d.instance()
	case "dependencies":
		r.Dependencies = readList(d, d.instance)
	case "propertyDependencies":
		r.PropertyDependencies = map[string][]resource.Instance{}
		d.object(func(property string) { r.PropertyDependencies[property] = readList(d, d.instance) })
	default:
		return false
	}
	return true
}

func (d *decoder) optionField(r *resource.Record, key string) bool {
	switch key {
	case "protect":
		r.Protect = d.bool()
	case "retainOnDelete":
		r.RetainOnDelete = d.bool()
	case "inApply":
		r.InApply = d.bool()
	case "secretOutputs":
		r.SecretOutputs = readList(d, d.string)
	case "ignoreChanges":
		r.IgnoreChanges = readList(d, d.path)
	case "createTimeout":
		r.Timeouts.Create = time.Duration(d.int())
	case "updateTimeout":
		r.Timeouts.Update = time.Duration(d.int())
	case "deleteTimeout":
		r.Timeouts.Delete = time.Duration(d.int())
	case "file":
		r.Source.File = d.string()
	case "line":
		r.Source.Line = int(d.int())
	case "column":
		r.Source.Column = int(d.int())
	default:
		return false
	}
	return true
}

func (d *decoder) operation() (op Operation) {
	d.object(func(key string) {
		switch key {
		case "action":
			op.Action = Action(d.string())
		case "record":
			op.Record = d.record()
		case "replaces":
			op.Replaces = d.instance()
		case "recreate":
			op.Recreate = d.bool()
		case "started":
			op.Started = d.time()
		default:
			d.value()
		}
	})
	if op.Record == nil {
		d.fail("an operation has no record")
	}
	return op
}

func (d *decoder) entry() (entry Entry) {
	d.object(func(key string) {
		switch key {
		case "kind":
			entry.Kind = EntryKind(d.string())
		case "operation":
			entry.Operation = new(d.operation())
		case "instance":
			entry.Instance = d.instance()
		case "put":
			entry.Put = readList(d, d.record)
		case "remove":
			entry.Remove = readList(d, d.instance)
		default:
			d.value()
		}
	})
	return entry
}
