package codegen

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/state/resource"
)

const (
	indentation = "    "
	// shortList is the longest list that is written on one line.
	shortList = 72
	// minEmbedded is the length of the shortest output that is looked for inside other text. A shorter one could be
	// there by chance.
	minEmbedded = 12
)

// scope holds the outputs that an expression may refer to.
type scope struct {
	byText map[string]reference
	// longestFirst lists the texts that are looked for inside others.
	longestFirst []string
	used         map[*declaration]bool
}

type reference struct {
	to   *declaration
	code string
}

// newScope offers the outputs that identify each resource, and then those that its provider computed. Any other output
// only repeats an input. Of two outputs with the same text, the first is used.
func newScope(declarations []*declaration) *scope {
	s := &scope{byText: map[string]reference{}, used: map[*declaration]bool{}}
	for _, d := range declarations {
		s.offer(d, "name", d.record.Outputs.Field("name"))
		s.offer(d, "arn", d.record.Outputs.Field("arn"))
		if id := d.record.ID; id.Text() != "none" && id.Text() != "-" { // those stand for no id at all
			s.offer(d, "id", id)
		}
	}
	for _, d := range declarations {
		for name, v := range d.record.Outputs.Fields() {
			computed := d.record.Inputs.Field(name).IsNull() && name != "region"
			distinctive := v.IsSecret() || len(v.Text()) >= minEmbedded
			if computed && distinctive {
				s.offer(d, name, v)
			}
		}
	}
	slices.SortStableFunc(s.longestFirst, func(a, b string) int { return len(b) - len(a) })
	return s
}

// offer lets expressions refer to one output of a resource, if it is text.
func (s *scope) offer(d *declaration, name string, v resource.Value) {
	text := v.Text()
	_, taken := s.byText[text]
	if taken || v.Kind() != resource.KindString || text == "" || !isIdentifier(name) {
		return
	}
	s.byText[text] = reference{to: d, code: d.variable + "." + name}
	if len(text) >= minEmbedded && !v.IsSecret() {
		s.longestFirst = append(s.longestFirst, text)
	}
}

// refer returns the code for the output that has this text, and notes that its resource is used.
func (s *scope) refer(text string) (code string, ok bool) {
	r, ok := s.byText[text]
	if ok {
		s.used[r.to] = true
	}
	return r.code, ok
}

// expression returns the code for v. A secret is read from the config, under a key that starts with label.
func (w *writer) expression(v resource.Value, in *scope, label, indent string) string {
	if v.Kind() == resource.KindString {
		if code, ok := in.refer(v.Text()); ok {
			return code
		}
	}
	switch {
	case v.IsSecret():
		return w.secret(v, label)
	case v.Kind() == resource.KindString:
		return w.text(v.Text(), in)
	case v.Kind() == resource.KindMap:
		return w.fields(v, in, label, indent)
	case v.Kind() == resource.KindList:
		return w.items(v, in, label, indent)
	default:
		return v.String()
	}
}

// secret returns code that reads v from a new config key.
func (w *writer) secret(v resource.Value, label string) string {
	name := unique(label, func(name string) bool {
		_, taken := w.secrets[name]
		return taken
	})
	if v.Kind() == resource.KindString {
		w.secrets[name] = v.Text()
		return w.config + ".requireSecret(" + quote(name) + ")"
	}
	w.secrets[name] = v.Reveal().String()
	return w.config + ".requireSecretObject<any>(" + quote(name) + ")"
}

// text returns a string literal, or a pulumi.interpolate if the text holds outputs of other resources.
func (w *writer) text(text string, in *scope) string {
	var pairs []string
	for _, part := range in.longestFirst {
		if strings.Contains(text, part) {
			code, _ := in.refer(part)
			pairs = append(pairs, inTemplate(part), "${"+code+"}")
		}
	}
	if len(pairs) == 0 {
		return quote(text)
	}
	w.imports[pulumiImport] = "pulumi"
	// Each escape is replaced by itself, so that an output which starts with "n" does not match the end of "\n".
	pairs = append(pairs, `\\`, `\\`, `\n`, `\n`, `\r`, `\r`, `\t`, `\t`, `\b`, `\b`, `\f`, `\f`, `\u`, `\u`)
	return "pulumi.interpolate`" + strings.NewReplacer(pairs...).Replace(inTemplate(text)) + "`"
}

func (w *writer) fields(v resource.Value, in *scope, label, indent string) string {
	var lines []string
	for name, field := range v.Fields() {
		code := w.expression(field, in, identifier(label+" "+name), indent+indentation)
		lines = append(lines, property(name)+": "+code)
	}
	return block("{", lines, "}", indent)
}

func (w *writer) items(v resource.Value, in *scope, label, indent string) string {
	inner := indent + indentation
	if v.Len() == 1 {
		inner = indent
	}
	var lines []string
	for _, item := range v.Items() {
		lines = append(lines, w.expression(item, in, label, inner))
	}
	line := strings.Join(lines, ", ")
	fitsOneLine := len(line) <= shortList && !strings.Contains(line, "\n")
	if v.Len() == 1 || fitsOneLine {
		return "[" + line + "]"
	}
	return block("[", lines, "]", indent)
}

func block(opening string, lines []string, closing, indent string) string {
	if len(lines) == 0 {
		return opening + closing
	}
	inner := "\n" + indent + indentation
	return opening + inner + strings.Join(lines, ","+inner) + ",\n" + indent + closing
}
