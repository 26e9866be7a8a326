// Package cloud holds what the clouds' key services and state backends share. Each cloud's credentials and key
// service are in a package below it.
package cloud

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// Options reads the query of a URL, and notices what was never asked for.
type Options struct {
	query url.Values
	known []string
	err   error
}

// NewOptions starts reading a query, which may be nil.
func NewOptions(query url.Values) *Options { return &Options{query: query} }

// Text returns the first of an option's spellings that is set.
func (o *Options) Text(names ...string) string {
	o.known = append(o.known, names...)
	for _, name := range names {
		if text := o.query.Get(name); text != "" {
			return text
		}
	}
	return ""
}

// Flag returns an option that is true or false.
func (o *Options) Flag(names ...string) bool {
	text := o.Text(names...)
	set, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		o.err = fmt.Errorf("the URL's option %s is %q; expected true or false", names[0], text)
	}
	return set
}

// Prefixed returns the options whose names start with prefix, under the rest of their names.
func (o *Options) Prefixed(prefix string) map[string]string {
	var found map[string]string
	for name := range o.query {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			if found == nil {
				found = map[string]string{}
			}
			found[rest] = o.Text(name)
		}
	}
	return found
}

// Err reports a bad value, or an option that nothing has read.
func (o *Options) Err() error {
	for _, name := range slices.Sorted(maps.Keys(o.query)) {
		switch {
		case slices.Contains(o.known, name):
		case len(o.known) == 0:
			return fmt.Errorf("the URL has the option %q, and takes none", name)
		default:
			return fmt.Errorf("the URL has the unknown option %q; it takes %s",
				name, strings.Join(slices.Sorted(slices.Values(o.known)), ", "))
		}
	}
	return o.err
}
