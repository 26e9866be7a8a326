// Package origin warns when a stack's state may not hold the resources that the operator has in mind: Pulumi has them,
// another repository deployed them, or someone is changing them now.
package origin

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/failure"
	"github.com/cairn/cairn/engine/auto/internal/gitinfo"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state"
)

// fromPulumiDocument exists if the stack was made beside a stack file of Pulumi's. It holds nothing but its format.
const fromPulumiDocument = "from-pulumi"

// NoteNewStack remembers whether a new stack's file is Pulumi's.
func NoteNewStack(ctx context.Context, stored *state.Stack, file *project.StackFile) error {
	if !file.Exists || !strings.HasPrefix(filepath.Base(file.Path()), "Pulumi.") {
		return nil
	}
	return stored.Documents().Put(ctx, fromPulumiDocument, []byte(`{"version":1}`))
}

// IsFromPulumi reports whether the stack was made beside a stack file of Pulumi's.
func IsFromPulumi(ctx context.Context, stored *state.Stack) bool {
	_, err := stored.Documents().Get(ctx, fromPulumiDocument)
	return err == nil
}

// MoveInCommand returns the shell command that brings a stack's state over from Pulumi.
func MoveInCommand(stack string) string {
	return fmt.Sprintf("pulumi stack export --stack %s | cairn stack import --stack %[1]s", stack)
}

// Facts tells whose resources a stack holds. The zero value knows nothing, and gives no warning.
type Facts struct {
	stack state.Ref
	// holder is set while someone is changing the stack.
	holder *state.Holder
	// awaitsImport says that the stack came from Pulumi, and has no history here.
	awaitsImport bool
	// deployedFrom is the repository of the last update, and here is the project's. Both are set, or neither.
	deployedFrom, here string
}

// Read gathers the facts. They serve only warnings, so what cannot be read is left out.
func Read(ctx context.Context, stored *state.Stack, checkout gitinfo.Checkout) Facts {
	summary, err := stored.Summary(ctx)
	if err != nil {
		return Facts{}
	}
	f := Facts{stack: stored.Ref(), holder: summary.Holder}
	switch {
	case summary.Last == nil:
		f.awaitsImport = IsFromPulumi(ctx, stored)
	case summary.Last.Repository != "":
		f.deployedFrom = summary.Last.Repository
		f.here = checkout.Repository(ctx)
	}
	return f
}

// BeingChanged reports whether another run holds the stack's lock.
func (f Facts) BeingChanged() bool { return f.holder != nil }

// Warning returns what a preview of snapshot should warn of, or "".
func (f Facts) Warning(file *project.StackFile, snapshot *state.Snapshot) string {
	switch {
	case f.BeingChanged():
		return fmt.Sprintf("%s is being changed by %s, so this preview may not hold",
			f.stack, failure.LockOf(*f.holder))
	case f.awaitsImport:
		return fmt.Sprintf("%s is Pulumi's, but this stack is empty here. If Pulumi has deployed it, "+
			"an up would create everything again; first run `%s`",
			filepath.Base(file.Path()), MoveInCommand(f.stack.Name))
	case f.here != "" && f.here != f.deployedFrom && len(snapshot.Records) > 0:
		return fmt.Sprintf("%s was last deployed from another repository, %s, not %s; "+
			"if that is a different project of the same name, rename one", f.stack, f.deployedFrom, f.here)
	}
	return ""
}
