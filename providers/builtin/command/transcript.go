package command

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

const (
	// shownLines is how much of each stream an error shows, and shownWidth how many bytes of each line.
	shownLines = 30
	shownWidth = 1000
)

// capture keeps a stream, and ends the command when that grows too long.
type capture struct {
	name       string
	text       strings.Builder
	overflowed bool
	overflow   func()
}

func (c *capture) Write(p []byte) (int, error) {
	if c.overflowed || c.text.Len()+len(p) > maxOutput {
		c.overflowed = true
		c.overflow()
		return len(p), nil
	}
	return c.text.Write(p)
}

func (c *capture) String() string { return validText(strings.TrimSuffix(c.text.String(), "\n")) }

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// transcript returns the part of each stream that the logging input lets out. Where the command was given a secret,
// that takes an explicit logging input.
func transcript(logging string, givenSecret bool, secrets *resource.SecretTexts, streams ...*capture) string {
	if logging == "" && givenSecret {
		return "\nIts output is hidden because it was given a secret. To see it, set logging: \"stdoutAndStderr\"."
	}
	var text string
	for _, stream := range streams {
		if stream.text.Len() > 0 && (logging == "" || logging == stream.name || logging == "stdoutAndStderr") {
			text += "\n" + stream.name + ":\n" + stream.excerpt(secrets)
		}
	}
	return text
}

// excerpt returns the last lines. It masks before it cuts, since the rest of a secret would not be recognised. For the
// same reason it returns the first lines of a stream that overflowed, whose end was cut as it arrived.
func (c *capture) excerpt(secrets *resource.SecretTexts) string {
	text := strings.TrimSuffix(secrets.Scrub(c.text.String()), "\n")
	skipped := 0
	if !c.overflowed {
		skipped = max(0, strings.Count(text, "\n")+1-shownLines)
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if skipped > 0 {
			skipped--
			continue
		}
		lines = append(lines, c.shorten(line))
		if len(lines) == shownLines {
			break
		}
	}
	return validText(strings.Join(lines, "\n"))
}

func (c *capture) shorten(line string) string {
	switch {
	case len(line) <= shownWidth:
		return line
	case c.overflowed:
		return line[:shownWidth] + "…"
	default:
		const half = shownWidth / 2
		return fmt.Sprintf("%s… (%d bytes left out) …%s", line[:half], len(line)-shownWidth, line[len(line)-half:])
	}
}
