package bridge

import (
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/naming"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func TestNamesAndTheOrderOfAReplace(t *testing.T) {
	text := &plugin.Type{Kind: plugin.String}
	block := &plugin.Block{Type: objectOf(map[string]*plugin.Type{"name": text, "name_prefix": text})}
	existing := &resource.Object{Outputs: parse(t, `{"name":"web-1234567"}`)}
	for _, c := range []struct {
		setting, inputs string
		order           names.Order
		prior           *resource.Object
		want            string
		distinct        bool
	}{
		{setting: `{"mode":"verbatim"}`, inputs: `{}`, want: "web"},
		{setting: `{"mode":"verbatim"}`, inputs: `{}`, order: names.CreateFirst, want: "web"},
		{setting: `{"mode":"verbatim"}`, inputs: `{}`, prior: existing, want: "web-1234567"},
		{setting: `{"mode":"disabled"}`, inputs: `{}`, prior: existing, want: "web-1234567"},
		{setting: `{"mode":"disabled"}`, inputs: `{"name":"mine"}`, want: "mine"},
		{setting: `{"mode":"disabled"}`, inputs: `{"namePrefix":"a"}`, distinct: true},
		{setting: `{"pattern":"${name}${num(2)}"}`, inputs: `{}`, want: "web", distinct: true},
		{setting: `{}`, inputs: `{}`, want: "web-", distinct: true},
		{setting: `{}`, inputs: `{}`, order: names.DeleteFirst, want: "web-"},
		{setting: `{}`, inputs: `{"name":"mine"}`, order: names.CreateFirst, want: "mine", distinct: true},
	} {
		rules, err := naming.Load(naming.Stack{Config: map[string]resource.Value{naming.Key: parse(t, c.setting)}})
		if err != nil {
			t.Fatal(err)
		}
		auto := &names.AutoName{Field: "name", Unless: []string{"namePrefix"}}
		class := newClass("a.Thing", &names.Entry{Kind: names.KindResource, AutoName: auto, Order: c.order}, block)
		request := providers.PlanRequest{URN: resource.NewURN("dev", "app", "", "a:index:Thing", "web"), Prior: c.prior}
		n, err := (&provider{Options: Options{Naming: rules}}).name(class, request, parse(t, c.inputs))
		got := n.inputs.Field("name").Text()
		if n.random {
			got = got[:min(len(got), len(c.want))]
		}
		if err != nil || got != c.want || n.distinct(class) != c.distinct {
			t.Errorf("%+v: got %v, distinct %v, and %v", c, n.inputs, n.distinct(class), err)
		}
	}
}
