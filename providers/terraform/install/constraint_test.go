package install

import (
	"strings"
	"testing"
)

func TestConstraintsMeanWhatTheyDoInTerraform(t *testing.T) {
	versions := strings.Fields("0.9.0 4.9.0 5.0.0 5.0.3 5.9.0 6.0.0-beta1 6.0.0-beta2 6.0.0")
	for text, want := range map[string]string{
		"":                 "0.9.0 4.9.0 5.0.0 5.0.3 5.9.0 6.0.0",
		"~> 5":             "5.0.0 5.0.3 5.9.0",
		"~>5":              "5.0.0 5.0.3 5.9.0",
		"~> 0":             "0.9.0",
		"!= 5.9.0 , ~> 5 ": "5.0.0 5.0.3",
		"~> 5.0":           "5.0.0 5.0.3 5.9.0",
		"~> 5.0.0":         "5.0.0 5.0.3",
		"5":                "5.0.0",
		"> 5":              "5.0.3 5.9.0 6.0.0",
		"<= 5":             "0.9.0 4.9.0 5.0.0",
		">= 6.0.0-beta1":   "6.0.0",
		"= 6.0.0-beta1":    "6.0.0-beta1",
	} {
		c := must(parseConstraint(text))
		var allowed []string
		for _, v := range versions {
			if c.allows(v) {
				allowed = append(allowed, v)
			}
		}
		if got := strings.Join(allowed, " "); got != want {
			t.Errorf("%q allows %s, want %s", text, got, want)
		}
	}
}

func TestAPinOutsideItsConstraintIsUsedWithAWarning(t *testing.T) {
	r := newRegistry(t)
	r.publish("5.9.0", smallArchive("five"))
	r.publish("6.0.0", smallArchive("six"))
	five := Want{Source: r.want().Source, Version: "~> 5", Default: "6.0.0"}
	if got := must(New(r.options(t)).Ensure(t.Context(), five)); got.Version != "5.9.0" {
		t.Errorf("a new project got %s", got.Version)
	}

	options := r.options(t)
	heard := listen(&options)
	must(New(options).Ensure(t.Context(), r.want()))
	if got := must(New(options).Ensure(t.Context(), five)); got.Version != "6.0.0" {
		t.Errorf("got %s, not the pinned version", got.Version)
	}
	heard.want(t, `pinned at 6.0.0, which the constraint "~> 5" does not allow`)

	if got := must(New(options).Lock(t.Context(), five, true)); got.Version != "5.9.0" {
		t.Errorf("an upgrade chose %s", got.Version)
	}
	must(New(options).Ensure(t.Context(), five))
	heard.want(t)
}
