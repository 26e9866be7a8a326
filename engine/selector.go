package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// selector is one list of URNs, patterns and names.
type selector struct {
	flag     string
	entries  []string
	patterns map[string]*regexp.Regexp

	mu sync.Mutex
	// matched has a key for every entry. A pattern keeps only its first match.
	matched map[string][]resource.URN
}

func newSelector(flag string, entries []string) *selector {
	s := &selector{
		flag:     flag,
		entries:  entries,
		patterns: map[string]*regexp.Regexp{},
		matched:  map[string][]resource.URN{},
	}
	wildcards := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^:]*`)
	for _, entry := range entries {
		s.matched[entry] = nil
		if strings.Contains(entry, "*") {
			quoted := regexp.QuoteMeta(strings.ToValidUTF8(entry, ""))
			s.patterns[entry] = regexp.MustCompile("(?s)^" + wildcards.Replace(quoted) + "$")
		}
	}
	return s
}

func (s *selector) match(key plan.Key, urn, formerly resource.URN) bool {
	if len(s.entries) == 0 {
		return false
	}
	spellings, identity := []string{string(key), string(urn)}, urn
	if !urn.IsDefaultProvider() {
		spellings = append(spellings, urn.Name())
	}
	if formerly != "" {
		spellings, identity = append(spellings, string(formerly), formerly.Name()), formerly
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	found := false
	for _, spelling := range spellings {
		if urns, listed := s.matched[spelling]; listed {
			found = true
			if !slices.Contains(urns, identity) && !slices.Contains(urns, urn) {
				s.matched[spelling] = append(urns, identity)
			}
		}
	}
	for entry, pattern := range s.patterns {
		if slices.ContainsFunc(spellings, pattern.MatchString) {
			found, s.matched[entry] = true, []resource.URN{identity}
		}
	}
	return found
}

func (s *selector) check(complete bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, entry := range s.entries {
		switch urns := s.matched[entry]; {
		case len(urns) == 0 && complete:
			errs = append(errs, fmt.Errorf("%s %q matches no resource", s.flag, entry))
		case len(urns) > 1:
			var list strings.Builder
			for _, urn := range slices.Sorted(slices.Values(urns)) {
				list.WriteString("\n  " + string(urn))
			}
			errs = append(errs, fmt.Errorf("%s %q names %d resources; give one of their URNs:%s",
				s.flag, entry, len(urns), list.String()))
		}
	}
	return errors.Join(errs...)
}
