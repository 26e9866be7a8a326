package userfile

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotUTF8 is the fault of a file in a legacy encoding such as Windows-1252. Which one it is cannot be told, and a
// wrong guess would change names and values in silence.
var ErrNotUTF8 = errors.New("the text is not UTF-8: save the file as UTF-8")

// Text returns the content of a file in UTF-8, without a byte order mark. A fault is an *Error.
func Text(path string, data []byte) ([]byte, error) {
	if IsUTF16(data) {
		return io.ReadAll(UTF8(bytes.NewReader(data)))
	}
	if utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\ufeff")), nil
	}
	fault := &Error{Path: path, Message: ErrNotUTF8.Error()}
	for line := range bytes.Lines(data) {
		fault.Line++
		if !utf8.Valid(line) {
			break
		}
	}
	return nil, fault
}

// ReadText is Read, and then Text.
func ReadText(path string, limit int) ([]byte, error) {
	data, err := Read(path, limit)
	if err != nil {
		return nil, err
	}
	return Text(path, data)
}

// IsUTF16 reports whether data starts with a byte order mark of UTF-16.
func IsUTF16(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// UTF8 is Text for a file that is too large to hold. A read fails with ErrNotUTF8 where the text is not valid.
func UTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), validator{}))
}

// validator is the library's, with an error that tells the user what to do.
type validator struct{ transform.NopResetter }

func (validator) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = encoding.UTF8Validator.Transform(dst, src, atEOF)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = ErrNotUTF8
	}
	return written, read, err
}
