package project

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/cairn/cairn/state/resource"
)

// Guardrails is the `policy` and `cost` sections of one project or workspace file.
type Guardrails struct {
	// Path is the file. The packs' paths are relative to its folder.
	Path       string
	Packs      []Pack
	Exemptions []Exemption
	Prices     []Price
}

// Pack binds a policy pack.
type Pack struct {
	Path string
	// Config has the shape of Pulumi's policy config file.
	Config resource.Value
	// Stacks holds patterns for "stack" or "project/stack". With none, every stack is meant.
	Stacks []string
	Line   int
}

// Exemption lets a resource break a policy for a time.
type Exemption struct {
	// Policy is "pack/policy". Resource is a name or a URN, or empty for every resource and the stack itself.
	Policy, Resource string
	Stacks           []string
	Reason           string
	// Until is midnight UTC at the start of the last day.
	Until time.Time
}

// Price is a user's own price: for an Item of the price book, or for each resource of a Type whose properties have
// the values in When.
type Price struct {
	Item, Type string
	When       resource.Value
	// Region is empty for every region.
	Region string
	// Amount is in US dollars, for an hour if Hourly and otherwise for a month.
	Amount       float64
	Hourly       bool
	Source, Date string
}

// Guardrails returns those of every workspace file above the project, outermost first, and then the project's own.
// A nearer workspace file never hides a farther one, or adding a file would lift its policies.
func (p *Project) Guardrails() ([]Guardrails, error) {
	documents, err := p.workspaceFiles()
	if err != nil {
		return nil, err
	}
	documents = append(documents, p.document)
	all := make([]Guardrails, len(documents))
	for i, d := range documents {
		all[i].Path = d.path
		if err := d.readGuardrails(&all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// workspaceFiles reads every workspace file above the project, outermost first.
func (p *Project) workspaceFiles() ([]*document, error) {
	var documents []*document
	for path := nearest(p.Dir(), WorkspaceFile); path != ""; {
		d, err := readDocument(path)
		if err != nil {
			return nil, err
		}
		documents = slices.Insert(documents, 0, d)
		dir := filepath.Dir(path)
		if filepath.Dir(dir) == dir {
			break
		}
		path = nearest(filepath.Dir(dir), WorkspaceFile)
	}
	return documents, nil
}

func (d *document) readGuardrails(g *Guardrails) error {
	for key := range Entries(d.root) {
		if slices.Contains([]string{"policies", "packs", "policypacks", "exemptions"}, strings.ToLower(key.Value)) {
			return d.errorf(key, "unknown key %q; packs and exemptions go below `policy:`", key.Value)
		}
	}
	if err := d.refuseMisspelt(d.root, "policy", "cost"); err != nil {
		return err
	}
	policy, err := d.strictSection("policy", "packs", "exemptions")
	if err != nil {
		return err
	}
	cost, err := d.strictSection("cost", "prices")
	if err != nil {
		return err
	}
	g.Packs, err = readList(d, policy, "packs", d.pack)
	if err != nil {
		return err
	}
	g.Exemptions, err = readList(d, policy, "exemptions", d.exemption)
	if err != nil {
		return err
	}
	g.Prices, err = readList(d, cost, "prices", d.price)
	return err
}

func (d *document) strictSection(key string, known ...string) (*yaml.Node, error) {
	n, err := d.mapping(key)
	if err != nil || n == nil {
		return nil, err
	}
	return n, d.onlyKeys(n, known...)
}

// onlyKeys refuses every other key, since one that is ignored here would switch a guard off or widen an exemption.
func (d *document) onlyKeys(n *yaml.Node, known ...string) error {
	if n.Kind != yaml.MappingNode {
		return d.errorf(n, "expected a map with the keys %s", strings.Join(known, ", "))
	}
	for key := range Entries(n) {
		if !slices.Contains(known, key.Value) {
			return d.errorf(key, "unknown key %q; the keys here are %s", key.Value, strings.Join(known, ", "))
		}
	}
	return nil
}

func readList[T any](d *document, section *yaml.Node, key string, read func(*yaml.Node) (T, error)) ([]T, error) {
	n := Field(section, key)
	if n == nil || isBlank(n) {
		return nil, nil
	}
	if n.Kind != yaml.SequenceNode {
		return nil, d.errorf(n, "%s must be a list, with `- ` before each entry", key)
	}
	list := make([]T, len(n.Content))
	for i, item := range n.Content {
		var err error
		if list[i], err = read(FollowAlias(item)); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func (d *document) decodeStrictly(n *yaml.Node, v any, known ...string) error {
	if err := d.onlyKeys(n, known...); err != nil {
		return err
	}
	if err := n.Decode(v); err != nil {
		return d.located(err)
	}
	return nil
}

func treeField(n *yaml.Node, key string) resource.Value {
	if value := Field(n, key); value != nil {
		return Literal(value)
	}
	return resource.Null()
}

func (d *document) pack(n *yaml.Node) (Pack, error) {
	typed := struct {
		Path   string
		Stacks []string
	}{Path: n.Value}
	if n.Kind != yaml.ScalarNode {
		if err := d.decodeStrictly(n, &typed, "path", "config", "stacks"); err != nil {
			return Pack{}, err
		}
	}
	if typed.Path == "" {
		return Pack{}, d.errorf(n, "a pack needs a path")
	}
	return Pack{Path: typed.Path, Config: treeField(n, "config"), Stacks: typed.Stacks, Line: n.Line}, nil
}

func (d *document) exemption(n *yaml.Node) (Exemption, error) {
	var typed struct {
		Policy, Resource, Reason, Until string
		Stacks                          []string
	}
	if err := d.decodeStrictly(n, &typed, "policy", "resource", "stacks", "reason", "until"); err != nil {
		return Exemption{}, err
	}
	until, err := time.Parse(time.DateOnly, typed.Until)
	switch {
	case !strings.Contains(typed.Policy, "/"):
		return Exemption{}, d.errorf(n, "an exemption names its policy as `policy: PACK/POLICY`")
	case strings.TrimSpace(typed.Reason) == "":
		return Exemption{}, d.errorf(n, "an exemption needs a `reason`")
	case err != nil:
		return Exemption{}, d.errorf(n, "an exemption needs its last day, as `until: YYYY-MM-DD`")
	}
	return Exemption{typed.Policy, typed.Resource, typed.Stacks, typed.Reason, until}, nil
}

func (d *document) price(n *yaml.Node) (Price, error) {
	var typed struct {
		Item, Type, Region, Source, Date string
		Hourly, Monthly                  *float64
	}
	keys := []string{"item", "type", "when", "region", "hourly", "monthly", "source", "date"}
	if err := d.decodeStrictly(n, &typed, keys...); err != nil {
		return Price{}, err
	}
	p := Price{
		Item:   typed.Item,
		Type:   typed.Type,
		When:   treeField(n, "when"),
		Region: typed.Region,
		Source: typed.Source,
		Date:   typed.Date,
	}
	switch {
	case (p.Item == "") == (p.Type == ""):
		return p, d.errorf(n, "a price is for either an `item` of the price book or a `type` of resource")
	case !p.When.IsNull() && (p.Type == "" || p.When.Kind() != resource.KindMap):
		return p, d.errorf(n, "`when` goes with `type`, and maps properties to their values")
	case (typed.Hourly == nil) == (typed.Monthly == nil):
		return p, d.errorf(n, "a price is either `hourly` or `monthly`, in US dollars")
	case typed.Hourly != nil:
		p.Amount, p.Hourly = *typed.Hourly, true
	default:
		p.Amount = *typed.Monthly
	}
	if !(p.Amount >= 0) || math.IsInf(p.Amount, 0) {
		return p, d.errorf(n, "a price is a number of US dollars, 0 or more")
	}
	if p.Source == "" {
		p.Source = filepath.Base(d.path)
	}
	return p, nil
}

// ReadPolicyConfig reads a pack's config from a file of its own, in JSON or YAML.
func ReadPolicyConfig(path string) (resource.Value, error) {
	d, err := readDocument(path)
	if err != nil {
		return resource.Null(), err
	}
	return Literal(d.root), nil
}
