package bridge

import (
	"fmt"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

func TestWhichPropertiesForceAReplace(t *testing.T) {
	for name, c := range map[string]struct{ prior, planned, listed, want string }{
		"one that changes":         {`{"host_name":"a"}`, `{"host_name":"b"}`, "host_name", "[hostName]"},
		"one that is only listed":  {`{"zone":"z","count":1}`, `{"zone":"z","count":2}`, "zone", "[]"},
		"one that becomes unknown": {`{"zone":"z"}`, `{"zone":"?"}`, "zone", "[zone]"},
		"absent against empty":     {`{"count":1}`, `{"count":2,"tags":{}}`, "tags", "[]"},
		"inside a block": {
			`{"boot_disk":[{"size_gb":1}]}`, `{"boot_disk":[{"size_gb":2}]}`, "boot_disk[0].size_gb", "[bootDisk.sizeGb]",
		},
		"a set is named once": {
			`{"rule":[{"from_port":1}]}`, `{"rule":[{"from_port":2}]}`, "rule rule[0].from_port", "[rules]",
		},
		"one that a program has no name for": {`{"id":"a"}`, `{"id":"b"}`, "id", "[id]"},
	} {
		d := &draft{
			class: serverClass(),
			prior: &plugin.State{Attributes: parse(t, c.prior)},
			plan:  &plugin.Plan{Planned: parseMarked(t, c.planned), RequiresReplace: parsePaths(t, c.listed)},
		}
		var proposal providers.Proposal
		d.describe(&proposal, providers.PlanRequest{Prior: &resource.Object{}})
		if got := fmt.Sprint(proposal.Replace); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWhatAnImportTakesForInputs(t *testing.T) {
	for attributes, want := range map[string]string{
		`{"id":"i","arn":"a","host_name":"h","timeouts":{"create":"1m"}}`: `{"host_name":"h"}`,
		`{"count":0,"public":false,"host_name":"","tags":{}}`:             `{}`,
		`{"boot_disk":[{"size_gb":0,"key":"k"}]}`:                         `{"boot_disk":[{"key":"k","size_gb":0}]}`,
		`{"rule":[{"from_port":1,"rule_id":"r"}],"zone":"z"}`:             `{"rule":[{"from_port":1}],"zone":"z"}`,
	} {
		if got := serverClass().likelyConfig(parse(t, attributes)); got.String() != want {
			t.Errorf("%s: got %s, want %s", attributes, got, want)
		}
	}
}

func TestWhatAnImportDropsWhenItIsRefused(t *testing.T) {
	d := &draft{class: serverClass(), config: parse(t, `{"boot_disk":[{"size_gb":1,"key":"k"}],"zone":"z"}`)}
	for refused, want := range map[string]string{
		"boot_disk[0].key":     "boot_disk[0].key",
		"boot_disk[0].size_gb": "boot_disk", // it is required, so its block goes
		"host_name":            "",
	} {
		if got := d.droppable(parsePaths(t, refused)[0]); got.String() != want {
			t.Errorf("%s: got %s, want %s", refused, got, want)
		}
	}
	if d.dropScore(resource.Keys("zone")) <= d.dropScore(resource.Keys("host_name")) {
		t.Error("an attribute that the provider can compute must go first")
	}
}

func TestAnImportSpellsOutOnlyWhatThePlanGetsWrong(t *testing.T) {
	steps := tableType().Attribute("steps").Type
	for name, c := range map[string]struct{ config, have, planned, want string }{
		"a zero with another default": {
			`[{"port":1}]`, `[{"port":1,"weight":0,"note":""}]`, `[{"port":1,"weight":5}]`, `[{"port":1,"weight":0}]`,
		},
		"nothing wrong": {`[{"port":1}]`, `[{"port":1,"weight":5}]`, `[{"port":1,"weight":5}]`, `[{"port":1}]`},
		"an empty list": {`null`, `[]`, `[{"port":80}]`, `[]`},
	} {
		if got := spellOut(steps, parse(t, c.config), parse(t, c.have), parse(t, c.planned)); got.String() != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
