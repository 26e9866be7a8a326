package resource

import (
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
)

// minFragment is the length below which a piece of a spelling could be there by chance.
const minFragment = 8

// spellingsOf returns the forms in which programs commonly print a text. Escapes are not among them, since each
// encoder escapes other characters: findThroughEscapes undoes those instead.
func spellingsOf(text string) []string {
	if len(text) < minEmbedded {
		return nil
	}
	trimmed := strings.TrimSpace(text)
	inHex := hex.EncodeToString([]byte(trimmed))
	spellings := []string{
		text,
		trimmed,
		strings.ReplaceAll(trimmed, " ", "+"),    // a URL's query
		strings.ReplaceAll(trimmed, `'`, `'\''`), // a shell
		strings.ReplaceAll(trimmed, `'`, `'"'"'`), // a shell, by Python's shlex
		strings.ReplaceAll(trimmed, `'`, `''`),    // SQL, YAML and PowerShell
		strings.ReplaceAll(trimmed, `"`, `""`),    // CSV
	}
	if len(trimmed) >= minEmbedded {
		spellings = append(spellings, inHex, strings.ToUpper(inHex))
	}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		spellings = append(spellings, encoding.EncodeToString([]byte(text)))
		spellings = append(spellings, base64Within(encoding, trimmed)...)
	}
	return spellings
}

// base64Within returns what text becomes inside a longer encoded text, such as the "user:password" of HTTP's basic
// login. That depends on where in a group of three bytes it starts. The characters that it shares with its
// neighbours are left out.
func base64Within(encoding *base64.Encoding, text string) []string {
	const bitsPerByte, bitsPerCharacter = 8, 6
	var forms []string
	for offset := range 3 {
		encoded := encoding.EncodeToString(append(make([]byte, offset), text...))
		first := (offset*bitsPerByte + bitsPerCharacter - 1) / bitsPerCharacter
		end := (offset + len(text)) * bitsPerByte / bitsPerCharacter
		if end-first >= minFragment {
			forms = append(forms, encoded[first:end])
		}
	}
	return forms
}

// byteRange is a range of bytes in a text.
type byteRange struct{ start, end int }

// textIndex finds any of many texts in one pass.
type textIndex struct {
	// byStart holds each text under its first minEmbedded bytes.
	byStart map[string][]string
	// starts has the startBit of each text, which saves most lookups.
	starts  [1 << startBits / 64]uint64
	members map[string]struct{}
}

const startBits = 11

// startBit hashes the first minEmbedded bytes of a text to a place in textIndex.starts.
func startBit(text string) (word uint32, bit uint64) {
	const goldenRatio = 2654435761
	start := uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24
	hash := start * goldenRatio >> (32 - startBits)
	return hash / 64, 1 << (hash % 64)
}

func (x *textIndex) isEmpty() bool { return len(x.members) == 0 }

func (x *textIndex) add(texts ...string) {
	for _, text := range slices.Compact(texts) {
		if _, known := x.members[text]; known || len(text) < minEmbedded {
			continue
		}
		if x.members == nil {
			x.members, x.byStart = map[string]struct{}{}, map[string][]string{}
		}
		x.members[text] = struct{}{}
		x.byStart[text[:minEmbedded]] = append(x.byStart[text[:minEmbedded]], text)
		word, bit := startBit(text)
		x.starts[word] |= bit
	}
}

// find returns where the texts are, in order, with those that overlap joined. With cutOff, the start of one counts
// too where an ellipsis follows it.
func (x *textIndex) find(text string, cutOff bool) []byteRange {
	if x.isEmpty() {
		return nil
	}
	cutOff = cutOff && hasEllipsis(text)
	var found []byteRange
	for i := 0; i+minEmbedded <= len(text); i++ {
		if word, bit := startBit(text[i:]); x.starts[word]&bit == 0 {
			continue
		}
		end := i + x.longestAt(text[i:], cutOff)
		switch last := len(found) - 1; {
		case end == i:
		case last >= 0 && i < found[last].end:
			found[last].end = max(found[last].end, end)
		default:
			found = append(found, byteRange{i, end})
		}
	}
	return found
}

func hasEllipsis(text string) bool {
	return strings.Contains(text, "…") || strings.Contains(text, "...")
}

// longestAt returns the length of the longest match that text starts with, or 0.
func (x *textIndex) longestAt(text string, cutOff bool) int {
	longest := 0
	for _, member := range x.byStart[text[:minEmbedded]] {
		if strings.HasPrefix(text, member) {
			longest = max(longest, len(member))
		} else if cutOff {
			longest = max(longest, cutOffLength(text, member))
		}
	}
	return longest
}

// cutOffLength returns how much of whole text starts with, if an ellipsis follows that. Otherwise it returns 0.
func cutOffLength(text, whole string) int {
	n := 0
	for n < len(text) && n < len(whole) && text[n] == whole[n] {
		n++
	}
	if n >= minFragment && (strings.HasPrefix(text[n:], "…") || strings.HasPrefix(text[n:], "...")) {
		return n
	}
	return 0
}
