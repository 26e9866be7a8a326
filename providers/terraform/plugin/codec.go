package plugin

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
	"github.com/cairn/cairn/state/resource"
)

// Values go straight between resource.Value and the protocol's MessagePack. An Object is a map that leaves out its
// null attributes.

// encode writes v, which must have the shape of t.
func encode(t *Type, v resource.Value) (*wire.DynamicValue, error) {
	var out bytes.Buffer
	e := encoder{Encoder: msgpack.GetEncoder()}
	defer msgpack.PutEncoder(e.Encoder)
	e.Reset(&out)
	e.value(t, v)
	return &wire.DynamicValue{Msgpack: out.Bytes()}, e.err
}

// encoder keeps its first error, and writes on regardless.
type encoder struct {
	*msgpack.Encoder
	err error
}

func (e *encoder) check(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) value(t *Type, v resource.Value) {
	switch kind := v.Kind(); {
	case kind == resource.KindNull:
		e.check(e.EncodeNil())
	case kind == resource.KindUnknown:
		e.check(e.EncodeExtHeader(0, 1))
		e.check(e.EncodeInt(0))
	case t.Kind == String && kind == resource.KindString:
		e.check(e.EncodeString(v.Text()))
	case t.Kind == Bool && kind == resource.KindBool:
		e.check(e.EncodeBool(v.IsTrue()))
	case t.Kind == Number && kind == resource.KindNumber:
		e.number(v.Text())
	case kind == resource.KindList && (t.IsSequence() || t.Kind == Tuple && v.Len() == len(t.Items)):
		e.check(e.EncodeArrayLen(v.Len()))
		for i, item := range v.Items() {
			e.value(t.item(i), item)
		}
	case t.Kind == Map && kind == resource.KindMap:
		e.check(e.EncodeMapLen(v.Len()))
		for key, field := range v.Fields() {
			e.check(e.EncodeString(key))
			e.value(t.Elem, field)
		}
	case t.Kind == Object && kind == resource.KindMap:
		e.object(t, v)
	case t.Kind == Dynamic && kind == resource.KindMap:
		e.dynamic(v)
	default:
		e.check(fmt.Errorf("a %s stands where the provider expects a %s", kind, t.Kind))
	}
}

// number writes anything but a small integer as text, which loses no digit.
func (e *encoder) number(text string) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		e.check(e.EncodeInt(n))
		return
	}
	e.check(e.EncodeString(text))
}

func (e *encoder) object(t *Type, v resource.Value) {
	e.check(e.EncodeMapLen(len(t.Attributes)))
	for _, a := range t.Attributes {
		e.check(e.EncodeString(a.Name))
		field := v.Field(a.Name)
		switch {
		case !field.IsNull() || !a.Block:
		case a.Type.IsSequence():
			field = resource.List()
		case a.Type.Kind == Map || a.group:
			field = resource.Map(nil)
		}
		e.value(a.Type, field)
	}
}

func (e *encoder) dynamic(v resource.Value) {
	spec := v.Field("type").Reveal()
	t, err := typeOf(spec)
	if err != nil {
		e.check(err)
		return
	}
	e.check(e.EncodeArrayLen(2))
	e.check(e.EncodeBytes([]byte(spec.String())))
	e.value(t, v.Field("value"))
}

func (t *Type) item(i int) *Type {
	if t.Kind == Tuple {
		return t.Items[i]
	}
	return t.Elem
}

// decode reads a value of type t. A missing one is null.
func decode(t *Type, raw *wire.DynamicValue) (resource.Value, error) {
	if len(raw.GetMsgpack()) == 0 {
		if len(raw.GetJson()) == 0 {
			return resource.Null(), nil
		}
		return resource.ParseJSON(string(raw.GetJson()))
	}
	d := decoder{msgpack.GetDecoder()}
	defer msgpack.PutDecoder(d.Decoder)
	d.Reset(bytes.NewReader(raw.GetMsgpack()))
	v, err := d.value(t)
	if err != nil {
		return v, fmt.Errorf("the provider sent a value that does not fit its own schema: %w", err)
	}
	return v, nil
}

type decoder struct{ *msgpack.Decoder }

func (d decoder) value(t *Type) (resource.Value, error) {
	code, err := d.PeekCode()
	switch {
	case err != nil:
		return resource.Null(), err
	case code == msgpcode.Nil:
		return resource.Null(), d.Skip()
	case msgpcode.IsExt(code):
		return resource.Unknown(), d.Skip()
	}
	switch t.Kind {
	case String:
		text, err := d.DecodeString()
		return resource.String(text), err
	case Bool:
		b, err := d.DecodeBool()
		return resource.Bool(b), err
	case Number:
		return d.number()
	case Map, Object:
		return d.fields(t)
	case Dynamic:
		return d.dynamic()
	default:
		return d.items(t)
	}
}

func (d decoder) number() (resource.Value, error) {
	n, err := d.DecodeInterfaceLoose()
	switch n := n.(type) {
	case int64:
		return resource.Int(n), err
	case uint64:
		return resource.Number(strconv.FormatUint(n, 10)), err
	case float64:
		// JSON has no infinity.
		return resource.Float(min(max(n, -math.MaxFloat64), math.MaxFloat64)), err
	case string:
		return resource.Number(n), err
	default:
		return resource.Null(), fmt.Errorf("a %T is not a number", n)
	}
}

func (d decoder) items(t *Type) (resource.Value, error) {
	n, err := d.DecodeArrayLen()
	if err == nil && t.Kind == Tuple && n != len(t.Items) {
		err = fmt.Errorf("a tuple of %d has %d items", len(t.Items), n)
	}
	var items []resource.Value
	for i := 0; i < n && err == nil; i++ {
		var item resource.Value
		item, err = d.value(t.item(i))
		items = append(items, item)
	}
	if t.Kind == Set {
		return resource.Set(items...), err
	}
	return resource.List(items...), err
}

func (d decoder) fields(t *Type) (resource.Value, error) {
	n, err := d.DecodeMapLen()
	if err != nil {
		return resource.Null(), err
	}
	fields := map[string]resource.Value{}
	for range n {
		key, err := d.DecodeString()
		if err != nil {
			return resource.Null(), err
		}
		inner := t.Elem
		if a := t.Attribute(key); a != nil {
			key, inner = a.Name, a.Type // every object then shares the schema's copy of the name
		}
		if inner == nil {
			return resource.Null(), fmt.Errorf("there is no attribute %q", key)
		}
		field, err := d.value(inner)
		if err != nil {
			return resource.Null(), fmt.Errorf("%s: %w", key, err)
		}
		if t.Kind == Map || !field.IsNull() {
			fields[key] = field
		}
	}
	return t.keys.Map(fields), nil
}

func (d decoder) dynamic() (resource.Value, error) {
	if _, err := d.DecodeArrayLen(); err != nil {
		return resource.Null(), err
	}
	text, err := d.DecodeString()
	if err != nil {
		return resource.Null(), err
	}
	spec, err := resource.ParseJSON(text)
	if err != nil {
		return resource.Null(), err
	}
	t, err := typeOf(spec)
	if err != nil {
		return resource.Null(), err
	}
	v, err := d.value(t)
	if err != nil || v.IsNull() || v.IsUnknown() {
		return v, err
	}
	return resource.Map(map[string]resource.Value{"type": spec, "value": v}), nil
}
