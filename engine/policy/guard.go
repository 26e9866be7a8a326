package policy

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
	"github.com/cairn/cairn/state/resource"
)

// Binding is a configured pack, with the exemptions that whoever bound it allows.
type Binding struct {
	Pack       Pack
	Exemptions []project.Exemption
}

// Covers reports whether a list of patterns for "stack" or "project/stack" takes in a stack. An empty one does.
// A pattern that misses only by case is an error, since a slip of that kind would silently unbind a pack.
func Covers(patterns []string, projectName, stack string) (bool, error) {
	covered, nearly := len(patterns) == 0, ""
	for _, pattern := range patterns {
		name := stack
		if strings.Contains(pattern, "/") {
			name = projectName + "/" + stack
		}
		matched, err := path.Match(pattern, name)
		if err != nil {
			return false, fmt.Errorf("%q is not a pattern of stacks: write a name, with * for any text", pattern)
		}
		covered = covered || matched
		if folded, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name)); folded {
			nearly = pattern
		}
	}
	if !covered && nearly != "" {
		return false, fmt.Errorf("%q under stacks: matches %s/%s only if case is ignored; spell it as the stack is",
			nearly, projectName, stack)
	}
	return covered, nil
}

// Guard is the engine.Policy of one run.
type Guard struct {
	bindings []Binding
	book     *cost.Book
	now      time.Time

	mu        sync.Mutex
	planned   cost.Stack
	estimates map[resource.URN]*cost.Estimate
	spend     Spend
	// deferredFixes has a ruleOnResource for each fix that waits for a value which the preview does not know. The
	// preview skips that rule's check, which would only report what the fix will correct during up.
	deferredFixes sync.Map
}

type ruleOnResource struct {
	binding *Binding
	rule    string
	urn     resource.URN
}

// New returns the policy for one run on a snapshot. Exemptions are held against now.
func New(bindings []Binding, book *cost.Book, snapshot *state.Snapshot, now time.Time) *Guard {
	g := &Guard{bindings: bindings, book: book, now: now, estimates: map[resource.URN]*cost.Estimate{}}
	g.spend.Before = book.Deployed(snapshot.Records).After
	return g
}

// Remediate implements engine.Policy. Each fix sees what the one before it made.
func (g *Guard) Remediate(ctx context.Context, s engine.Subject) (resource.Value, []plan.Violation, error) {
	var violations []plan.Violation
	for b, rule := range g.rules {
		_, exempt := g.exemption(b, rule, s.URN)
		if exempt || rule.Fix == nil || rule.Level != Remediate || !rule.concerns(s) {
			continue
		}
		verdict, err := rule.Fix(ctx, Call{Subject: Subject{Subject: s}, Config: rule.config})
		if err != nil {
			return s.Inputs, nil, crashed(b, rule, err)
		}
		if verdict.Unknown != "" {
			g.deferredFixes.Store(ruleOnResource{b, rule.Name, s.URN}, true)
			violations = append(violations, g.violations(b, rule, s.URN, verdict)...)
			continue
		}
		if verdict.Inputs.IsNull() || verdict.Inputs.Identical(s.Inputs) {
			continue
		}
		var paths []string
		for _, d := range resource.Diff(s.Inputs, verdict.Inputs) {
			if !d.Old.Equal(d.New) {
				paths = append(paths, d.Path.String())
			}
		}
		s.Inputs = verdict.Inputs
		if paths != nil {
			violations = append(violations, plan.Violation{
				Pack: b.Pack.Name, Policy: rule.Name, Level: plan.Remediated, URN: s.URN,
				Message: "changed " + strings.Join(paths, ", "),
			})
		}
	}
	return s.Inputs, violations, nil
}

// CheckResource implements engine.Policy.
func (g *Guard) CheckResource(ctx context.Context, s engine.Subject) ([]plan.Violation, error) {
	subject, spend := g.price(s)
	return g.check(ctx, Call{Subject: subject, Spend: spend}, func(rule Rule) Check {
		if !rule.concerns(s) {
			return nil
		}
		return rule.Resource
	})
}

// CheckStack implements engine.Policy.
func (g *Guard) CheckStack(ctx context.Context, subjects []engine.Subject) ([]plan.Violation, error) {
	// The total is worked out afresh, since a change that was priced earlier may have been left out since.
	whole := &Guard{book: g.book, estimates: map[resource.URN]*cost.Estimate{}, spend: Spend{Before: g.spend.Before}}
	call := Call{Spend: whole.spend}
	for _, s := range subjects {
		var subject Subject
		subject, call.Spend = whole.price(s)
		call.Subjects, call.Preview = append(call.Subjects, subject), s.Preview
	}
	return g.check(ctx, call, func(rule Rule) Check { return rule.Stack })
}

func (g *Guard) check(ctx context.Context, call Call, pick func(Rule) Check) ([]plan.Violation, error) {
	var violations []plan.Violation
	for b, rule := range g.rules {
		check := pick(rule)
		_, fixDeferred := g.deferredFixes.Load(ruleOnResource{b, rule.Name, call.URN})
		if check == nil || fixDeferred && call.Preview {
			continue
		}
		call.Config = rule.config
		verdict, err := check(ctx, call)
		if err != nil {
			return nil, crashed(b, rule, err)
		}
		violations = append(violations, g.violations(b, rule, call.URN, verdict)...)
	}
	return violations, nil
}

// rules yields the rules that are switched on.
func (g *Guard) rules(yield func(*Binding, Rule) bool) {
	for i := range g.bindings {
		for _, rule := range g.bindings[i].Pack.Rules {
			if rule.Level != Disabled && !yield(&g.bindings[i], rule) {
				return
			}
		}
	}
}

// concerns reports whether a rule applies to a resource. None applies to an object that the program only reads, since
// the program cannot correct it.
func (r Rule) concerns(s engine.Subject) bool {
	return s.Goal.ReadID.IsNull() && (r.Type == "" || r.Type == s.URN.Type())
}

func crashed(b *Binding, rule Rule, err error) error {
	return fmt.Errorf("the policy %s/%s failed, which blocks the run: %w", b.Pack.Name, rule.Name, err)
}

// price adds a resource to the running total, once however often its step is tried.
func (g *Guard) price(s engine.Subject) (Subject, Spend) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if !s.Goal.Custom || s.URN.Type().IsProvider() || !s.Goal.ReadID.IsNull() {
		return Subject{Subject: s}, g.spend
	}
	r := &cost.Resource{URN: s.URN, Inputs: s.Inputs, Outputs: s.Outputs, Uses: s.Goal.PropertyDependencies}
	if s.Provider != nil {
		r.Region = s.Provider.Inputs.Field("region").Text()
	}
	g.planned.Add(r)
	if earlier := g.estimates[s.URN]; earlier != nil {
		g.spend.Monthly -= earlier.Monthly
		g.spend.Unpriced -= min(len(earlier.Unpriced), 1)
	}
	estimate := g.book.Estimate(r, &g.planned)
	g.estimates[s.URN] = estimate
	g.spend.Monthly += estimate.Monthly
	g.spend.Unpriced += min(len(estimate.Unpriced), 1)
	return Subject{s, estimate}, g.spend
}

func (g *Guard) violations(b *Binding, rule Rule, urn resource.URN, verdict Verdict) []plan.Violation {
	var all []plan.Violation
	for _, f := range verdict.Findings {
		v := plan.Violation{
			Pack: b.Pack.Name, Policy: rule.Name, Level: plan.Mandatory, URN: cmp.Or(urn, f.URN),
			Message: cmp.Or(f.Message, rule.Description),
		}
		switch cmp.Or(f.Level, rule.Level) {
		case Disabled:
			continue
		case Advisory:
			v.Level = plan.Advisory
		}
		if e, exempt := g.exemption(b, rule, v.URN); exempt {
			v.Level = plan.Exempt
			v.Message += fmt.Sprintf(" (exempt until %s: %s)", e.Until.Format(time.DateOnly), e.Reason)
		} else if e != nil {
			v.Message += fmt.Sprintf(" (its exemption ended on %s)", e.Until.Format(time.DateOnly))
		}
		all = append(all, v)
	}
	if verdict.Unknown != "" {
		all = append(all, plan.Violation{
			Pack: b.Pack.Name, Policy: rule.Name, Level: plan.Deferred, URN: urn,
			Message: verdict.Unknown + " is not known yet, so the policy runs during up",
		})
	}
	return all
}

// exemption returns the longest-lasting exemption for a resource, if there is one, and whether it still holds.
func (g *Guard) exemption(b *Binding, rule Rule, urn resource.URN) (found *project.Exemption, holds bool) {
	for i, e := range b.Exemptions {
		covers := e.Resource == "" || e.Resource == string(urn) || e.Resource == urn.Name()
		if covers && e.Policy == b.Pack.Name+"/"+rule.Name && (found == nil || e.Until.After(found.Until)) {
			found = &b.Exemptions[i]
		}
	}
	return found, found != nil && g.now.Before(found.Until.AddDate(0, 0, 1))
}
