package quirks

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/cairn/cairn/state/resource"
)

const (
	locationField = "location"
	groupType     = "azurerm_resource_group"
	groupFunction = "azure:core/getResourceGroup:getResourceGroup"
)

// azureLocations supplies the location that an azure program leaves out, as Pulumi's provider does.
type azureLocations struct {
	// configured is a resource group's default. It may be null.
	configured resource.Value
	invoke     Invoke
	// groups maps a group's lower-case name to its location. Azure cannot be asked about one that is only planned.
	groups sync.Map
}

// newAzureLocations takes the location out of the settings, since Terraform's provider has no such setting.
func newAzureLocations(settings resource.Value, getenv Getenv, invoke Invoke) (InputDefault, resource.Value) {
	configured := settings.Field(locationField)
	if variable := getenv("ARM_LOCATION"); variable != "" && configured.IsNull() {
		configured = resource.String(variable)
	}
	return &azureLocations{configured: configured, invoke: invoke}, settings.Without(locationField)
}

func (*azureLocations) Input() string { return locationField }

// Complete never moves an object that exists.
func (l *azureLocations) Complete(
	ctx context.Context, typeName string, inputs resource.Value, prior *resource.Object,
) (resource.Value, error) {
	location := inputs.Field(locationField)
	if location.IsNull() && prior != nil {
		location = recordedLocation(prior)
	}
	var err error
	switch {
	case typeName == groupType:
		if location.IsNull() {
			location = l.configured
		}
		if location.IsNull() {
			return inputs, errors.New("a resource group needs a location: give it one, " +
				"or run `cairn config set azure:location REGION`")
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

func recordedLocation(object *resource.Object) resource.Value {
	input, output := object.Inputs.Field(locationField), object.Outputs.Field(locationField)
	if input.IsNull() && output.Text() != "" {
		return output
	}
	return input
}

func (l *azureLocations) ofGroup(ctx context.Context, name resource.Value) (resource.Value, error) {
	if name.IsNull() || name.IsUnknown() {
		return name, nil
	}
	key := strings.ToLower(name.Text())
	if known, ok := l.groups.Load(key); ok {
		return known.(resource.Value), nil
	}
	group, err := l.invoke(ctx, groupFunction, resource.Map(map[string]resource.Value{"name": name}))
	if err != nil {
		err = fmt.Errorf("no location is given, and that of the resource group could not be read: %w", err)
		return resource.Null(), err
	}
	l.groups.Store(key, group.Field(locationField))
	return group.Field(locationField), nil
}
