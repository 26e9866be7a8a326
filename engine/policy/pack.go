// Package policy turns packs of rules, with their levels, config and exemptions, into the engine's Policy. It has
// the built-in pack; packs written in JavaScript come from jsruntime.
package policy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cairn/cairn/engine"
	"github.com/cairn/cairn/engine/cost"
	"github.com/cairn/cairn/state/resource"
)

// Level is a rule's enforcement level, spelt as in Pulumi.
type Level string

// The levels. Remediate is Mandatory for whatever the rule's remediation leaves wrong.
const (
	Advisory  Level = "advisory"
	Mandatory Level = "mandatory"
	Remediate Level = "remediate"
	Disabled  Level = "disabled"
)

// ParseLevel reads a level.
func ParseLevel(text string) (Level, error) {
	level := Level(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains([]Level{Advisory, Mandatory, Remediate, Disabled}, level) {
		return "", fmt.Errorf("%q is not an enforcement level: use advisory, mandatory, remediate or disabled", text)
	}
	return level, nil
}

// Pack is a named list of rules.
type Pack struct {
	Name  string
	Rules []Rule
	// Config is the pack's own, in the shape that Configure takes. The user's is laid over it.
	Config resource.Value
}

// Rule is one policy. Any of its checks may be nil.
type Rule struct {
	Name, Description string
	Level             Level
	// Schema is null, or a JSON Schema for an object: the rule's config.
	Schema resource.Value
	// Type, if set, is the only type of resource that Fix and Resource are called for.
	Type                 resource.Type
	Fix, Resource, Stack Check

	config resource.Value
}

// Check runs a rule. It is safe for concurrent use. An error blocks the run.
type Check func(context.Context, Call) (Verdict, error)

// Call is what a rule judges: one Subject, or for a stack all Subjects.
type Call struct {
	Subject
	Subjects []Subject
	// Config is the rule's, a map.
	Config resource.Value
	Spend  Spend
}

// Subject is a resource with its cost, which is nil for anything but a planned real object.
type Subject struct {
	engine.Subject
	Cost *cost.Estimate
}

// Spend is a stack's monthly cost: Before the run, and of the resources that have been planned so far.
type Spend struct {
	Before   float64 `json:"before"`
	Monthly  float64 `json:"monthly"`
	Unpriced int     `json:"unpriced"`
}

// Verdict is what a Check found.
type Verdict struct {
	Findings []Finding
	// Unknown names a value that the rule needed and the preview lacks.
	Unknown string
	// Inputs, from a Fix, replaces the resource's unless it is null.
	Inputs resource.Value
}

// Finding is one violation. URN is for a stack's rule to name a resource.
type Finding struct {
	Message string
	URN     resource.URN
	// Level, if set, replaces the rule's.
	Level Level
}

const levelKey = "enforcementLevel"

// Configure returns the pack with its rules' levels and config settled: schema defaults, then the pack's own
// config, then the user's. As in Pulumi, config maps a rule's name, or "all", to a level or to a map of settings.
func (p Pack) Configure(config resource.Value) (Pack, error) {
	p.Rules = slices.Clone(p.Rules)
	for i := range p.Rules {
		rule := &p.Rules[i]
		rule.config = resource.Map(nil)
		for name, property := range rule.Schema.Field("properties").Fields() {
			if value, ok := property.Lookup("default"); ok {
				rule.config = rule.config.With(name, value)
			}
		}
	}
	faults := []error{p.apply(p.Config, false), p.apply(config, true)}
	for _, rule := range p.Rules {
		if err := rule.checkConfig(); err != nil {
			faults = append(faults, fmt.Errorf("the config of %s/%s: %w", p.Name, rule.Name, err))
		}
	}
	return p, errors.Join(faults...)
}

// apply lays config over the rules. Strict refuses a name that no rule has, which is most likely a slip.
func (p Pack) apply(config resource.Value, strict bool) error {
	switch {
	case config.HasSealed():
		return fmt.Errorf("the config of %s holds a sealed value; keep secrets in the stack's config", p.Name)
	case !config.IsNull() && config.Kind() != resource.KindMap:
		return fmt.Errorf("the config of %s must map the names of its policies to levels or settings", p.Name)
	}
	var names []string
	for i := range p.Rules {
		rule := &p.Rules[i]
		names = append(names, rule.Name)
		for _, key := range []string{"all", rule.Name} {
			if err := rule.set(config.Field(key), key != "all"); err != nil {
				return fmt.Errorf("the config of %s, at %s: %w", p.Name, key, err)
			}
		}
	}
	for name := range config.Fields() {
		if strict && name != "all" && !slices.Contains(names, name) {
			return fmt.Errorf("the pack %s has no policy %q; it has %s", p.Name, name, strings.Join(names, ", "))
		}
	}
	return nil
}

func (r *Rule) set(config resource.Value, withSettings bool) (err error) {
	level := config
	if config.Kind() == resource.KindMap {
		level = config.Field(levelKey)
	}
	if !level.IsNull() {
		r.Level, err = ParseLevel(level.Text())
	}
	for name, value := range config.Without(levelKey).Fields() {
		if withSettings {
			r.config = r.config.With(name, value)
		}
	}
	return err
}

func (r Rule) checkConfig() error {
	if r.Schema.IsNull() || r.Level == Disabled {
		return nil
	}
	var schema jsonschema.Schema
	var config any
	schemaErr := json.Unmarshal([]byte(r.Schema.String()), &schema)
	configErr := json.Unmarshal([]byte(r.config.String()), &config)
	if err := errors.Join(schemaErr, configErr); err != nil {
		return err
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return err
	}
	if err := resolved.Validate(config); err != nil {
		message := strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error())
		return errors.New(wrongType.ReplaceAllString(message, " must be of type $2, not $1"))
	}
	return nil
}

// wrongType matches the validator's words, which spell a null as a Go value.
var wrongType = regexp.MustCompile(`: type: .* has type "(\w+)", want "(\w+)"`)
