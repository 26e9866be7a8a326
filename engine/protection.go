package engine

import (
	"fmt"

	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/state/resource"
)

// checkReplaceable refuses to replace a protected object unless the program says `protect: false`. A program that
// says nothing may never have known of the protection, which can come from `state protect` or `import`.
func checkReplaceable(n *node, old *resource.Record) error {
	if old.Protect && !n.unprotected {
		return protectedError(plan.Replace)
	}
	return nil
}

func protectedError(op plan.Op) error {
	advice := "give it the option `protect: false`"
	if op == plan.Delete {
		advice = "deploy it with `protect: false`"
	}
	return fmt.Errorf("cannot %s it because %w; %s or run `cairn state unprotect` first", op, ErrProtected, advice)
}

// optionDiffs lists the options that guard an object against deletion, where n sets them otherwise than old has them.
func optionDiffs(n *node, old *resource.Record) []plan.OptionDiff {
	var diffs []plan.OptionDiff
	if old.Protect != n.protect {
		diffs = append(diffs, plan.OptionDiff{Option: plan.ProtectOption, To: n.protect})
	}
	if old.RetainOnDelete != n.retain {
		diffs = append(diffs, plan.OptionDiff{Option: plan.RetainOption, To: n.retain})
	}
	return diffs
}
