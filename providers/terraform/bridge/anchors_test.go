package bridge

import (
	"maps"
	"strings"
	"testing"

	"github.com/cairn/cairn/providers"
	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/providers/terraform/quirks"
	"github.com/cairn/cairn/state/resource"
)

func TestWhichObjectsMoveWithAnAnchor(t *testing.T) {
	type texts = map[string]string
	for _, c := range []struct {
		name, pkg, version, anchor, from string
		// outputs has a key for each property of the type.
		outputs, inputs texts
		want            bool
	}{
		{"a queue", "aws", "6.46.0", "region", "north", texts{"region": "north"}, nil, true},
		{"a queue with its own region", "aws", "6.46.0", "region", "north", texts{"region": "north"}, texts{"region": "north"}, false},
		{"a queue that is elsewhere already", "aws", "6.46.0", "region", "north", texts{"region": "south"}, nil, false},
		{"a queue recorded by version 5", "aws", "6.46.0", "region", "north", texts{"region": ""}, nil, true},
		{"a user", "aws", "6.46.0", "region", "north", texts{"arn": "arn:aws:iam::1:user/a"}, nil, false},
		{"a user under version 5", "aws", "5.100.0", "region", "north", texts{"arn": "arn:aws:iam::1:user/a"}, nil, false},
		{"a bucket under version 5", "aws", "5.100.0", "region", "north", texts{"arn": "arn:aws:s3:::a", "region": "north"}, nil, true},
		{"a route under version 5", "aws", "5.100.0", "region", "north", nil, nil, true},
		{"a multi-region bucket", "gcp", "7.33.0", "zone", "us-a", texts{"location": "US"}, texts{"location": "US"}, false},
		{"a cluster in the provider's zone", "gcp", "7.33.0", "zone", "us-a", texts{"location": "us-a"}, nil, true},
		{"a zone given as a URL", "gcp", "7.33.0", "zone", "us-a", texts{"zone": "https://example.com/zones/us-a"}, nil, true},
		{"a machine, when the region changes", "gcp", "7.33.0", "region", "us", texts{"zone": "us-a"}, nil, false},
		{"a repository", "github", "6.13.0", "owner", "acme", nil, nil, true},
	} {
		has := func(property string) bool {
			_, found := c.outputs[property]
			return found
		}
		request := providers.MoveRequest{
			Object: resource.Object{Outputs: resource.From(c.outputs)}, Inputs: resource.From(c.inputs),
			Anchor: c.anchor, From: resource.String(c.from),
		}
		var properties []string
		if placeProperties := quirks.OfPackage(c.pkg).PlaceProperties; placeProperties != nil {
			properties = placeProperties(c.version, c.anchor)
		}
		if got := moves(properties, has, request); got != c.want {
			t.Errorf("%s: moves is %t", c.name, got)
		}
	}
}

func TestGitHubsOwnerIsRecordedFromItsVariables(t *testing.T) {
	github, env := names.ByName("github"), []string{"GITHUB_OWNER=someone", "GITHUB_ORGANIZATION=acme"}
	variables, err := AnchorVariables(github, resource.Null(), env)
	if err != nil || !maps.Equal(variables, map[string]string{"owner": "GITHUB_ORGANIZATION"}) {
		t.Errorf("got %v, %v", variables, err)
	}
	recorded, err := Complete(github, resource.Null(), env)
	if err != nil || recorded.Field("owner").Text() != "acme" {
		t.Errorf("got %v, %v", recorded, err)
	}

	if err := checkOverride(quirksOf(github).Override, recorded, []string{"GITHUB_OWNER=ACME"}); err != nil {
		t.Error(err)
	}
	err = checkOverride(quirksOf(github).Override, recorded, []string{"GITHUB_OWNER=other"})
	if err == nil || !strings.Contains(err.Error(), `"acme", but GITHUB_OWNER is "other"`) {
		t.Errorf("got %v", err)
	}
}
