package jsvm

import (
	"fmt"

	"github.com/dop251/goja"
)

// maxJSONDepth bounds the recursion of JSON.parse, which runs on Go's stack, where an overflow ends the process.
const maxJSONDepth = 10_000

// limitJSON makes JSON.parse throw for text that is nested past the limit.
func (vm *VM) limitJSON() {
	builtin := vm.Get("JSON").ToObject(vm.Runtime)
	parse := builtin.Get("parse")
	vm.Rethrow(builtin.Set("parse", func(call goja.FunctionCall) goja.Value {
		text := call.Argument(0).String()
		if nesting(text) > maxJSONDepth {
			vm.Check(fmt.Errorf("JSON.parse: the text is nested more than %d deep, which is the limit", maxJSONDepth))
		}
		return vm.Invoke(parse, vm.ToValue(text), call.Argument(1))
	}))
}

func nesting(json string) (deepest int) {
	depth, quoted := 0, false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth--
		}
	}
	return deepest
}
