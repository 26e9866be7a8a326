package drift

import (
	"encoding/json"
	"time"

	"github.com/cairn/cairn/engine/auto/internal/document"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// storedReport holds drift as it was read. Snoozes are applied when it is loaded, so that they take effect at once.
type storedReport struct {
	Version int          `json:"version"`
	Checked time.Time    `json:"checked"`
	Read    int          `json:"read"`
	Items   []storedItem `json:"items"`
}

type storedItem struct {
	URN          resource.URN      `json:"urn"`
	Instance     resource.Instance `json:"instance"`
	RecordDigest string            `json:"basis"`
	Source       resource.Position `json:"source,omitzero"`
	Status       plan.DriftStatus  `json:"status"`
	Error        string            `json:"error,omitempty"`
	FirstSeen    time.Time         `json:"firstSeen"`
	Properties   []storedProperty  `json:"properties,omitempty"`
	Notes        []storedProperty  `json:"notes,omitempty"`
	Live         *storedObject     `json:"live,omitempty"`
}

type storedProperty struct {
	Path  resource.Path   `json:"path,omitempty"`
	Code  json.RawMessage `json:"code,omitempty"`
	State json.RawMessage `json:"state,omitempty"`
	Live  json.RawMessage `json:"live,omitempty"`
}

type storedObject struct {
	ID      json.RawMessage `json:"id,omitempty"`
	Inputs  json.RawMessage `json:"inputs,omitempty"`
	Outputs json.RawMessage `json:"outputs,omitempty"`
	Native  json.RawMessage `json:"native,omitempty"`
	Needs   string          `json:"needs,omitempty"`
}

type codec struct{ document.Codec }

func (c *codec) encodeItem(item *Item) storedItem {
	d := item.unsnoozed
	stored := storedItem{
		URN: d.URN, Instance: d.Instance, RecordDigest: item.recordDigest, Source: d.Source,
		Status: d.Status, Error: d.Error, FirstSeen: item.FirstSeen,
		Properties: document.Convert(d.Properties, c.encodeProperty),
		Notes:      document.Convert(d.Notes, c.encodeProperty),
	}
	if o := d.Live; o != nil {
		stored.Live = &storedObject{
			ID: c.Encode(o.ID), Inputs: c.Encode(o.Inputs), Outputs: c.Encode(o.Outputs),
			Native: c.Encode(o.Native), Needs: o.Needs,
		}
	}
	return stored
}

func (c *codec) decodeItem(stored storedItem) *Item {
	d := plan.Drift{
		URN: stored.URN, Instance: stored.Instance, Source: stored.Source, Status: stored.Status, Error: stored.Error,
		Properties: document.Convert(stored.Properties, c.decodeProperty),
		Notes:      document.Convert(stored.Notes, c.decodeProperty),
	}
	if o := stored.Live; o != nil {
		d.Live = &resource.Object{
			ID: c.Decode(o.ID), Inputs: c.Decode(o.Inputs), Outputs: c.Decode(o.Outputs),
			Native: c.Decode(o.Native), Needs: o.Needs,
		}
	}
	return &Item{Drift: d, unsnoozed: d, recordDigest: stored.RecordDigest, FirstSeen: stored.FirstSeen}
}

func (c *codec) encodeProperty(p plan.DriftProperty) storedProperty {
	return storedProperty{Path: p.Path, Code: c.Encode(p.Code), State: c.Encode(p.State), Live: c.Encode(p.Live)}
}

func (c *codec) decodeProperty(p storedProperty) plan.DriftProperty {
	return plan.DriftProperty{Path: p.Path, Code: c.Decode(p.Code), State: c.Decode(p.State), Live: c.Decode(p.Live)}
}
