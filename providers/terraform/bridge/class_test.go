package bridge

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// serverClass is the class that the tests of translation share. A program sees the list "boot_disk" as one object, and
// the set "rule" as "rules". Its other names are derived.
func serverClass() *class {
	type attributes = map[string]*plugin.Type
	text, number := &plugin.Type{Kind: plugin.String}, &plugin.Type{Kind: plugin.Number}
	disk := objectOf(attributes{"size_gb!": number, "key": text})
	disk.Attribute("key").Sensitive = true
	rule := objectOf(attributes{"from_port": number, "rule_id": text})
	rule.Attribute("rule_id").Optional, rule.Attribute("rule_id").Computed = false, true
	t := objectOf(attributes{
		"id": text, "arn": text, "zone": text, "host_name": text, "password": text, "policy": text,
		"count":     number,
		"public":    {Kind: plugin.Bool},
		"tags":      {Kind: plugin.Map, Elem: text},
		"servers":   {Kind: plugin.List, Elem: text},
		"boot_disk": {Kind: plugin.List, Elem: disk},
		"rule":      {Kind: plugin.Set, Elem: rule},
		"timeouts":  objectOf(attributes{"create": text, "delete": text}),
	})
	for _, name := range []string{"id", "arn", "zone"} {
		t.Attribute(name).Computed = true
	}
	t.Attribute("arn").Optional = false
	t.Attribute("password").Sensitive = true
	t.Attribute("boot_disk").MaxItems = 1
	t.Attribute("servers").MaxItems = 2

	const both = names.Input | names.Output
	list := names.Type{Shape: names.ShapeList, Elem: &names.Type{}}
	fields := &names.Object{Fields: []*names.Field{
		{Name: "policy", Native: "policy", Flags: both | names.Document},
		{Name: "rules", Native: "rule", Flags: both, Type: list},
	}}
	entry := &names.Entry{Kind: names.KindResource, Fields: fields}
	return newClass("test.Server", entry, &plugin.Block{Name: "test_server", Type: t, Version: 2})
}

// parseMarked is parse, with each string "?" standing for an unknown.
func parseMarked(t *testing.T, text string) resource.Value {
	t.Helper()
	var mark func(resource.Step, resource.Value) resource.Value
	mark = func(_ resource.Step, v resource.Value) resource.Value {
		if v.Equal(resource.String("?")) {
			return resource.Unknown()
		}
		return v.MapChildren(mark)
	}
	return parse(t, text).MapChildren(mark)
}

func TestInputsBecomeAConfiguration(t *testing.T) {
	for name, c := range map[string]struct {
		how          conversion
		inputs, want string
	}{
		"names":                 {inputs: `{"hostName":"a"}`, want: `{"host_name":"a"}`},
		"a number for a string": {inputs: `{"hostName":1.50}`, want: `{"host_name":"1.50"}`},
		"text for other types":  {inputs: `{"count":" 7","public":"TRUE"}`, want: `{"count":7,"public":true}`},
		"an object for a block": {inputs: `{"bootDisk":{"sizeGb":8}}`, want: `{"boot_disk":[{"size_gb":8}]}`},
		"a list of one for it":  {inputs: `{"bootDisk":[{"sizeGb":8}]}`, want: `{"boot_disk":[{"size_gb":8}]}`},
		"a map's keys stay":     {inputs: `{"tags":{"costCenter":1,"none":null}}`, want: `{"tags":{"costCenter":"1"}}`},
		"a set's repeats and gaps": {
			inputs: `{"rules":[{"fromPort":1},null,{"fromPort":"1"}]}`, want: `{"rule":[{"from_port":1}]}`,
		},
		"a document": {inputs: `{"policy":{"b":1,"a":2}}`, want: `{"policy":"{\"a\":2,\"b\":1}"}`},
		"JSON text in a setting": {
			how: conversion{settings: true}, inputs: `{"servers":"[\"a\"]"}`, want: `{"servers":["a"]}`,
		},
		"another tool's outputs": {
			how: conversion{outputs: true}, inputs: `{"arn":"a","retired":1}`, want: `{"arn":"a"}`,
		},
	} {
		got, err := serverClass().config(parse(t, c.inputs), c.how)
		if err != nil || got.String() != c.want {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, c.want)
		}
	}
}

func TestInputsThatDoNotFitAreNamedAndNotQuoted(t *testing.T) {
	for inputs, want := range map[string]string{
		`{"count":"hunter2"}`:         "count must be a number, and its text does not spell one",
		`{"hostName":["hunter2"]}`:    "hostName must be a string, not a list",
		`{"servers":"hunter2"}`:       "servers must be a list, not a string",
		`{"servers":["a","b","c"]}`:   "servers has 3 items, and takes at most 2",
		`{"bootDisk":{}}`:             "bootDisk.sizeGb is required by test.Server",
		`{"arn":"hunter2"}`:           `test.Server computes "arn" itself`,
		`{"host_name":"hunter2"}`:     "did you mean hostName?",
		`{"rules":[{"fromPrt":"1"}]}`: "did you mean fromPort?",
	} {
		_, err := serverClass().config(parse(t, inputs), conversion{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", inputs, err, want)
		}
	}
}

func TestAttributesBecomeOutputs(t *testing.T) {
	for attributes, want := range map[string]string{
		`{"id":"i","host_name":"a","timeouts":{"create":"1m"}}`: `{"hostName":"a","id":"i"}`,
		`{"id":"i","boot_disk":[{"size_gb":8,"key":"k"}]}`:      `{"bootDisk":{"key":"[secret]","sizeGb":8},"id":"i"}`,
		`{"id":"i","boot_disk":[],"rule":[{"from_port":1}]}`:    `{"id":"i","rules":[{"fromPort":1}]}`,
		`{"id":"i","password":"p","tags":{"cost_center":"a"}}`:  `{"id":"i","password":"[secret]","tags":{"cost_center":"a"}}`,
		`{"id":"i","password":""}`:                              `{"id":"i","password":""}`,
	} {
		if got := serverClass().outputs(parse(t, attributes), resource.Null(), nil); got.String() != want {
			t.Errorf("%s: got %s, want %s", attributes, got, want)
		}
	}
}

func TestSensitiveInputsAreMarked(t *testing.T) {
	for inputs, want := range map[string]string{
		`{"hostName":"a","password":"p"}`: `{"hostName":"a","password":"[secret]"}`,
		`{"password":""}`:                 `{"password":""}`,
		`{"bootDisk":{"key":"k"}}`:        `{"bootDisk":{"key":"[secret]"}}`,
		`{"bootDisk":[{"key":"k"}]}`:      `{"bootDisk":[{"key":"[secret]"}]}`,
	} {
		if got := serverClass().shape.markInputs(parse(t, inputs)); got.String() != want {
			t.Errorf("%s: got %s, want %s", inputs, got, want)
		}
	}
}

func TestWhichIDAnObjectGets(t *testing.T) {
	recorded := &resource.Object{ID: resource.String("old"), Outputs: resource.Map(nil)}
	for name, c := range map[string]struct {
		noID       bool
		parts      []string
		prior      *resource.Object
		attributes string
		want       resource.Value
	}{
		"its own":        {attributes: `{"id":"i"}`, prior: recorded, want: resource.String("i")},
		"not yet known":  {attributes: `{"id":"?"}`, want: resource.Unknown()},
		"empty, on file": {attributes: `{"id":""}`, prior: recorded, want: resource.String("old")},
		"none at all":    {noID: true, attributes: `{"zone":"z"}`, want: resource.String(missingID)},
		"made of parts": {
			noID: true, parts: []string{"zone", "host_name"}, attributes: `{"zone":"z","host_name":"a"}`,
			want: resource.String("z,a"),
		},
		"with a sensitive part": {
			noID: true, parts: []string{"password"}, attributes: `{"password":"p"}`, want: resource.String("p").AsSecret(),
		},
		"made up before": {
			noID: true, parts: []string{"zone"}, attributes: `{"zone":"z"}`, prior: recorded, want: resource.String("old"),
		},
	} {
		server := serverClass()
		server.entry.ID = c.parts
		if c.noID {
			isID := func(a *plugin.Attribute) bool { return a.Name == idAttribute }
			server.block.Type.Attributes = slices.DeleteFunc(server.block.Type.Attributes, isID)
		}
		got := server.id(parseMarked(t, c.attributes), c.prior)
		if got.String() != c.want.String() || got.Text() != c.want.Text() {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestPathsAreTranslatedBothWays(t *testing.T) {
	s := serverClass().shape
	for _, c := range []struct{ native, inState, inInputs string }{
		{"host_name", "hostName", "hostName"},
		{"boot_disk[0].size_gb", "bootDisk.sizeGb", "bootDisk.sizeGb"},
		{"tags.cost_center", "tags.cost_center", "tags.cost_center"},
		{"servers[1]", "servers[1]", "servers[1]"},
		{"rule[1].from_port", "rules", "rules[1].fromPort"}, // a set in state has no order
	} {
		native := parsePaths(t, c.native)[0]
		if got := s.programPath(native).String(); got != c.inState {
			t.Errorf("%s in state: got %s, want %s", c.native, got, c.inState)
		}
		if got := s.inputPath(native).String(); got != c.inInputs {
			t.Errorf("%s in inputs: got %s, want %s", c.native, got, c.inInputs)
		}
		if got := fmt.Sprint(s.nativePaths(nil, parsePaths(t, c.inInputs)[0])); got != "["+c.native+"]" {
			t.Errorf("%s: got %s, want %s", c.inInputs, got, c.native)
		}
	}
	for _, path := range parsePaths(t, "arn nothing hostName.inside") {
		if got := s.nativePaths(nil, path); len(got) > 0 {
			t.Errorf("%s is no input, and gives %s", path, got)
		}
	}
}

func TestWhichOutputsOnlyAProgramSets(t *testing.T) {
	for path, want := range map[string]bool{
		"hostName": true, "tags.team": true, "bootDisk.sizeGb": true, "rules[0].fromPort": true,
		"arn": false, "zone": false, "rules[0].ruleId": false, "nothing": false,
	} {
		if got := serverClass().shape.settable(parsePaths(t, path)[0]); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}
