package codegen

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/cairn/cairn/providers/names"
	"github.com/cairn/cairn/state/resource"
)

// reserved is what a variable cannot be called: JavaScript's own words, and the names that generated code uses.
const reserved = `arguments await break case catch class const continue debugger default delete do else enum eval export
	exports extends false finally for function if implements import in instanceof interface let module new null package
	private protected public require return static super switch this throw true try typeof undefined var void while with
	yield config pulumi`

var (
	isIdentifier = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`).MatchString
	invisible    = regexp.MustCompile(`\pC`)
	separators   = regexp.MustCompile(`[^A-Za-z0-9]+`)
)

// identifier spells any text in camel case.
func identifier(text string) string {
	name := names.Camel(strings.Trim(separators.ReplaceAllString(text, "_"), "_"))
	if !isIdentifier(name) {
		return "_" + name
	}
	return name
}

// variable returns an unused name. If the wanted one is taken it adds the qualifier, as in logsBucket.
func (w *writer) variable(wanted, qualifier string) string {
	name := identifier(wanted)
	if w.taken[name] {
		name = unique(name+qualifier, func(name string) bool { return w.taken[name] })
	}
	w.taken[name] = true
	return name
}

// unique returns base, with a number after it if need be.
func unique(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}

// quote spells a string literal. What a terminal or an editor would not show is escaped.
func quote(text string) string {
	return invisible.ReplaceAllStringFunc(resource.String(text).String(), func(char string) string {
		return fmt.Sprintf(`\u{%x}`, []rune(char)[0])
	})
}

// key spells the name of an export or a property, in quotes only if it needs them.
func key(name string) string {
	if isIdentifier(name) {
		return name
	}
	return quote(name)
}

// property spells a key of an object literal, where a plain __proto__ would set the prototype.
func property(name string) string {
	if name == "__proto__" {
		return "[" + quote(name) + "]"
	}
	return key(name)
}

var templateEscapes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, "`", "\\`", "${", `\${`)

// inTemplate spells text for the inside of a template literal.
func inTemplate(text string) string {
	quoted := quote(text)
	return templateEscapes.Replace(quoted[1 : len(quoted)-1])
}
