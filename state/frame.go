package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/cairn/cairn/state/formats"
)

// format is the version of everything that this package stores.
const format = 1

// A frame is one line: eight hex digits of CRC-32C, a space, and a JSON object whose first field is "format".
// Heads, checkpoints, logs and history are all made of frames.
const (
	checksumSize = len("00000000 ")
	formatField  = `{"format":`
)

func checksum(payload []byte) []byte {
	return fmt.Appendf(nil, "%08x ", crc32.Checksum(payload, crc32.MakeTable(crc32.Castagnoli)))
}

// frame writes a frame with the fields that the function adds.
func (e *encoder) frame(fields func()) {
	start := len(e.out)
	e.raw("00000000 " + formatField + strconv.Itoa(format))
	fields()
	e.raw("}")
	copy(e.out[start:], checksum(e.out[start+checksumSize:]))
	e.raw("\n")
}

// splitFrames checks data and returns its payloads. It returns those before a fault beside the error.
//
// With allowTornEnd, an end that a crash can leave is dropped: a last line without its newline, or one with the zero
// bytes of blocks that never reached the disk. Any other line that fails its checksum is damage.
func splitFrames(data []byte, allowTornEnd bool) (payloads [][]byte, err error) {
	for len(data) > 0 {
		line, rest, whole := bytes.Cut(data, []byte("\n"))
		payload := line[min(checksumSize, len(line)):]
		found := formatOf(payload)
		if err := formats.Check("it", found, format); whole && err != nil {
			return payloads, err
		}
		if !whole || found < 1 || !bytes.HasPrefix(line, checksum(payload)) {
			if allowTornEnd && (!whole || len(bytes.Trim(rest, "\x00")) == 0 && bytes.IndexByte(line, 0) >= 0) {
				break
			}
			return payloads, fmt.Errorf("line %d fails its checksum", len(payloads)+1)
		}
		payloads, data = append(payloads, payload), rest
	}
	if len(payloads) == 0 {
		return nil, errEmpty
	}
	return payloads, nil
}

var errEmpty = errors.New("it is empty or cut short")

func formatOf(payload []byte) int {
	rest, ok := bytes.CutPrefix(payload, []byte(formatField))
	end := bytes.IndexAny(rest, ",}")
	if !ok || end < 0 {
		return 0
	}
	n, _ := strconv.Atoi(string(rest[:end]))
	return n
}

// marshalFrame makes one frame of a struct that has at least one field to write.
func marshalFrame(v any) ([]byte, error) {
	object, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	var e encoder
	e.frame(func() { e.raw("," + string(object[1:len(object)-1])) })
	return e.out, nil
}

// unmarshalFrame reads an object's first frame into a struct, and returns the others.
func unmarshalFrame(data []byte, v any) ([][]byte, error) {
	payloads, err := splitFrames(data, false)
	if err != nil {
		return nil, err
	}
	return payloads[1:], json.Unmarshal(payloads[0], v)
}
