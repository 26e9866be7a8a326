package quirks

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func TestKeepAttributionLabel(t *testing.T) {
	spell := strings.NewReplacer("P", `"goog-pulumi-provisioned":"true"`, "T", `"goog-terraform-provisioned":"true"`,
		"E:", `"effective_labels":`, "M:", `"terraform_labels":`).Replace
	for _, c := range []struct{ name, prior, planned, want string }{
		{"made by Pulumi", `{E:{P},M:{P}}`, `{E:{},M:{}}`, `{E:{P},M:{}}`},
		{"nested", `{"metadata":[{E:{P},M:{P}}]}`, `{"metadata":[{}]}`, `{"metadata":[{E:{P},M:{}}]}`},
		{"every object is to be labelled", `{E:{P},M:{P}}`, `{E:{T},M:{T}}`, `{E:{P,T},M:{T}}`},
		{"among the default labels", `{E:{P},M:{P}}`, `{E:{P},M:{P}}`, `{E:{P},M:{P}}`},
		{"dropped by the program", `{E:{P},"labels":{P},M:{P}}`, `{}`, `{E:{P},"labels":{P},M:{P}}`},
		{"made by Cairn", `{E:{T},M:{T}}`, `{E:{},M:{}}`, `{E:{T},M:{T}}`},
		{"made by hand", `{E:{}}`, `{E:{T},M:{T}}`, `{E:{}}`},
	} {
		got := keepAttributionLabel(parse(t, spell(c.prior)), parse(t, spell(c.planned)))
		if got.String() != spell(c.want) {
			t.Errorf("%s: got %v, want %s", c.name, got, spell(c.want))
		}
	}
}

func parse(t *testing.T, text string) resource.Value {
	t.Helper()
	v, ok := resource.String(text).Document()
	if !ok {
		t.Fatalf("%s is not JSON", text)
	}
	return v
}
