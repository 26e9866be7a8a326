package resource

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"
)

// minEmbedded is the length below which a secret is looked for only as a whole value. Shorter text ("1", "on")
// turns up inside other text by chance, and masking it there would tell more than it hides.
const minEmbedded = 4

// SecretTexts is a growing set of secret strings, to find where they are echoed: as they are, escaped, or encoded.
// The zero value is ready, and it is safe for concurrent use.
type SecretTexts struct {
	mu sync.RWMutex
	// whole holds each secret, and says whether it is looked for inside other text too.
	whole map[string]bool
	// unspelt holds the secrets that are not in spellings yet, and shortestUnspelt is the length of the shortest.
	unspelt         []string
	shortestUnspelt int
	// spellings holds the secrets in each of their spellings.
	spellings textIndex
	clues     clues
	// scrubOnly holds what is masked in messages but makes no value secret, such as one line of a secret file.
	scrubOnly textIndex
	// unsplit holds the secrets whose lines and fields are not in scrubOnly yet. Most sets never scrub anything.
	unsplit []string
}

// Add remembers every secret string and number in v.
func (s *SecretTexts) Add(v Value) { eachSecretText(v, s.add) }

// AddPart remembers a part of a secret. An ordinary one marks only a value that is exactly it.
func (s *SecretTexts) AddPart(part SecretPart) {
	if !part.IsOrdinary() {
		s.add(part.Text)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(part.Text) >= minEmbedded && !s.whole[part.Text] {
		s.setWhole(part.Text, false)
	}
}

// AddForScrub remembers the secrets in v for Scrub, and not for Mark.
func (s *SecretTexts) AddForScrub(v Value) {
	eachSecretText(v, func(text string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.scrubOnly.add(spellingsOf(text)...)
		s.unsplit = append(s.unsplit, text)
	})
}

func eachSecretText(v Value, visit func(string)) {
	switch {
	case !v.HasSecret():
	case v.kids != nil:
		for i := range v.kids.items {
			eachSecretText(v.child(i), visit)
		}
	case (v.kind == KindString || v.kind == KindNumber) && v.text != "":
		visit(v.text)
	}
}

func (s *SecretTexts) add(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.whole[text] {
		return
	}
	s.setWhole(text, true)
	if length := len(strings.TrimSpace(text)); len(s.unspelt) == 0 || length < s.shortestUnspelt {
		s.shortestUnspelt = length
	}
	s.unspelt = append(s.unspelt, text)
	s.unsplit = append(s.unsplit, text)
}

// spellUpTo indexes the secrets that fit in a text of the given length. A private key has many long spellings, and
// most texts are too short to hold one.
func (s *SecretTexts) spellUpTo(length int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unspelt) == 0 || length < s.shortestUnspelt {
		return
	}
	waiting := s.unspelt
	s.unspelt, s.shortestUnspelt = nil, math.MaxInt
	for _, text := range waiting {
		if own := len(strings.TrimSpace(text)); own > length {
			s.unspelt = append(s.unspelt, text)
			s.shortestUnspelt = min(s.shortestUnspelt, own)
			continue
		}
		spellings := spellingsOf(text)
		s.clues.add(spellings)
		s.spellings.add(spellings...)
	}
}

func (s *SecretTexts) setWhole(text string, embedded bool) {
	if s.whole == nil {
		s.whole = map[string]bool{}
	}
	s.whole[text] = embedded
}

func (s *SecretTexts) splitSecrets() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, text := range s.unsplit {
		// Every line counts, even an ordinary one or one of JSON, since some output is masked a line at a time.
		s.scrubOnly.add(linesOf(text)...)
		document, _ := asDocument(text)
		for _, part := range fieldsOf(document, false) {
			if !part.IsOrdinary() {
				s.scrubOnly.add(spellingsOf(part.Text)...)
			}
		}
	}
	s.unsplit = nil
}

// Scrub returns text with SecretText in place of every known secret, of each line and JSON field of one, and of the
// start of one that was cut off with an ellipsis. Scrub before you shorten a text: half a secret is not recognised.
func (s *SecretTexts) Scrub(text string) string {
	if len(text) < minEmbedded {
		return text
	}
	s.splitSecrets()
	if hasEllipsis(text) {
		s.spellUpTo(math.MaxInt)
	} else {
		s.spellUpTo(len(text))
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.spellings.isEmpty() && s.scrubOnly.isEmpty() {
		return text
	}
	found := findThroughEscapes(text, func(text string) []byteRange {
		return slices.Concat(s.spellings.find(text, true), s.scrubOnly.find(text, true))
	})
	if len(found) == 0 {
		return text
	}
	slices.SortFunc(found, func(a, b byteRange) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for _, secret := range found {
		if secret.start >= done {
			out.WriteString(text[done:secret.start])
			out.WriteString(SecretText)
		}
		done = max(done, secret.end)
	}
	out.WriteString(text[done:])
	return out.String()
}

// FoundIn reports whether text holds a known secret of four bytes or more.
func (s *SecretTexts) FoundIn(text string) bool { return len(s.find(text)) > 0 }

// FoundBeyondChance is FoundIn, but passes over a secret that is an ordinary word, such as "admin" in "admin-role".
func (s *SecretTexts) FoundBeyondChance(text string) bool {
	return slices.ContainsFunc(s.find(text), func(at byteRange) bool {
		return !ordinaryWord.MatchString(text[at.start:at.end])
	})
}

func (s *SecretTexts) find(text string) []byteRange {
	s.spellUpTo(len(text))
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.spellings.isEmpty() || s.clues.ruleOut(text) {
		return nil
	}
	return findThroughEscapes(text, func(text string) []byteRange { return s.spellings.find(text, false) })
}

// Mark returns v with every string that is or holds a known secret marked as secret. A map with such a key is
// marked as a whole.
func (s *SecretTexts) Mark(v Value) Value {
	s.mu.RLock()
	isEmpty := len(s.whole) == 0
	s.mu.RUnlock()
	if isEmpty {
		return v
	}
	return s.mark(v, true)
}

func (s *SecretTexts) mark(v Value, top bool) Value {
	switch {
	case v.IsSecret():
		return v
	case v.kind == KindString:
		return v.SecretIf(s.within(v.text))
	case v.kind == KindNumber:
		return v.SecretIf(len(v.text) >= minEmbedded && s.has(v.text))
	case v.kind == KindMap && !top && slices.ContainsFunc(v.kids.keys, s.within):
		return v.AsSecret()
	default:
		return v.MapChildren(func(_ Step, child Value) Value { return s.mark(child, false) })
	}
}

func (s *SecretTexts) within(text string) bool { return s.has(text) || s.FoundIn(text) }

func (s *SecretTexts) has(text string) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	_, known := s.whole[text]
	return known
}

// SecretLike returns v marked as secret wherever model is. Where a list of model holds a secret, the items may
// have moved, so each item of v is marked like every one of model's.
func (v Value) SecretLike(model Value) Value {
	switch {
	case !model.HasSecret() || v.IsNull():
		return v
	case model.IsSecret() || v.kind != model.kind:
		return v.AsSecret()
	}
	return v.MapChildren(func(s Step, child Value) Value {
		if key, ok := s.Key(); ok {
			return child.SecretLike(model.Field(key))
		}
		if same := model.Index(s.index); same.Equal(child) {
			return child.SecretLike(same)
		}
		for _, item := range model.Items() {
			child = child.SecretLike(item)
		}
		return child
	})
}
