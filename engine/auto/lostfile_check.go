package auto

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
)

// fileLoss is what a stack was deployed with, and its stack file no longer gives.
type fileLoss struct {
	stack *Stack
	file  *project.StackFile
	lost  fileContents
	// whole says that the file is certainly lost, and that nothing has been set since.
	whole bool
}

// findFileLoss asks the backend only if the stack file is blank.
func findFileLoss(ctx context.Context, o *session) (fileLoss, error) {
	present, err := contentsOf(o.file)
	if err != nil {
		return fileLoss{}, err
	}
	var lost fileContents
	doubtful := false
	if isBlank(o.file) {
		lost, doubtful, err = deployedContents(ctx, o.Stack)
	} else {
		lost, err = unrestoredIn(o.file)
	}
	lost.Config = slices.DeleteFunc(slices.Clone(lost.Config), func(key string) bool { return o.origin(key) != "" })
	return fileLoss{stack: o.Stack, file: o.file, lost: lost, whole: present.isEmpty() && !doubtful}, err
}

// forRollback returns the part of the loss that a rollback would feel. It takes its config from history, and only
// its variables from the file's environments.
func (l fileLoss) forRollback() fileLoss {
	l.lost.Config = nil
	return l
}

// checkBeforeRun refuses to run the program at all without the stack file.
func (l fileLoss) checkBeforeRun() error {
	if l.lost.isEmpty() || !l.whole {
		return nil
	}
	return fmt.Errorf("%s. A deploy could delete what that config asked for. %s", l.problem(), l.advice())
}

// checkPlan refuses a plan that may delete an object while config is missing, and warns of any other.
func (l fileLoss) checkPlan(p *plan.Plan, events event.Sink) error {
	if l.lost.isEmpty() {
		return nil
	}
	for _, c := range p.Changes {
		if c.Held == "" && (c.Op.Destructive() || c.Op == plan.Undetermined) {
			return fmt.Errorf("%s, and this deploy could delete %s. %s", l.problem(), c.URN.Name(), l.advice())
		}
	}
	emit(events, event.Warning, l.problem()+". "+l.advice())
	return nil
}

func (l fileLoss) problem() string {
	what := "is missing"
	if !isBlank(l.file) {
		what = "was made afresh without that"
	} else if l.file.Exists {
		what = "is empty"
	}
	return fmt.Sprintf("%s was deployed with %s, but its stack file %s %s", l.stack, l.lost, l.file.Path(), what)
}

func (l fileLoss) advice() string {
	waiver := "write the one line `config: {}` in the file"
	if !isBlank(l.file) {
		waiver = "delete `" + unrestoredKey + ":` from the file"
	}
	if len(l.lost.Environment) == 0 && len(l.lost.Config) <= mostNamed && l.stack.configFile == "" {
		keys := strings.Join(l.lost.Config, " ")
		waiver = fmt.Sprintf("run `cairn config rm --stack %s %s`, or %s", l.stack.Name, keys, waiver)
	}
	return "Restore the file, name it with --config-file, or set those again. To go on without them, " + waiver
}

// checkDeployHasFile applies those checks to a deploy. One that has no plan is previewed if config is missing.
func checkDeployHasFile(ctx context.Context, c *change, options UpOptions) error {
	loss, err := findFileLoss(ctx, c.session)
	if err != nil {
		return err
	}
	if options.Plan != nil && options.Plan.Rollback > 0 {
		loss = loss.forRollback()
	}
	if err := loss.checkBeforeRun(); err != nil || loss.lost.isEmpty() {
		return err
	}
	if options.Plan != nil {
		return loss.checkPlan(options.Plan.Plan, nil) // its preview has warned
	}
	p, err := c.Preview(ctx, PreviewOptions{Scope: options.Scope, Refresh: options.Refresh, NoRefresh: options.NoRefresh})
	if err != nil {
		return err
	}
	return loss.checkPlan(p.Plan, options.Events)
}
