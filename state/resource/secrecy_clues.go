package resource

const (
	// minCluedText is the length from which a text is first searched for clues. Undoing every nesting of escapes takes
	// up to 35 passes, which a stack with large scripts or JSON documents would feel.
	minCluedText = 256
	// longestClues is how many letters and digits of a spelling are enough to make its clues rare.
	longestClues = 16
)

// clues rules out, in one pass, that a text holds any of a set of spellings, however it is escaped. Encoders leave
// ASCII letters and digits alone, so a run of those from the spelling must be in the text as it is.
type clues struct {
	runs textIndex
	// incomplete says that some spelling has no run that is long enough to look for.
	incomplete bool
}

func (c *clues) add(spellings []string) {
	for _, spelling := range spellings {
		switch run := longestRun(spelling); {
		case len(run) >= 2*minEmbedded:
			// Where the text is wrapped, a line break may cut one half, but not both.
			c.runs.add(run[:len(run)/2], run[len(run)/2:])
		case len(run) >= minEmbedded:
			c.runs.add(run)
		case len(spelling) >= minEmbedded:
			c.incomplete = true
		}
	}
}

func (c *clues) ruleOut(text string) bool {
	return len(text) >= minCluedText && !c.incomplete && len(c.runs.find(text, false)) == 0
}

// longestRun returns the longest stretch of ASCII letters and digits in text, or the first of longestClues bytes.
func longestRun(text string) string {
	longest, start := "", 0
	for i := 0; i < len(text) && len(longest) < longestClues; i++ {
		c := text[i]
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !isAlphanumeric {
			start = i + 1
		} else if i+1-start > len(longest) {
			longest = text[start : i+1]
		}
	}
	return longest
}
