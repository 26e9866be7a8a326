package markdown

import (
	"html"

	"github.com/cairn/cairn/engine/report/styled"
)

// maxMarker is more bytes than Marker ever returns: the longest escape of a character takes five.
const maxMarker = 5*maxLine + overhead

// Marker returns the line that ends a report, by which a workflow finds its own earlier comment. It does not show
// when the report is rendered. The kind is "preview" or "drift", and stacks is one stack's full name or a pattern.
func Marker(kind, stacks string) string {
	return "\n<!-- cairn " + kind + " " + html.EscapeString(shorten(styled.Escape(stacks))) + " -->\n"
}
