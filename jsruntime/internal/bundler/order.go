package bundler

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
	"github.com/go-sourcemap/sourcemap"
)

// tsc leaves each import where it was written, so a statement above an import runs before it. esbuild moves every
// import to the top. This file undoes that, without moving any line, so that the source map stays true:
//
//	var db = require("./db");    →    var db; function __importAt1() { db = require("./db"); }
//	setUp();                          setUp(); __importAt1();

// DeferredImport starts the name of a function that holds an import.
const DeferredImport = "__importAt"

// hoistedImport matches what esbuild makes of an import or of `export ... from`, and gives the variable, if any.
var hoistedImport = regexp.MustCompile(`^(?:var ([\w$]+) = (?:__toESM\d*\()?|__reExport\d*\([\w$]+, )require\(".*\);$`)

// topStatement is a statement at the top level of transpiled code.
type topStatement struct {
	// index counts the lines of the code from 0. Line and column are those of the source.
	index, line, column int
}

func (s topStatement) compare(other topStatement) int {
	return cmp.Or(cmp.Compare(s.line, other.line), cmp.Compare(s.column, other.column))
}

// importsInPlace returns a module's code with each import run where the source has it.
func importsInPlace(code, sourceMap string) string {
	lines := strings.Split(code, "\n")
	first := slices.IndexFunc(lines, hoistedImport.MatchString)
	positions, err := sourcemap.Parse("", []byte(sourceMap))
	if first < 0 || err != nil {
		return code
	}
	at := func(index int) topStatement {
		// A statement's opening brackets, and a comment that esbuild adds, have no place in the source.
		start := len(lines[index]) - len(strings.TrimLeft(strings.TrimPrefix(lines[index], "/* @__PURE__ */ "), "("))
		_, _, line, column, _ := positions.Source(index+1, start)
		return topStatement{index, line, column}
	}
	var imports []topStatement
	for i := first; i < len(lines) && hoistedImport.MatchString(lines[i]); i++ {
		imports = append(imports, at(i))
	}
	body := first + len(imports)
	slices.SortStableFunc(imports, topStatement.compare)

	// Most files have their imports first, and are not worth parsing.
	above := func(s topStatement) bool { return s.line > 0 && s.compare(imports[len(imports)-1]) < 0 }
	inOrder := slices.IsSortedFunc(imports, func(a, b topStatement) int { return a.index - b.index })
	for i := body; inOrder && i < len(lines); i++ {
		inOrder = !startsAtMargin(lines[i]) || !above(at(i))
	}
	if inOrder {
		return code
	}

	var statements []topStatement
	for _, index := range statementLines(code, lines) {
		if index >= body {
			statements = append(statements, at(index))
		}
	}
	calls := map[int]string{}
	for _, imported := range imports {
		next := slices.IndexFunc(statements, func(s topStatement) bool { return s.compare(imported) > 0 })
		before := len(lines) - 1
		if next >= 0 {
			before = statements[next].index
		}
		name := fmt.Sprint(DeferredImport, imported.index)
		lines[imported.index] = asFunction(name, lines[imported.index])
		calls[before] += name + "(); "
	}
	for before, call := range calls {
		if before == len(lines)-1 {
			lines[before] = call + "\n" // the line above may be a comment
		} else {
			lines[before-1] += " " + call
		}
	}
	return strings.Join(lines, "\n")
}

func startsAtMargin(line string) bool { return line != "" && line[0] != ' ' }

func asFunction(name, statement string) string {
	variable := hoistedImport.FindStringSubmatch(statement)[1]
	if variable == "" {
		return fmt.Sprintf("function %s() { %s }", name, statement)
	}
	return fmt.Sprintf("var %s; function %s() { %s }", variable, name, strings.TrimPrefix(statement, "var "))
}

// statementLines returns the index of the first line of each top-level statement that does something where it stands.
// Code that goja cannot parse has none; that is reported when the bundle is compiled.
func statementLines(code string, lines []string) []int {
	tree, err := parser.ParseFile(nil, "", "(function(){"+code+"\n})", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil
	}
	var indexes []int
	wrapper := tree.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral)
	for _, statement := range wrapper.Body.List {
		if isHoisted(statement) {
			continue
		}
		index := tree.File.Position(int(statement.Idx0())-tree.File.Base()).Line - 1
		for index > 0 && !startsAtMargin(lines[index]) {
			index-- // the statement opens with a bracket, on a line above
		}
		for index > 0 && strings.HasPrefix(lines[index-1], "//") {
			index--
		}
		indexes = append(indexes, index)
	}
	return indexes
}

func isHoisted(statement ast.Statement) bool {
	switch s := statement.(type) {
	case *ast.FunctionDeclaration:
		return true
	case *ast.VariableStatement:
		return !slices.ContainsFunc(s.List, func(b *ast.Binding) bool { return b.Initializer != nil })
	}
	return false
}
