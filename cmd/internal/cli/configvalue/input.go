// Package configvalue takes config values from the operator or from another stack, for the commands that set them.
package configvalue

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
)

// maxValueSize bounds a value that is read from standard input.
const maxValueSize = 4 << 20

// Read asks for a value, or reads it from standard input. Unless raw is set, one final newline is dropped.
func Read(ctx context.Context, proc *process.Process, ask *prompt.Asker, secret, raw bool) (string, error) {
	switch {
	case ask.Interactive() && secret:
		return ask.Hidden(ctx, "Value:")
	case ask.Interactive():
		return ask.Line(ctx, "Value:")
	case proc.InputIsTerminal():
		return "", errors.New("no value was given; pass it as an argument or on standard input")
	}
	data, err := proc.ReadInput(ctx, "-", "the value", maxValueSize)
	if err == nil && len(data) == 0 {
		err = errors.New(`standard input is empty; pass the value as an argument, or "" for an empty one`)
	}
	text, ended := strings.CutSuffix(string(data), "\n")
	if raw || !ended {
		return string(data), err
	}
	return strings.TrimSuffix(text, "\r"), err
}

// RefuseIfSecret fails if a value that is about to be stored in clear looks like a secret. The error calls it name.
func RefuseIfSecret(name, key, value string) error {
	if !looksSecret(key, value) {
		return nil
	}
	return fmt.Errorf("the value of %s looks like a secret; "+
		"pass --secret to seal it, or --plaintext to store it in clear", name)
}

var secretName = regexp.MustCompile(`(?i)passw|passphrase|pwd|secret|token`)

// looksSecret reports whether a key is named like a credential, and its value is an unbroken run of random text.
func looksSecret(key, value string) bool {
	const shortest = 16
	words := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \n/:.-_", r) })
	for _, word := range words {
		mixed := strings.ContainsFunc(word, unicode.IsDigit) && strings.ContainsFunc(word, unicode.IsLetter)
		if len(word) >= shortest && mixed {
			return secretName.MatchString(key)
		}
	}
	return false
}

// ParseAssignments reads key=value arguments into copies of like. A key may hold "=" inside a quoted step of its path.
func ParseAssignments(texts []string, like auto.ConfigValue) ([]auto.ConfigValue, error) {
	var values []auto.ConfigValue
	for i, text := range texts {
		quoted := false
		at := strings.IndexFunc(text, func(r rune) bool {
			if r == '"' {
				quoted = !quoted
			}
			return r == '=' && !quoted
		})
		if at < 1 {
			return nil, fmt.Errorf("value %d is not of the form key=value", i+1)
		}
		like.Key, like.Value = text[:at], text[at+1:]
		values = append(values, like)
	}
	return values, nil
}
