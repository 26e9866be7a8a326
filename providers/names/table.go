package names

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"
)

// A table is a zip file. Its member "index" has a line "<kind> <token> <chunk> <line>" for each entry, and each
// numbered chunk holds entries as lines of JSON. A chunk is large enough to compress well, and small enough to
// inflate in about a millisecond.
const chunkSize = 192 << 10

type table struct {
	open func() ([]byte, error)

	// Set by list, which runs once, before any read.
	archive *zip.Reader
	places  map[string]string

	chunks sync.Map
}

// storedEntry is an Entry whose objects are numbered, the entry's own first, so that shared and recursive ones
// are written once.
type storedEntry struct {
	Entry
	Objects [][]storedField `json:"objects,omitempty"`
}

type storedField struct {
	Name string `json:"n"`
	// Native is left out where it is Snake(Name).
	Native string `json:"tf,omitempty"`
	// Type is "[" for each list and "{" for each map, then a letter of scalarCodes or an object's number.
	Type       string   `json:"t"`
	Flags      Flags    `json:"f"`
	Default    any      `json:"default,omitempty"`
	DefaultEnv []string `json:"env,omitempty"`
	Asset      *Asset   `json:"asset,omitempty"`
}

// scalarCodes is indexed by Shape.
const scalarCodes = "asnb"

// Snake is the usual Terraform spelling of a program's name: "cidrBlock" is "cidr_block".
func Snake(name string) string {
	var b strings.Builder
	for i, r := range name {
		if 'A' <= r && r <= 'Z' {
			r += 'a' - 'A'
			if i > 0 {
				b.WriteByte('_')
			}
		}
		b.WriteRune(r)
	}
	return b.String()
}

func (t *table) list() ([]Member, error) {
	data, err := t.open()
	if err != nil {
		return nil, err
	}
	t.archive, err = zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	index, err := fs.ReadFile(t.archive, "index")
	if err != nil {
		return nil, err
	}
	count := bytes.Count(index, []byte("\n"))
	members := make([]Member, 0, count)
	t.places = make(map[string]string, count)
	for line := range strings.Lines(string(index)) {
		kind, rest, _ := strings.Cut(line, " ")
		token, place, _ := strings.Cut(rest, " ")
		members, t.places[token] = append(members, memberOf(token, Kind(kind))), place
	}
	return members, nil
}

func (t *table) read(token string) (*Entry, error) {
	var chunk string
	var line int
	if _, err := fmt.Sscan(t.places[token], &chunk, &line); err != nil {
		return nil, err
	}
	lines, ok := t.chunks.Load(chunk)
	if !ok {
		data, err := fs.ReadFile(t.archive, chunk)
		if err != nil {
			return nil, err
		}
		lines, _ = t.chunks.LoadOrStore(chunk, bytes.Split(data, []byte("\n")))
	}
	var stored storedEntry
	if err := json.Unmarshal(lines.([][]byte)[line], &stored); err != nil {
		return nil, err
	}
	return stored.unpack(), nil
}

func (s *storedEntry) unpack() *Entry {
	objects := make([]Object, max(len(s.Objects), 1))
	for i, fields := range s.Objects {
		for _, f := range fields {
			if f.Native == "" {
				f.Native = Snake(f.Name)
			}
			objects[i].Fields = append(objects[i].Fields, &Field{
				Name: f.Name, Native: f.Native, Type: unpackType(f.Type, objects), Flags: f.Flags,
				Default: f.Default, DefaultEnv: f.DefaultEnv, Asset: f.Asset,
			})
		}
	}
	entry := s.Entry
	entry.Fields = &objects[0]
	return &entry
}

func unpackType(code string, objects []Object) Type {
	switch code[0] {
	case '[':
		return Type{Shape: ShapeList, Elem: new(unpackType(code[1:], objects))}
	case '{':
		return Type{Shape: ShapeMap, Elem: new(unpackType(code[1:], objects))}
	}
	if n, err := strconv.Atoi(code); err == nil {
		return Type{Shape: ShapeObject, Object: &objects[n]}
	}
	return Type{Shape: Shape(strings.Index(scalarCodes, code))}
}

type packer struct {
	numbers map[*Object]int
	objects [][]storedField
}

func (p *packer) object(o *Object) int {
	if n, ok := p.numbers[o]; ok {
		return n
	}
	n := len(p.objects)
	p.numbers[o], p.objects = n, append(p.objects, nil)
	fields := make([]storedField, len(o.Fields))
	for i, f := range o.Fields {
		fields[i] = storedField{
			Name: f.Name, Type: p.code(f.Type), Flags: f.Flags,
			Default: f.Default, DefaultEnv: f.DefaultEnv, Asset: f.Asset,
		}
		if f.Native != Snake(f.Name) {
			fields[i].Native = f.Native
		}
	}
	p.objects[n] = fields
	return n
}

func (p *packer) code(t Type) string {
	switch t.Shape {
	case ShapeList:
		return "[" + p.code(*t.Elem)
	case ShapeMap:
		return "{" + p.code(*t.Elem)
	case ShapeObject:
		return strconv.Itoa(p.object(t.Object))
	default:
		return scalarCodes[t.Shape : t.Shape+1]
	}
}

// WriteTable stores entries in the form that this package embeds. It is for the generator, and the same entries
// give the same bytes.
func WriteTable(w io.Writer, entries []*Entry) error {
	var index bytes.Buffer
	chunks, line := [][]byte{nil}, 0
	for _, e := range entries {
		p := packer{numbers: map[*Object]int{}}
		if e.Fields != nil {
			p.object(e.Fields)
		}
		data, err := json.Marshal(storedEntry{Entry: *e, Objects: p.objects})
		if err != nil {
			return err
		}
		if line > 0 && len(chunks[len(chunks)-1])+len(data) > chunkSize {
			chunks, line = append(chunks, nil), 0
		}
		last := len(chunks) - 1
		chunks[last] = append(append(chunks[last], data...), '\n')
		fmt.Fprintln(&index, e.Kind, e.Token, last, line)
		line++
	}

	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestCompression)
	})
	for i, data := range append(chunks, index.Bytes()) {
		name := strconv.Itoa(i)
		if i == len(chunks) {
			name = "index"
		}
		member, err := archive.Create(name)
		if err == nil {
			_, err = member.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
