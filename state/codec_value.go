package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"github.com/cairn/cairn/state/resource"
)

// Crypter seals and opens single values.
type Crypter interface {
	Seal(plain []byte) (string, error)
	Open(sealed string) ([]byte, error)
}

// A value is stored as JSON. What JSON cannot say is a map marked under resource.SignatureKey: a secret as Pulumi
// marks it, and the rest with signatures of Cairn's own. A user's map that looks marked gets literalPrefix.
const (
	ownPrefix        = "cairn:"
	unknownSignature = ownPrefix + "unknown"
	literalPrefix    = ownPrefix + "literal:"
	markedStart      = `{"` + resource.SignatureKey + `":"`
)

// encoder appends JSON to out, and keeps its first error.
type encoder struct {
	out     []byte
	crypter Crypter
	// reveal writes secrets in clear, still marked, for an export that asks for it.
	reveal bool
	depth  int
	err    error
}

func (e *encoder) raw(text string) { e.out = append(e.out, text...) }

func (e *encoder) string(text string) {
	w := jx.Writer{Buf: e.out}
	w.Str(text)
	e.out = w.Buf
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// item starts a member of the array or object being written.
func (e *encoder) item() {
	if last := e.out[len(e.out)-1]; last != '{' && last != '[' {
		e.raw(",")
	}
}

func (e *encoder) key(name string) {
	e.item()
	e.string(name)
	e.raw(":")
}

// EncodeValue returns v as JSON with its secrets sealed. The crypter is used only if v holds an opened secret.
func EncodeValue(v resource.Value, crypter Crypter) ([]byte, error) {
	e := encoder{crypter: crypter}
	e.value(v)
	return e.out, e.err
}

func (e *encoder) value(v resource.Value) {
	switch kind := v.Kind(); {
	case kind == resource.KindSealed:
		e.marked("ciphertext", v.Ciphertext())
	case v.IsSecret():
		e.secret(v)
	case kind == resource.KindString:
		e.string(v.Text())
	case kind == resource.KindNull:
		e.raw("null")
	case kind == resource.KindUnknown:
		e.raw(markedStart + unknownSignature + `"}`)
	case kind == resource.KindList || kind == resource.KindMap:
		e.container(v)
	case kind == resource.KindNumber && !isNumber(v.Text()):
		e.fail(errors.New("a number is not finite, or not written in decimal"))
	default:
		e.raw(v.Text())
	}
}

func isNumber(text string) bool {
	d := jx.DecodeStr(text)
	return d.Next() == jx.Number && d.Validate() == nil
}

func (e *encoder) container(v resource.Value) {
	// What is written must be readable, with room for the frame and record around it.
	e.depth++
	if e.depth > maxDepth-10 {
		e.fail(fmt.Errorf("a value is nested more than %d deep", maxDepth-10))
	} else if v.Kind() == resource.KindList {
		e.raw("[")
		for _, item := range v.Items() {
			e.item()
			e.value(item)
		}
		e.raw("]")
	} else {
		e.raw("{")
		for key, field := range v.Fields() {
			if key == resource.SignatureKey && looksMarked(field) {
				field = resource.String(literalPrefix + field.Text())
			}
			e.key(key)
			e.value(field)
		}
		e.raw("}")
	}
	e.depth--
}

func looksMarked(signature resource.Value) bool {
	isMark := signature.Text() == resource.SecretSignature || strings.HasPrefix(signature.Text(), ownPrefix)
	return isMark && !signature.IsSecret()
}

func (e *encoder) secret(v resource.Value) {
	if e.err != nil {
		return // asking again for a key that could not be had would repeat its prompt
	}
	plain, err := EncodeValue(v.Reveal(), nil)
	switch {
	case err != nil:
		e.fail(err)
	case e.reveal:
		e.marked("plaintext", string(plain))
	case e.crypter == nil:
		e.fail(errors.New("a secret cannot be stored without a key"))
	default:
		sealed, err := e.crypter.Seal(plain)
		e.fail(err)
		e.marked("ciphertext", sealed)
	}
}

func (e *encoder) marked(field, text string) {
	e.raw(markedStart + resource.SecretSignature + `"`)
	e.key(field)
	e.string(text)
	e.raw("}")
}

// decoder reads values and records. It keeps scratch space for each depth, since most of loading is small maps.
type decoder struct {
	scanner
	fields []map[string]resource.Value
	items  []resource.Value
	// keys lets maps with the same keys share them. It is indexed by a map's size, since the different maps of a record
	// mostly differ in size.
	keys [32]resource.Keyset
}

func newDecoder(data []byte) *decoder { return &decoder{scanner: newScanner(data)} }

// DecodeValue reads what EncodeValue wrote. Secrets stay sealed until OpenValue.
func DecodeValue(data []byte) (resource.Value, error) {
	d := newDecoder(data)
	v := d.value()
	return v, d.end()
}

func (d *decoder) value() resource.Value {
	switch d.json.Next() {
	case jx.String:
		return resource.String(d.string())
	case jx.Number:
		return resource.Number(d.number())
	case jx.Bool:
		return resource.Bool(d.bool())
	case jx.Array:
		return d.list()
	case jx.Object:
		return d.mapValue()
	default:
		d.note(d.json.Null())
		return resource.Null()
	}
}

func (d *decoder) list() resource.Value {
	from := len(d.items)
	d.array(func() {
		item := d.value()
		d.items = append(d.items, item)
	})
	list := resource.List(slices.Clone(d.items[from:])...)
	d.items = d.items[:from]
	return list
}

func (d *decoder) mapValue() resource.Value {
	for len(d.fields) <= d.depth {
		d.fields = append(d.fields, map[string]resource.Value{})
	}
	fields := d.fields[d.depth]
	if len(fields) > 256 { // clearing a map costs as much as it ever held
		fields = map[string]resource.Value{}
		d.fields[d.depth] = fields
	}
	clear(fields)
	d.object(func(key string) { fields[key] = d.value() })
	if signature := fields[resource.SignatureKey]; looksMarked(signature) {
		return d.marked(signature.Text(), fields)
	}
	return d.keys[len(fields)%len(d.keys)].Map(fields)
}

func (d *decoder) marked(signature string, fields map[string]resource.Value) resource.Value {
	literal, isLiteral := strings.CutPrefix(signature, literalPrefix)
	switch {
	case isLiteral:
		fields[resource.SignatureKey] = resource.String(literal)
		return resource.Map(fields)
	case signature == unknownSignature:
		return resource.Unknown()
	case signature != resource.SecretSignature:
		d.fail("%q marks a kind of value that this Cairn does not know", signature)
	case fields["ciphertext"].Kind() == resource.KindString:
		return resource.Sealed(fields["ciphertext"].Text())
	case fields["plaintext"].Kind() == resource.KindString:
		inner := newDecoder([]byte(fields["plaintext"].Text()))
		inner.depth = d.depth
		v := inner.value()
		if inner.end() == nil {
			return v.AsSecret()
		}
		d.fail("a secret's plaintext is not JSON")
	default:
		d.fail("a secret has neither ciphertext nor plaintext")
	}
	return resource.Null()
}
