package cost

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

// Resource is a real object, as it stands or as planned.
type Resource struct {
	URN             resource.URN
	Inputs, Outputs resource.Value
	// Region is its provider's, for a resource that names none itself.
	Region string
	// Uses says which resources each input comes from.
	Uses map[string][]resource.URN
}

// Estimate is what one resource costs a month, in US dollars.
type Estimate struct {
	Monthly float64 `json:"monthly"`
	Lines   []Line  `json:"lines,omitempty"`
	// Unpriced says what Monthly leaves out for want of a price or a value.
	Unpriced []string `json:"unpriced,omitempty"`
	// Usage names the charges that depend on use, which no plan can tell.
	Usage []string `json:"usage,omitempty"`
}

// Priced reports whether any part of the resource has a price. A nil Estimate has none.
func (e *Estimate) Priced() bool { return e != nil && len(e.Lines) > 0 }

// Line is a quantity of one item.
type Line struct {
	Quantity float64 `json:"quantity"`
	Monthly  float64 `json:"monthly"`
	Price    Price   `json:"price"`
}

// Stack is resources that are priced together, since a service's size is in its task definition. Its zero value is
// empty. It is not safe for concurrent use.
type Stack struct {
	byURN map[resource.URN]*Resource
	tasks []*Resource
	// unpriced holds the one estimate that all resources of a type without a price share.
	unpriced map[resource.Type]*Estimate
}

// Add makes a resource known to the estimates of others.
func (s *Stack) Add(r *Resource) {
	if s.byURN == nil {
		s.byURN = map[resource.URN]*Resource{}
	}
	s.byURN[r.URN] = r
	if r.URN.Type() == taskDefinition {
		s.tasks = append(s.tasks, r)
	}
}

// Estimate prices one resource of a stack. It returns nil for a nil one.
func (b *Book) Estimate(r *Resource, in *Stack) *Estimate {
	if r == nil {
		return nil
	}
	m := &meter{book: b, stack: in, Estimate: &Estimate{}, properties: properties{r.Inputs, r.Outputs}, resource: r}
	m.region = r.Region
	if !m.get("region").IsNull() {
		m.region = m.get("region").Text()
	}
	kind := r.URN.Type()
	own, ok := b.findOwn(m.region, func(p project.Price) bool {
		return (p.Type == string(kind) || p.Type == kind.Short()) && m.has(p.When)
	})
	switch measure := measureOf(kind); {
	case ok:
		m.add(own, 1)
	case measure == nil:
		return in.noPrice(kind)
	default:
		measure(m)
	}
	return m.Estimate
}

func (s *Stack) noPrice(kind resource.Type) *Estimate {
	if s.unpriced == nil {
		s.unpriced = map[resource.Type]*Estimate{}
	}
	if s.unpriced[kind] == nil {
		s.unpriced[kind] = &Estimate{Unpriced: []string{"no price for " + kind.Short()}}
	}
	return s.unpriced[kind]
}

// properties reads a resource, or a block within one.
type properties struct{ inputs, outputs resource.Value }

// get prefers what the provider has settled. A value that the program leaves out and the cloud will choose is null,
// so that the cloud's documented default applies; one that the program takes from another resource is unknown.
func (p properties) get(name string) resource.Value {
	v := p.outputs.Field(name)
	emptyText := v.Kind() == resource.KindString && v.Text() == ""
	if !v.IsNull() && !v.IsUnknown() && !emptyText {
		return v
	}
	if p.inputs.IsUnknown() {
		return p.inputs
	}
	return p.inputs.Field(name)
}

func (p properties) block(name string) properties {
	if p.inputs.IsUnknown() {
		return properties{p.inputs, p.outputs.Field(name)}
	}
	return properties{p.inputs.Field(name), p.outputs.Field(name)}
}

func (p properties) has(values resource.Value) bool {
	for name, want := range values.Fields() {
		if v := p.get(name); v.IsSecret() || !v.Equal(want) && (v.Text() == "" || v.Text() != want.Text()) {
			return false
		}
	}
	return true
}

// meter gathers one Estimate.
type meter struct {
	*Estimate
	properties
	book     *Book
	stack    *Stack
	resource *Resource
	region   string
}

// leaveUnpriced notes a reason why a part of the resource has no price.
func (m *meter) leaveUnpriced(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(m.Unpriced, reason) {
		m.Unpriced = append(m.Unpriced, reason)
	}
}

func (m *meter) add(p Price, quantity float64) {
	m.Lines = append(m.Lines, Line{quantity, quantity * p.Monthly, p})
	m.Monthly += quantity * p.Monthly
}

func (m *meter) charge(item string, quantity float64) {
	switch p, ok := m.book.Find(item, m.region); {
	case ok:
		m.add(p, quantity)
	case m.region == "":
		m.leaveUnpriced("the region is not known")
	default:
		m.leaveUnpriced("no price for %s in %s", item, m.region)
	}
}

// text reads a property that a price depends on. It reports false, and notes why, if there is no value to go by. A
// secret is not used, because its price would give it away.
func (m *meter) text(p properties, name, fallback string) (string, bool) {
	switch v := p.get(name); {
	case v.IsUnknown():
		m.leaveUnpriced("%s is not known until the deploy", name)
	case v.IsSecret():
		m.leaveUnpriced("%s is secret", name)
	case v.Text() != "":
		return v.Text(), true
	case fallback != "":
		return fallback, true
	default:
		m.leaveUnpriced("%s is not set", name)
	}
	return "", false
}

func (m *meter) number(p properties, name, fallback string) (float64, bool) {
	text, ok := m.text(p, name, fallback)
	n, err := strconv.ParseUint(text, 10, 32)
	if ok && err != nil {
		m.leaveUnpriced("%s is not a whole number", name)
	}
	return float64(n), ok && err == nil
}

// chargeAbove charges for as much of a property as lies above what is included.
func (m *meter) chargeAbove(p properties, name string, included float64, item string) {
	if n, ok := m.number(p, name, "0"); ok && n > included {
		m.charge(item, n-included)
	}
}
