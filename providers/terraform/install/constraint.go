package install

import (
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

// constraint says which versions a project allows, in Terraform's syntax and with Terraform's meaning.
type constraint struct {
	// bounds is empty if any release will do.
	bounds version.Constraints
	// named is the version that the text names exactly, if there is one. No other pre-release is allowed.
	named *version.Version
	// pinnable is the same text as go-version reads it, for which "~> 5" has no upper bound. A lock file may hold a
	// version that was chosen that way, and a stack that it has deployed cannot simply go back to an older provider.
	pinnable version.Constraints
}

var majorOnly = regexp.MustCompile(`^~>\s*v?\d+$`)

func parseConstraint(text string) (constraint, error) {
	var c constraint
	if text == "" {
		return c, nil
	}
	var err error
	c.pinnable, err = version.NewConstraint(text)
	if err != nil {
		return c, err
	}
	terms := strings.Split(text, ",")
	for i, term := range terms {
		term = strings.TrimSpace(term)
		if majorOnly.MatchString(term) {
			terms[i] = term + ".0"
		}
		if exact, err := version.NewVersion(strings.TrimLeft(term, "= ")); err == nil {
			c.named = exact
		}
	}
	c.bounds, err = version.NewConstraint(strings.Join(terms, ","))
	return c, err
}

// allows reports whether a version may be chosen.
func (c constraint) allows(text string) bool {
	v, err := version.NewSemver(text)
	if err != nil {
		return false
	}
	if v.Prerelease() != "" && (c.named == nil || !c.named.Equal(v)) {
		return false
	}
	return c.bounds.Check(v)
}

// keeps reports whether a version that the lock file already pins stays in use.
func (c constraint) keeps(pinned string) bool {
	v, err := version.NewSemver(pinned)
	return err == nil && c.pinnable.Check(v)
}
