package resource

import (
	"encoding/hex"
	"html"
	"iter"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
)

// maxLayers of escaping are undone: enough for a secret in JSON, in other JSON, in a quoted error.
const maxLayers = 3

// escaping is one way to write characters that would otherwise have a meaning.
type escaping struct {
	lead byte
	// read takes a text that starts with lead. It returns what the escape there stands for and its length, or 0.
	read func(text string) (string, int)
}

// findThroughEscapes calls find on text, and on what text says with its escapes undone. All the spans that it
// returns are in text.
func findThroughEscapes(text string, find func(string) []byteRange) []byteRange {
	// They are in the order in which they nest, the outermost first.
	escapings := []escaping{{'&', readEntity}, {'%', readPercent}, {'\\', readBackslash}, {'\n', readLineBreak}}
	return findBelow(text, escapings, maxLayers, find)
}

func findBelow(text string, escapings []escaping, layers int, find func(string) []byteRange) []byteRange {
	found := find(text)
	if layers == 0 {
		return found
	}
	for i, e := range escapings {
		plain := e.undo(text)
		if len(plain) == len(text) {
			continue
		}
		if inner := findBelow(plain, escapings[i:], layers-1, find); len(inner) > 0 {
			found = append(found, e.locate(text, inner)...)
		}
	}
	return found
}

// escapesIn yields the place of each escape, and what it stands for, which is always shorter.
func (e escaping) escapesIn(text string) iter.Seq2[byteRange, string] {
	return func(yield func(byteRange, string) bool) {
		for at := 0; ; {
			skipped := strings.IndexByte(text[at:], e.lead)
			if skipped < 0 {
				return
			}
			at += skipped
			meaning, length := e.read(text[at:])
			if length > len(meaning) && !yield(byteRange{at, at + length}, meaning) {
				return
			}
			at += max(length, 1)
		}
	}
}

func (e escaping) undo(text string) string {
	var plain strings.Builder
	done := 0
	for at, meaning := range e.escapesIn(text) {
		plain.WriteString(text[done:at.start])
		plain.WriteString(meaning)
		done = at.end
	}
	if done == 0 {
		return text
	}
	plain.WriteString(text[done:])
	return plain.String()
}

// locate turns spans in undo(text) into spans in text.
func (e escaping) locate(text string, inner []byteRange) []byteRange {
	// From plainEnd in the plain text on, the same byte lies shift bytes later in text.
	type step struct{ plainEnd, shift int }
	steps := []step{{}}
	for at, meaning := range e.escapesIn(text) {
		shift := steps[len(steps)-1].shift + at.end - at.start - len(meaning)
		steps = append(steps, step{plainEnd: at.end - shift, shift: shift})
	}
	outer := func(offset int) int {
		next := sort.Search(len(steps), func(i int) bool { return steps[i].plainEnd > offset })
		return offset + steps[next-1].shift
	}
	located := make([]byteRange, len(inner))
	for i, s := range inner {
		located[i] = byteRange{outer(s.start), outer(s.end)}
		// A line break just after the secret stands for nothing, and is no part of it.
		if e.lead == '\n' {
			located[i].end = outer(s.end-1) + 1
		}
	}
	return located
}

// readEntity reads HTML's and XML's "&amp;" and "&#34;".
func readEntity(text string) (string, int) {
	const longest = len("&#x10FFFF;")
	length := strings.IndexByte(text[:min(len(text), longest)], ';') + 1
	meaning := html.UnescapeString(text[:length])
	if len(meaning) == length {
		return "", 0
	}
	return meaning, length
}

// readPercent reads a URL's "%2F".
func readPercent(text string) (string, int) {
	const length = len("%2F")
	if len(text) < length {
		return "", 0
	}
	meaning, err := hex.DecodeString(text[1:length])
	if err != nil {
		return "", 0
	}
	return string(meaning), length
}

// readBackslash reads the escapes of JSON, JavaScript, Go, Python and shells.
func readBackslash(text string) (string, int) {
	if char, length := readUTF16(text); length > 0 {
		return string(char), length
	}
	char, multibyte, rest, err := strconv.UnquoteChar(text, 0)
	switch {
	case err == nil && multibyte:
		return string(char), len(text) - len(rest)
	case err == nil:
		return string([]byte{byte(char)}), len(text) - len(rest)
	case len(text) > 1:
		return text[1:2], 2 // such as \" and \/ and \$
	default:
		return "", 0
	}
}

// readUTF16 reads the pair of \u escapes in which JSON writes a character such as an emoji.
func readUTF16(text string) (rune, int) {
	const length = len(`\ud83d\ude00`)
	if len(text) < length || text[1] != 'u' || text[6:8] != `\u` {
		return 0, 0
	}
	high, highErr := strconv.ParseUint(text[2:6], 16, 16)
	low, lowErr := strconv.ParseUint(text[8:length], 16, 16)
	if highErr != nil || lowErr != nil || !utf16.IsSurrogate(rune(high)) {
		return 0, 0
	}
	return utf16.DecodeRune(rune(high), rune(low)), length
}

// readLineBreak drops a break and the indent after it, as where the base64 command wraps its output.
func readLineBreak(text string) (string, int) {
	return "", len(text) - len(strings.TrimLeft(text, "\n\t "))
}
