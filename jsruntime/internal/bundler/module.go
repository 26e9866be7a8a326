package bundler

import (
	"maps"
	"regexp"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// module is one file of a program that is built as CommonJS.
type module struct {
	name   string
	loader esbuild.Loader
	text   string
	// isESModule says that Node takes the file for one, so that tsc would leave its imports as they are.
	isESModule bool

	code, sourceMap   string
	unlikeFirstFormat bool
}

func isTypeScript(loader esbuild.Loader) bool {
	return loader == esbuild.LoaderTS || loader == esbuild.LoaderTSX
}

// transpile sets the module's code. Where esbuild's CommonJS differs from tsc's, it is made to do what tsc's does.
func (m *module) transpile(ts typeScript) []esbuild.Message {
	options := esbuild.TransformOptions{
		Sourcefile:        m.name,
		Loader:            m.loader,
		Format:            esbuild.FormatCommonJS,
		Platform:          esbuild.PlatformNode,
		Target:            esbuild.ES2022,
		Supported:         GojaSupports(),
		Sourcemap:         esbuild.SourceMapExternal,
		LegalComments:     esbuild.LegalCommentsNone,
		IgnoreAnnotations: true,
	}
	// With anything to define, esbuild builds a large table for each file.
	if strings.Contains(m.text, "import.meta") {
		options.Define = importMeta()
	}
	if isTypeScript(m.loader) {
		options.Supported, options.TsconfigRaw = ts.supports(), ts.forFile()
	}
	result := esbuild.Transform(m.text, options)
	if len(result.Errors) > 0 && !ts.legacyDecorators && hasParameterDecorators(result.Errors[0].Text) {
		ts.legacyDecorators = true
		return m.transpile(ts)
	}
	if len(result.Errors) > 0 {
		return result.Errors
	}
	if renamesCallables(string(result.Code), string(result.Map)) {
		options.KeepNames = true
		result = esbuild.Transform(m.text, options)
	}
	m.code, m.sourceMap = string(result.Code), string(result.Map)

	if isTypeScript(m.loader) && !m.isESModule {
		inOrder := importsInPlace(m.code, m.sourceMap)
		m.unlikeFirstFormat = inOrder != m.code || dependsOnTSConfig(m.code)
		m.code = inOrder
	}
	m.code = useInterop(m.code, m.sourceMap, m.helpers(ts))
	if isTypeScript(m.loader) && !m.isESModule && !ts.interop {
		m.code = withoutNamespaceCopies(m.code)
	}
	return result.Errors
}

// hasParameterDecorators reports whether an error is about decorators that exist only in the experimental kind, which
// leaves no doubt about the kind that the author meant.
func hasParameterDecorators(fault string) bool {
	return strings.Contains(fault, "Parameter decorators only work when experimental decorators are enabled")
}

// dependsOnTSConfig reports whether code has defined fields or standard decorators, which the first format never had.
func dependsOnTSConfig(code string) bool {
	return strings.Contains(code, "__publicField(this") || strings.Contains(code, "__decorateElement(")
}

// classHelpers returns the replacements, in sdk/globals/interop.ts, for esbuild's helpers that are about classes.
func classHelpers(ts typeScript) map[string]string {
	helpers := map[string]string{"__publicField": "defineField", "__name": "keepNames()"}
	// A program that only has a recent target may rely on the first release, in which no field erased anything.
	if ts.config.Options["useDefineForClassFields"] == true {
		helpers["__publicField"] = "defineErasingField"
	}
	return helpers
}

func (m *module) helpers(ts typeScript) map[string]string {
	helpers := map[string]string{"__toCommonJS": "exportsOf(module)", "__toESM": "importWithInterop"}
	switch {
	case m.isESModule:
		helpers["__toESM"] = "importAsNode"
	case isTypeScript(m.loader) && !ts.interop:
		helpers["__toESM"] = "importWithoutInterop"
	}
	maps.Copy(helpers, classHelpers(ts))
	return helpers
}

var (
	// helperDefinition matches the start of one of esbuild's helpers. It has a number if the program uses its name.
	helperDefinition = regexp.MustCompile(`^ *var (__[a-zA-Z]+)\d* = `)
	// unmappedLines matches a semicolon for each line that comes before the first line of the program's own.
	unmappedLines = regexp.MustCompile(`"mappings": "(;*)`)
)

// useInterop makes code call the SDK's helpers in place of esbuild's. No line moves, so the source map stays true.
func useInterop(code, sourceMap string, helpers map[string]string) string {
	match := unmappedLines.FindStringSubmatch(sourceMap[max(0, strings.LastIndex(sourceMap, `"mappings": "`)):])
	if match == nil {
		return code
	}
	lines := strings.SplitAfterN(code, "\n", len(match[1])+1)
	for i, line := range lines[:len(lines)-1] {
		found := helperDefinition.FindStringSubmatch(line)
		if found != nil && helpers[found[1]] != "" {
			start, name := found[0], found[1]
			lines[i] = start + "__cairn.interop." + helpers[name] + ", " + name + "Replaced = " + line[len(start):]
		}
	}
	return strings.Join(lines, "")
}

// namespaceImport matches what esbuild makes of `import * as name`, and of a default import.
var namespaceImport = regexp.MustCompile(`(?m)^(?:var (?:[\w$]+; .*\{ )?)([\w$]+) = (__toESM\d*)\(require\(`)

// withoutNamespaceCopies makes `import * as name` the module itself, which may be a function, as it is without
// esModuleInterop. A file that also reads its default export keeps the copy that has one.
func withoutNamespaceCopies(code string) string {
	return namespaceImport.ReplaceAllStringFunc(code, func(statement string) string {
		match := namespaceImport.FindStringSubmatch(statement)
		name, helper := match[1], match[2]
		if strings.Contains(code, name+".default") {
			return statement
		}
		return strings.Replace(statement, helper, strings.Repeat(" ", len(helper)), 1)
	})
}

var importStatement = regexp.MustCompile(`(?m)^(import|export)[\s{*"']`)

// directive returns what makes the module strict, if it is written with import or export.
func (m *module) directive() string {
	exports := strings.Contains(m.code, "__cairn.interop.exportsOf")
	if exports || isTypeScript(m.loader) && importStatement.MatchString(m.text) {
		return ` "use strict";`
	}
	return ""
}

// hasMappings is false for a file with no code, whose source map the library would refuse.
func (m *module) hasMappings() bool {
	return m.sourceMap != "" && !strings.Contains(m.sourceMap, `"mappings": ""`)
}

// importsLater reports whether the module names a path only in import().
func (m *module) importsLater(path string) bool {
	call := "require(" + toJSON(path) + ")"
	later := strings.Count(m.code, ".then(() => __toESM("+call)
	return later > 0 && later == strings.Count(m.code, call)
}
