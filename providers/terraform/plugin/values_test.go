package plugin

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	ctypack "github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/providers/terraform/plugin/wire"
	"github.com/cairn/cairn/state/resource"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func parse(text string) resource.Value { return must(resource.ParseJSON(text)) }

// Terraform itself encodes with go-cty, so that is what the codec must agree with.
func TestTheCodecAgreesWithTerraforms(t *testing.T) {
	for spec, text := range map[string]string{
		`["list", "number"]`:                        `[0, -1, 255, 0.1, 0.5, -9223372036854775808, 18446744073709551615, 123456789012345678901234567890]`,
		`["set", "string"]`:                         `["", "b", "a\u0000é"]`,
		`["map", ["list", "bool"]]`:                 `{"": [], "A_b": [true, false, null], "none": null}`,
		`["tuple", ["string", ["map", "number"]]]`:  `["a", {}]`,
		`["object", {"a": "dynamic", "b": "bool"}]`: `{"a": {"type": ["set", "number"], "value": [1, 2]}}`,
	} {
		ours, theirs := must(parseType([]byte(spec))), must(ctyjson.UnmarshalType([]byte(spec)))
		want := must(ctyjson.Unmarshal([]byte(text), theirs))
		if got := must(ctypack.Unmarshal(must(encode(ours, parse(text))).GetMsgpack(), theirs)); !got.RawEquals(want) {
			t.Errorf("%s was encoded as %#v", text, got)
		}
		if got := must(decode(ours, &wire.DynamicValue{Msgpack: must(ctypack.Marshal(want, theirs))})); !got.Equal(parse(text)) {
			t.Errorf("%s was decoded as %v", text, got)
		}
	}

	text := &Type{Kind: String}
	refined := cty.UnknownVal(cty.String).Refine().NotNull().StringPrefix("arn:").NewValue()
	if got := must(decode(text, &wire.DynamicValue{Msgpack: must(ctypack.Marshal(refined, cty.String))})); !got.IsUnknown() {
		t.Errorf("a refined unknown was decoded as %v", got)
	}
	if got := must(ctypack.Unmarshal(must(encode(text, resource.Unknown())).GetMsgpack(), cty.String)); got.IsKnown() {
		t.Errorf("an unknown was encoded as %#v", got)
	}
	if _, err := decode(text, &wire.DynamicValue{Msgpack: must(ctypack.Marshal(cty.True, cty.Bool))}); err == nil {
		t.Error("a boolean was decoded as a string")
	}
}

func TestProtocol5SaysWriteOnlyInAnotherField(t *testing.T) {
	data := must(proto.Marshal(&wire.Schema_Attribute{Name: "pin", Type: []byte(`"string"`)}))
	data = must(proto.MarshalOptions{}.MarshalAppend(data, &wire.Attribute5{WriteOnly: true, DeprecationMessage: "gone"}))
	var raw wire.Schema_Attribute
	must(0, proto.Unmarshal(data, &raw))
	if a := must(parseAttribute(&raw)); !a.WriteOnly || a.Type.Kind != String {
		t.Errorf("got %+v", a)
	}
}

func TestPropose(t *testing.T) {
	text := &Type{Kind: String}
	inner := &Type{Kind: Object, Nested: true, Attributes: []*Attribute{{Name: "given", Type: text, Optional: true}, {Name: "made", Type: text, Computed: true}}}
	object := &Type{Kind: Object, Nested: true, Attributes: []*Attribute{
		{Name: "either", Type: text, Optional: true, Computed: true},
		{Name: "id", Type: text, Computed: true},
		{Name: "list", Type: &Type{Kind: List, Elem: inner}, Optional: true, Block: true},
		{Name: "map", Type: &Type{Kind: Map, Elem: inner}, Optional: true},
		{Name: "one", Type: inner, Optional: true, Computed: true},
		{Name: "plain", Type: text, Optional: true},
		{Name: "set", Type: &Type{Kind: Set, Elem: inner}, Optional: true},
		{Name: "write", Type: text, Optional: true, WriteOnly: true},
	}}
	const a, b = `{"given":"a","made":"1"}`, `{"given":"b","made":"2"}`
	for _, c := range []struct{ name, prior, config, want string }{
		{"a create", `null`, `{"plain":"x","write":"x"}`, `{"plain":"x"}`},
		{"a delete", `{"id":"1"}`, `null`, `null`},
		{"only what is computed is kept", `{"id":"1","either":"e","plain":"p"}`, `{}`, `{"either":"e","id":"1"}`},
		{"the configuration wins", `{"either":"e"}`, `{"either":"f"}`, `{"either":"f"}`},
		{"lists pair by position", `{"list":[` + a + `]}`, `{"list":[{"given":"b"},{}]}`, `{"list":[{"given":"b","made":"1"},{}]}`},
		{"maps pair by key", `{"map":{"k":` + a + `}}`, `{"map":{"k":{},"l":{}}}`, `{"map":{"k":{"made":"1"},"l":{}}}`},
		{"sets pair by content", `{"set":[` + a + `,` + b + `]}`, `{"set":[{"given":"b"},{"given":"c"}]}`, `{"set":[` + b + `,{"given":"c"}]}`},
		{"a computed object is kept", `{"one":{"made":"1"}}`, `{}`, `{"one":{"made":"1"}}`},
		{"a configured object is removed", `{"one":` + a + `}`, `{}`, `{}`},
	} {
		if got := propose(object, parse(c.prior), parse(c.config)).String(); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
