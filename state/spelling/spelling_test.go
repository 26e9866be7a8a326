package spelling

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"tags", "cidrBlock", "bucketName", "region", "regions", "regionA", "regionB", "id"}
	for typed, want := range map[string]string{
		"atgs":       "tags",
		"cidr_block": "cidrBlock",
		"name":       "bucketName",
		"regoin":     "region regionA regionB",
		"d":          "",
		"password":   "",
	} {
		if got := strings.Join(Nearest(typed, known), " "); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestEditsIgnoresCase(t *testing.T) {
	for typed, want := range map[string]int{"Protect": 0, "protec": 1, "protcet": 2, "": 7} {
		if got := Edits(typed, "protect"); got != want {
			t.Errorf("Edits(%q, protect) = %d, want %d", typed, got, want)
		}
	}
}
