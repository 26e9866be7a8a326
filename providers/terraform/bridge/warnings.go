package bridge

import (
	"context"
	"slices"
	"sync"

	"github.com/cairn/cairn/providers/terraform/plugin"
	"github.com/cairn/cairn/state/resource"
)

// warnings passes on what a provider says outside a proposal, each text once for a resource.
type warnings struct {
	// warn may be nil.
	warn func(urn resource.URN, message string)
	said sync.Map
}

func (w *warnings) say(urn resource.URN, texts ...string) {
	for _, text := range texts {
		_, repeated := w.said.LoadOrStore([2]string{string(urn), text}, true)
		if !repeated && w.warn != nil {
			w.warn(urn, text)
		}
	}
}

// listen returns the context for calls about one resource. With no urn, they are a function's, which is then named.
func (w *warnings) listen(ctx context.Context, c *class, urn resource.URN) context.Context {
	return plugin.WithWarnings(ctx, func(said plugin.Diagnostics) {
		for _, text := range c.warnings(said) {
			if urn == "" {
				text = c.owner + ": " + text
			}
			w.say(urn, text)
		}
	})
}

// muted returns the context for calls that only try out a configuration which the program did not write.
func muted(ctx context.Context) context.Context {
	return plugin.WithWarnings(ctx, func(plugin.Diagnostics) {})
}

// warnings spells a provider's warnings, with their paths in the program's names.
func (c *class) warnings(said plugin.Diagnostics) []string {
	var texts []string
	for _, d := range c.rename(said) {
		if text := d.String(); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}
