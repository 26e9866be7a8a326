package cost

import (
	"math"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// Report is a stack's monthly cost in US dollars, before and after a plan.
type Report struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Delta sums the changes that are known.
	Delta float64 `json:"change"`
	// Unpriced counts the resources that After leaves out, wholly or in part.
	Unpriced  int       `json:"unpriced"`
	Resources []*Change `json:"resources"`

	byKey map[plan.Key]*Change
}

// Change is one resource's cost. Before is nil for a new resource, and After for one that is deleted.
type Change struct {
	Key    plan.Key     `json:"-"`
	URN    resource.URN `json:"urn"`
	Before *Estimate    `json:"before"`
	After  *Estimate    `json:"after"`
}

// Priced reports whether either side has a price. A nil Change has none.
func (c *Change) Priced() bool { return c != nil && (c.Before.Priced() || c.After.Priced()) }

// Delta returns the change in the monthly cost. It is not known if a side that exists has no price for its main
// item: a move to an instance type without a price is no saving.
func (c *Change) Delta() (delta float64, known bool) {
	switch {
	case !c.Priced():
		return 0, false
	case c.Before == nil:
		return c.After.Monthly, true
	case c.After == nil:
		return -c.Before.Monthly, true
	case c.Before.mainItem() != c.After.mainItem():
		return 0, false
	}
	return c.After.Monthly - c.Before.Monthly, true
}

// mainItem returns the kind of the first line, such as "rds".
func (e *Estimate) mainItem() string {
	if !e.Priced() {
		return ""
	}
	kind, _, _ := strings.Cut(e.Lines[0].Price.Item, "/")
	return kind
}

// Of returns the cost of a change to a real object, and otherwise nil. A nil Report has none.
func (r *Report) Of(key plan.Key) *Change {
	if r == nil {
		return nil
	}
	return r.byKey[key]
}

// Priced reports whether any resource has a price.
func (r *Report) Priced() bool {
	for i := 0; r != nil && i < len(r.Resources); i++ {
		if r.Resources[i].Priced() {
			return true
		}
	}
	return false
}

// Review prices a plan's changes. One that is held costs what it did before.
func (b *Book) Review(changes []*plan.Change) *Report {
	type sides struct {
		change        *plan.Change
		before, after *Resource
	}
	var all []sides
	var old, next Stack
	regions := providerRegions(changes)
	for _, c := range changes {
		if c.Role != plan.Object || c.Op == plan.Read {
			continue
		}
		s, region := sides{change: c}, regions[c.URN.Type().Package()]
		if !c.Before.IsNull() && c.Op != plan.Create {
			s.before = &Resource{c.URN, recordedInputs(c), c.Before, region, c.PropertyDependencies}
			old.Add(s.before)
		}
		switch {
		case c.Held != "" || c.Op == plan.Undetermined:
			s.after = s.before
		case c.Op != plan.Delete:
			s.after = &Resource{c.URN, c.Inputs, c.After, region, c.PropertyDependencies}
		}
		if s.after != nil {
			next.Add(s.after)
		}
		if s.before != nil || s.after != nil {
			all = append(all, s)
		}
	}
	report := &Report{Resources: []*Change{}, byKey: map[plan.Key]*Change{}}
	for _, s := range all {
		report.add(&Change{s.change.Key, s.change.URN, b.Estimate(s.before, &old), b.Estimate(s.after, &next)})
	}
	return report
}

func (r *Report) add(c *Change) {
	if c.Before != nil {
		r.Before += c.Before.Monthly
	}
	if c.After != nil {
		r.After += c.After.Monthly
		r.Unpriced += min(len(c.After.Unpriced), 1)
	}
	delta, _ := c.Delta()
	r.Delta += delta
	r.Resources, r.byKey[c.Key] = append(r.Resources, c), c
}

// recordedInputs stands in for the recorded inputs, which a change does not carry: each input that is given now,
// as the recorded outputs have it.
func recordedInputs(c *plan.Change) resource.Value {
	if c.Op == plan.Same || c.Op == plan.Delete {
		return c.Inputs
	}
	inputs := map[string]resource.Value{}
	for name := range c.Inputs.Fields() {
		inputs[name] = c.Before.Field(name)
	}
	return resource.Map(inputs)
}

// providerRegions returns each package's region, where all of its provider configurations agree on one.
func providerRegions(changes []*plan.Change) map[string]string {
	regions := map[string]string{}
	for _, c := range changes {
		if c.Role != plan.Provider {
			continue
		}
		pkg, region := c.URN.Type().Package(), c.Inputs.Field("region").Text()
		if other, seen := regions[pkg]; seen && other != region {
			region = ""
		}
		regions[pkg] = region
	}
	return regions
}

// Dollars spells an amount: "$1,204.50", "-$3.00".
func Dollars(amount float64) string {
	cents := math.Round(amount * 100)
	text := message.NewPrinter(language.AmericanEnglish).Sprintf("$%.2f", math.Abs(cents)/100)
	if cents < 0 {
		return "-" + text
	}
	return text
}

// Deployed prices what state holds, as a plan that changes nothing.
func (b *Book) Deployed(records []*resource.Record) *Report {
	var changes []*plan.Change
	for _, r := range records {
		c := &plan.Change{
			Key: plan.Key(r.URN), URN: r.URN, Op: plan.Same, Role: plan.Object,
			Inputs: r.Inputs, Before: r.Outputs, After: r.Outputs,
		}
		if r.URN.Type().IsProvider() {
			c.Role = plan.Provider
		} else if !r.Managed() {
			continue
		}
		changes = append(changes, c)
	}
	return b.Review(changes)
}
