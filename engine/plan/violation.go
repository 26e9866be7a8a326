package plan

import (
	"slices"

	"github.com/cairn/cairn/state/resource"
)

// Level says what a policy's finding does to a run.
type Level string

// The levels. Only Mandatory fails a run.
const (
	Mandatory Level = "mandatory"
	Advisory  Level = "advisory"
	// Remediated is a policy that changed the resource's inputs.
	Remediated Level = "remediated"
	// Deferred is a policy that needs a value which the preview does not know. It runs again in up.
	Deferred Level = "deferred"
	// Exempt is a violation that an exemption covers.
	Exempt Level = "exempt"
)

// Violation is what a policy says of one resource, or of the stack if URN is empty.
type Violation struct {
	Pack    string       `json:"pack"`
	Policy  string       `json:"policy"`
	Level   Level        `json:"level"`
	URN     resource.URN `json:"urn,omitempty"`
	Message string       `json:"message"`
}

// HasViolation reports whether any policy has a finding of that level on the resource.
func (c *Change) HasViolation(level Level) bool {
	return slices.ContainsFunc(c.Violations, func(v Violation) bool { return v.Level == level })
}
