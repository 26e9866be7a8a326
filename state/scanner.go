package state

import (
	"fmt"
	"io"

	"github.com/go-faster/jx"
)

// maxDepth bounds the nesting of stored values, far above any that a provider returns.
const maxDepth = 1000

// scanner reads JSON for the codec, and keeps its first fault. It uses jx, which unlike encoding/json lets records be
// built in one pass, and returns bytes that are not UTF-8 as they were.
type scanner struct {
	json  *jx.Decoder
	depth int
	err   error
	// texts holds each string once. Keys and edges repeat across records, and outputs repeat within one.
	texts map[string]string
}

func newScanner(data []byte) scanner {
	return scanner{json: jx.DecodeBytes(data), texts: map[string]string{}}
}

func (s *scanner) note(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *scanner) fail(format string, args ...any) { s.note(fmt.Errorf(format, args...)) }

func scan[T any](s *scanner, read func() (T, error)) T {
	v, err := read()
	s.note(err)
	return v
}

func (s *scanner) end() error {
	if s.json.Skip() != io.EOF { //nolint:errorlint // a wrapped EOF is a second value, cut short
		s.fail("text follows the value")
	}
	return s.err
}

func (s *scanner) nested(read func() error) {
	s.depth++
	if s.depth > maxDepth {
		s.fail("nested more than %d deep", maxDepth)
	} else {
		s.note(read())
	}
	s.depth--
}

func (s *scanner) array(item func()) {
	s.nested(func() error {
		return s.json.Arr(func(*jx.Decoder) error {
			item()
			return s.err
		})
	})
}

func (s *scanner) object(field func(key string)) {
	s.nested(func() error {
		return s.json.ObjBytes(func(_ *jx.Decoder, key []byte) error {
			field(s.text(key))
			return s.err
		})
	})
}

func (s *scanner) text(data []byte) string {
	text, known := s.texts[string(data)]
	if !known {
		text = string(data)
		s.texts[text] = text
	}
	return text
}

func (s *scanner) string() string { return s.text(scan(s, s.json.StrBytes)) }
func (s *scanner) number() string { return s.text(scan(s, s.json.Num)) }
func (s *scanner) bool() bool     { return scan(s, s.json.Bool) }
func (s *scanner) uint() uint64   { return scan(s, s.json.UInt64) }
func (s *scanner) int() int64     { return scan(s, s.json.Int64) }
