// Package component lets a program use a component that is written in another language. The two sides share a
// monitor, and exchange values in which resources and dependencies are marked.
package component

import (
	"context"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/state/resource"
)

// Provider returns the package whose resources a package of components declares, or "" for any other package.
func Provider(pkg string) string {
	if pkg == "awsx" || pkg == "eks" {
		return "aws"
	}
	return ""
}

// Version returns the version of Pulumi's package that a package of components follows, or "" for any other package.
func Version(pkg string) string {
	return map[string]string{"awsx": "3.9.0", "eks": "4.3.0"}[pkg]
}

// Library runs the components of the packages that Provider knows. It is safe for concurrent use.
type Library interface {
	// Check explains why a type is not one of the library's.
	Check(ctx context.Context, kind resource.Type) error
	// Construct declares a component and its members, and returns once all have been answered.
	Construct(ctx context.Context, m engine.Monitor, request Request) error
}

// Request asks for one component.
type Request struct {
	// Goal is the component. Its Inputs are the arguments, and may hold references and derived values.
	Goal engine.Goal
	// Known has every resource that the arguments lead to.
	Known map[resource.URN]Resource
	// Ready is given the component once its outputs have settled, with the resources that they refer to. Members may
	// still be in flight, since one can need what the caller makes from those outputs.
	Ready func(component Resource, referred []Resource)
}

// Resource is a resource that has been answered. A component's outputs may hold references.
type Resource struct {
	engine.Result
	Custom bool
	// From says which resources each of a component's outputs comes from, apart from those that it refers to.
	From map[string][]resource.URN
}

const (
	referenceSignature = "resource"
	derivedSignature   = "derived"
)

// Reference returns a value that stands for a resource.
func Reference(urn resource.URN) resource.Value {
	return resource.From(map[string]string{resource.SignatureKey: referenceSignature, "urn": string(urn)})
}

// Referent returns the resource that v stands for, or "".
func Referent(v resource.Value) resource.URN {
	if v.Field(resource.SignatureKey).Text() != referenceSignature {
		return ""
	}
	return resource.URN(v.Field("urn").Text())
}

// Derived marks v as coming from the outputs of resources.
func Derived(v resource.Value, from []resource.URN) resource.Value {
	urns := make([]resource.Value, len(from))
	for i, urn := range from {
		urns[i] = resource.String(string(urn))
	}
	return resource.Map(map[string]resource.Value{
		resource.SignatureKey: resource.String(derivedSignature), "value": v, "from": resource.List(urns...),
	})
}

// Origin undoes Derived. Any other value comes from nothing.
func Origin(v resource.Value) (_ resource.Value, from []resource.URN) {
	if v.Field(resource.SignatureKey).Text() != derivedSignature {
		return v, nil
	}
	for _, urn := range v.Field("from").Items() {
		from = append(from, resource.URN(urn.Text()))
	}
	return v.Field("value"), from
}
