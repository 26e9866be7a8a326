package engine

import (
	"sync"

	"github.com/cairn/cairn/state/resource"
)

// A program and a component in another language exchange values with two marks in them. A reference stands for a whole
// resource, and a derived value says which resources it comes from. Neither may reach Register or Invoke, which take
// plain data: see PlainValue.

const (
	referenceSignature = "resource"
	derivedSignature   = "derived"
)

// Reference returns a value that stands for a resource. Monitor.Lookup has the resource itself.
func Reference(urn resource.URN) resource.Value {
	return resource.From(map[string]string{resource.SignatureKey: referenceSignature, "urn": string(urn)})
}

// ReferencedURN returns the resource that v stands for, or "" if v is not a reference.
func ReferencedURN(v resource.Value) resource.URN {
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

// SplitDerived undoes Derived. It returns any other value as it is, with no resources.
func SplitDerived(v resource.Value) (_ resource.Value, from []resource.URN) {
	if v.Field(resource.SignatureKey).Text() != derivedSignature {
		return v, nil
	}
	for _, urn := range v.Field("from").Items() {
		from = append(from, resource.URN(urn.Text()))
	}
	return v.Field("value"), from
}

// PlainValue removes the marks from v. A reference becomes its resource's id, or the URN of a component.
func PlainValue(m Monitor, v resource.Value) resource.Value {
	v, _ = SplitDerived(v)
	target, isReference := Dereference(m, v)
	switch {
	case !isReference:
		return v.MapChildren(func(_ resource.Step, child resource.Value) resource.Value { return PlainValue(m, child) })
	case target.Custom:
		return target.ID.SecretIf(v.IsSecret())
	default:
		return resource.String(string(target.URN)).SecretIf(v.IsSecret())
	}
}

// Dereference returns the resource that v stands for, if v is a reference to one that has been answered.
func Dereference(m Monitor, v resource.Value) (Resource, bool) {
	urn := ReferencedURN(v)
	if urn == "" {
		return Resource{}, false
	}
	return m.Lookup(urn)
}

// Resource is a resource that has been answered, as a reference leads to it.
type Resource struct {
	// Result is the answer to its goal. The Outputs of a remote component may hold references.
	Result
	Custom bool
	// OutputDependencies says which resources each output of a remote component comes from, apart from those that the
	// output refers to.
	OutputDependencies map[string][]resource.URN
	// Registered is what RegisterOutputs has given a component so far, or null.
	Registered resource.Value
}

// Answers remembers resources for a Monitor's Lookup. Its zero value is empty, and it is safe for concurrent use.
type Answers struct {
	mu        sync.RWMutex
	resources map[resource.URN]*Resource
}

// Add remembers a resource. Call it before the program gets the answer.
func (a *Answers) Add(r Resource) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.resources == nil {
		a.resources = map[resource.URN]*Resource{}
	}
	a.resources[r.URN] = &r
}

// SetRegistered notes the outputs that a component has registered.
func (a *Answers) SetRegistered(urn resource.URN, outputs resource.Value) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if r := a.resources[urn]; r != nil && !r.Custom {
		r.Registered = outputs
	}
}

// Lookup returns a resource that was added.
func (a *Answers) Lookup(urn resource.URN) (Resource, bool) {
	a.mu.RLock()
	defer a.mu.RUnlock()
	if r := a.resources[urn]; r != nil {
		return *r, true
	}
	return Resource{}, false
}
