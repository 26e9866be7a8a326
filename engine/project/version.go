package project

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

// PulumiVersion is the release of Pulumi whose SDK and files Cairn follows.
const PulumiVersion = "3.248.0"

var (
	spaceAfterOperator = regexp.MustCompile(`([<>=!~])\s+`)
	// rangeTerm is an operator, a version and perhaps a wildcard: ">=3.5.0", "!3.7.7" or "3.x".
	rangeTerm = regexp.MustCompile(`^([<>=!~]*)(.*?)((?:\.x)*)$`)
)

// CheckPulumiVersion checks PulumiVersion against a range in Pulumi's spelling, such as ">=3.5.0 !3.7.7 || 2.x".
func CheckPulumiVersion(ranges string) error {
	for alternative := range strings.SplitSeq(spaceAfterOperator.ReplaceAllString(ranges, "$1"), "||") {
		terms := strings.Fields(strings.ReplaceAll(alternative, ",", " "))
		if len(terms) == 0 {
			return notARange(ranges)
		}
		fitsAll := true
		for _, term := range terms {
			fits, err := fitsTerm(term)
			if err != nil {
				return notARange(ranges)
			}
			fitsAll = fitsAll && fits
		}
		if fitsAll {
			return nil
		}
	}
	return fmt.Errorf("the program needs Pulumi %s, and Cairn's SDK follows Pulumi %s", ranges, PulumiVersion)
}

func notARange(text string) error {
	return fmt.Errorf("%q is not a range of versions: write one such as \">=3.5.0 <4.0.0\"", text)
}

func fitsTerm(term string) (bool, error) {
	parts := rangeTerm.FindStringSubmatch(term)
	operator, wanted, wildcard := parts[1], parts[2], parts[3]
	switch operator {
	case "!":
		operator = "!="
	case "==":
		operator = "="
	}
	constraint, err := version.NewConstraint(operator + wanted)
	if err != nil {
		return false, err
	}
	// Against "3.x", only the first number of the version counts.
	numbers := strings.Split(PulumiVersion, ".")
	if wildcard != "" {
		numbers = numbers[:min(strings.Count(wanted, ".")+1, len(numbers))]
	}
	return constraint.Check(version.Must(version.NewVersion(strings.Join(numbers, ".")))), nil
}
