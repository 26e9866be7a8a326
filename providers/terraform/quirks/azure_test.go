package quirks

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

func TestAnAzureLocationComesFromTheGroupOrTheConfig(t *testing.T) {
	type fields = map[string]any
	const network = "azurerm_virtual_network"
	azure := func(_ context.Context, token string, args resource.Value) (resource.Value, error) {
		if entry, err := names.ByName("azure").Entry(token); err != nil || entry.Native != groupType {
			t.Errorf("%s does not read a resource group: %v", token, err)
		}
		if args.Field("name").Text() != "outside" {
			return resource.Null(), errors.New("not found")
		}
		return resource.From(fields{"location": "japaneast"}), nil
	}
	env := func(name string) string { return map[string]string{"ARM_LOCATION": "uksouth"}[name] }
	l, rest := newAzureLocations(resource.From(fields{"location": "westeurope", "tenantId": "t"}), env, azure)
	if !rest.Equal(resource.From(fields{"tenantId": "t"})) {
		t.Errorf("the provider is given %v", rest)
	}
	fromEnv, _ := newAzureLocations(resource.Null(), env, azure)
	unset, _ := newAzureLocations(resource.Map(nil), func(string) string { return "" }, azure)
	existing := &resource.Object{Outputs: resource.From(fields{"location": "eastus"})}

	for _, c := range []struct {
		l           InputDefault
		native      string
		inputs      fields
		prior       *resource.Object
		want, fault string
	}{
		{l, groupType, fields{"name": "App"}, nil, "westeurope", ""},
		{l, groupType, fields{"name": "own", "location": "westus"}, existing, "westus", ""},
		{l, groupType, fields{"name": "old"}, existing, "eastus", ""},
		{fromEnv, groupType, fields{"name": "app"}, nil, "uksouth", ""},
		{unset, groupType, fields{"name": "app"}, nil, "", "azure:location"},
		{l, network, fields{"resourceGroupName": "app"}, nil, "westeurope", ""},
		{l, network, fields{"resourceGroupName": "old"}, nil, "eastus", ""},
		{l, network, fields{"resourceGroupName": "own"}, existing, "eastus", ""},
		{l, network, fields{"resourceGroupName": "own", "location": "uaenorth"}, nil, "uaenorth", ""},
		{l, network, fields{"resourceGroupName": "outside"}, nil, "japaneast", ""},
		{l, network, fields{"resourceGroupName": "gone"}, nil, "", "resource group could not be read"},
		{l, network, fields{}, nil, "", ""},
	} {
		got, err := c.l.Complete(t.Context(), c.native, resource.From(c.inputs), c.prior)
		if got.Field(locationField).Text() != c.want || (err != nil) != (c.fault != "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s %v: got %v, %v", c.native, c.inputs, got, err)
		}
	}
	pending := resource.Map(nil).With("resourceGroupName", resource.Unknown())
	if got, err := l.Complete(t.Context(), network, pending, nil); err != nil || !got.Field(locationField).IsUnknown() {
		t.Errorf("in a group that is not known: got %v, %v", got, err)
	}
}
