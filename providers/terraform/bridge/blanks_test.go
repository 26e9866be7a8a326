package bridge

import (
	"testing"

	"github.com/cairn/cairn/state/resource"
)

func TestBlanksLike(t *testing.T) {
	for _, c := range []struct{ v, model, want string }{
		{`{}`, `{"rules":[],"tags":{},"text":""}`, `{"rules":[],"tags":{},"text":""}`},
		{`{"tags":{},"text":"a"}`, `{"text":"b"}`, `{"text":"a"}`},
		{`{"everyone":{}}`, `{}`, `{"everyone":{}}`},
		{`{}`, `{"everyone":{}}`, `{}`},
		{`{"tags":{"a":"1"}}`, `{"tags":{"a":"1","spot":""}}`, `{"tags":{"a":"1"}}`},
		{`{"steps":[{"port":1}]}`, `{"steps":[{"note":"","port":2}]}`, `{"steps":[{"note":"","port":1}]}`},
		{`{"rules":[{"port":2}]}`, `{"rules":[{"port":1},{"port":2,"weight":0}]}`, `{"rules":[{"port":2,"weight":0}]}`},
	} {
		if got := blanksLike(tableType(), parse(t, c.v), parse(t, c.model)).String(); got != c.want {
			t.Errorf("%s like %s: got %s, want %s", c.v, c.model, got, c.want)
		}
	}
}

func TestAnImportKeepsEmptyObjectsAndDropsBlanks(t *testing.T) {
	state := parse(t, `{"everyone":{},"rules":[{"note":"","port":0,"ranges":[]}],"tags":{},"text":""}`)
	if got, want := meaningful(tableType(), state).String(), `{"everyone":{},"rules":[{"port":0}]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDifferOnlyInEmptyObjects(t *testing.T) {
	for _, c := range []struct {
		prior, planned, unknown string
		want                    bool
	}{
		{`{"text":"a"}`, `{"text":"a","everyone":{}}`, "", true},
		{`{"text":"a","everyone":{}}`, `{}`, "text", true},
		{`{"steps":[{"port":1,"note":"x"}]}`, `{"steps":[{"port":1}],"everyone":{}}`, "steps[0].note text", true},
		{`{"text":"a"}`, `{"text":"b","everyone":{}}`, "", false},
		{`{"text":"a"}`, `{}`, "text", false},
		{`{"text":"a"}`, `{"text":"a","tags":{}}`, "", false},
	} {
		planned := parse(t, c.planned)
		for _, path := range parsePaths(t, c.unknown) {
			planned, _ = planned.Put(path, resource.Unknown())
		}
		if got := differOnlyInEmptyObjects(tableType(), parse(t, c.prior), planned); got != c.want {
			t.Errorf("from %s to %s: got %v", c.prior, planned, got)
		}
	}
}
