package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/cairn/cairn/state/resource"
)

const (
	azurePackage  = "azure"
	locationField = "location"
	groupType     = "azurerm_resource_group"
	groupFunction = "azure:core/getResourceGroup:getResourceGroup"
)

type invoker func(ctx context.Context, token string, args resource.Value) (resource.Value, error)

// locations supplies the location that an azure program leaves out, as Pulumi's provider does.
type locations struct {
	// configured is a resource group's default. It may be null.
	configured resource.Value
	invoke     invoker
	// groups maps a lower-case name to a location. In a preview Azure cannot be asked about a group that is only planned.
	groups sync.Map
}

// newLocations takes the location out of a provider's settings, since Terraform's provider has no such setting.
func newLocations(config resource.Value, env []string, invoke invoker) (*locations, resource.Value) {
	l := &locations{configured: config.Field(locationField), invoke: invoke}
	if l.configured.IsNull() {
		l.configured = fromEnvironment([]string{"ARM_LOCATION"}, env)
	}
	return l, config.Without(locationField)
}

// complete returns the inputs of a type that takes a location. A default never moves an object that exists.
func (l *locations) complete(ctx context.Context, native string, inputs resource.Value, prior *resource.Object) (resource.Value, error) {
	location := inputs.Field(locationField)
	if location.IsNull() && prior != nil {
		if location = prior.Inputs.Field(locationField); location.IsNull() && prior.Outputs.Field(locationField).Text() != "" {
			location = prior.Outputs.Field(locationField)
		}
	}
	var err error
	switch {
	case native == groupType:
		if location.IsNull() {
			location = l.configured
		}
		if location.IsNull() {
			return inputs, errors.New("a resource group needs a location: give it one, or run `cairn config set azure:location REGION`")
		}
		l.groups.Store(strings.ToLower(inputs.Field("name").Text()), location)
	case location.IsNull():
		location, err = l.ofGroup(ctx, inputs.Field("resourceGroupName"))
	}
	if err != nil || location.IsNull() {
		return inputs, err
	}
	return inputs.With(locationField, location), nil
}

func (l *locations) ofGroup(ctx context.Context, name resource.Value) (resource.Value, error) {
	if name.IsNull() || name.IsUnknown() {
		return name, nil
	}
	key := strings.ToLower(name.Text())
	if known, ok := l.groups.Load(key); ok {
		return known.(resource.Value), nil
	}
	group, err := l.invoke(ctx, groupFunction, resource.Map(map[string]resource.Value{"name": name}))
	if err != nil {
		return resource.Null(), fmt.Errorf("no location is given, and that of the resource group could not be read: %w", err)
	}
	l.groups.Store(key, group.Field(locationField))
	return group.Field(locationField), nil
}
