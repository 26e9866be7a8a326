package resource

import (
	"regexp"
	"strings"
)

// SecretPart is a piece into which code may take a secret: one of its lines or, if it is JSON, one of its fields.
type SecretPart struct {
	Text string
	// Credential says that it is a field with a name such as "password" or "apiKey".
	Credential bool
}

var (
	credentialField = regexp.MustCompile(`(?i)(pass|password|passwd|passphrase|pwd?|secret|token|key|pin)s?$`)
	ordinaryWord    = regexp.MustCompile(`^([A-Za-z][a-z]{0,10}|[A-Z]{1,11}|[0-9]{1,5})$`)
)

// IsOrdinary reports whether the part is a word or a small number that turns up in other text by chance, such as the
// "prod", "admin" and 5432 beside a database's password.
func (p SecretPart) IsOrdinary() bool {
	return !p.Credential && (len(p.Text) < minEmbedded || ordinaryWord.MatchString(p.Text))
}

// SecretParts returns the parts of every secret in v.
func SecretParts(v Value) []SecretPart {
	var parts []SecretPart
	eachSecretText(v, func(text string) { parts = append(parts, partsOf(text, false)...) })
	return parts
}

// WholeSecrets returns every secret in v as one part, which counts as a credential whatever its text.
func WholeSecrets(v Value) []SecretPart {
	var parts []SecretPart
	eachSecretText(v, func(text string) { parts = append(parts, SecretPart{Text: text, Credential: true}) })
	return parts
}

// partsOf returns the fields of a text that is JSON, and the lines of any other.
func partsOf(text string, credential bool) []SecretPart {
	if document, ok := asDocument(text); ok {
		return fieldsOf(document, credential)
	}
	var parts []SecretPart
	for _, line := range linesOf(text) {
		parts = append(parts, SecretPart{Text: line, Credential: credential})
	}
	return parts
}

func asDocument(text string) (Value, bool) {
	text = strings.TrimSpace(text)
	if strings.IndexAny(text, `{["`) != 0 {
		return Null(), false
	}
	document, err := ParseJSON(text)
	if err != nil {
		return Null(), false
	}
	return document, true
}

func fieldsOf(v Value, credential bool) []SecretPart {
	var parts []SecretPart
	for _, item := range v.Items() {
		parts = append(parts, fieldsOf(item, credential)...)
	}
	for name, field := range v.Fields() {
		named := credentialField.MatchString(name)
		// All that is under "passwords" is a password, but an "accessKey" has a status and a user's name too.
		if field.kind == KindMap && !strings.HasSuffix(name, "s") {
			named = false
		}
		parts = append(parts, fieldsOf(field, credential || named)...)
	}
	if (v.kind == KindString || v.kind == KindNumber) && v.text != "" {
		parts = append(parts, SecretPart{Text: v.text, Credential: credential})
		parts = append(parts, partsOf(v.text, credential)...)
	}
	return parts
}

// linesOf returns nothing for a text of one line.
func linesOf(text string) []string {
	text = strings.TrimSpace(text)
	if !strings.ContainsAny(text, "\r\n") {
		return nil
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		// The first and last line of a PEM block are those of every other block of its kind.
		isArmour := strings.HasPrefix(line, "-----") && strings.HasSuffix(line, "-----")
		if len(line) >= minEmbedded && !isArmour {
			lines = append(lines, line)
		}
	}
	return lines
}
