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

// scope decides which resources a partial run may change.
type scope struct {
	targets, excludes, replaces *selector
	dependents, partial         bool
	excludeDependents           bool
	// nothing says that no object is in the scope, so a run only works out its providers' settings.
	nothing bool
}

// standing is where one resource lies in a scope.
type standing struct{ targeted, excluded bool }

func newScope(s plan.Scope) *scope {
	return &scope{
		targets:    newSelector("--target", s.Targets),
		excludes:   newSelector("--exclude", s.Excludes),
		replaces:   newSelector("--replace", s.Replaces),
		dependents: s.TargetDependents,
		partial:    s.Partial(),

		excludeDependents: s.ExcludeDependents,
	}
}

func (s *scope) allows(st standing) bool {
	return !s.nothing && !st.excluded && (st.targeted || len(s.targets.entries) == 0)
}

// place returns the standing of a resource with the given key and, if it was renamed, earlier URN. It inherits from
// its parent if that is a component, and with --target-dependents or --exclude-dependents from all that it uses.
func (s *scope) place(key plan.Key, urn, formerly resource.URN, component standing, uses []standing) standing {
	targeted, excluded := s.targets.match(key, urn, formerly), s.excludes.match(key, urn, formerly)
	return standing{
		targeted: targeted || component.targeted ||
			s.dependents && slices.ContainsFunc(uses, func(used standing) bool { return used.targeted }),
		excluded: excluded || component.excluded ||
			s.excludeDependents && slices.ContainsFunc(uses, func(used standing) bool { return used.excluded }),
	}
}

// check reports entries that named more than one resource and, once all resources have been placed, none.
func (s *scope) check(complete bool) error {
	return errors.Join(s.targets.check(complete), s.excludes.check(complete), s.replaces.check(complete))
}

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
	s := &selector{flag: flag, entries: entries, patterns: map[string]*regexp.Regexp{}, matched: map[string][]resource.URN{}}
	wildcards := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^:]*`)
	for _, entry := range entries {
		s.matched[entry] = nil
		if strings.Contains(entry, "*") {
			s.patterns[entry] = regexp.MustCompile("(?s)^" + wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(entry, ""))) + "$")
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
			errs = append(errs, fmt.Errorf("%s %q names %d resources; give one of their URNs:%s", s.flag, entry, len(urns), list.String()))
		}
	}
	return errors.Join(errs...)
}

// recordKey returns the key of a change to a record that the program has not declared.
func recordKey(record *resource.Record) plan.Key {
	if record.Status == resource.Replaced {
		return plan.Key(string(record.URN) + "#" + string(record.Instance))
	}
	return plan.Key(record.URN)
}

// placeRecords returns the standing of stored records, which come after what they use.
func (s *scope) placeRecords(records []*resource.Record) map[resource.Instance]standing {
	if !s.partial {
		return nil
	}
	standings := make(map[resource.Instance]standing, len(records))
	components := map[resource.Instance]standing{}
	for _, record := range records {
		var uses []standing
		for to := range record.Edges() {
			uses = append(uses, standings[to])
		}
		standings[record.Instance] = s.place(recordKey(record), record.URN, "", components[record.Parent], uses)
		if !record.Custom {
			components[record.Instance] = standings[record.Instance]
		}
	}
	return standings
}
