package lostfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/engine/auto/internal/sinks"
	"github.com/cairn/cairn/engine/auto/internal/stackfile"
	"github.com/cairn/cairn/engine/event"
	"github.com/cairn/cairn/engine/plan"
	"github.com/cairn/cairn/engine/project"
)

// Loss is what a stack was deployed with, and its stack file no longer gives. The zero value is no loss.
type Loss struct {
	at   stackfile.Location
	file *project.StackFile
	lost contents
	// withVariables has the lost environments that may have set variables.
	withVariables []string
	// doubtful says that there may have been no file, and that the project's defaults have changed instead.
	doubtful bool
	// total says that the file is certainly lost, and that nothing has been set since.
	total bool
}

// IsEmpty reports whether nothing is lost.
func (l Loss) IsEmpty() bool { return l.lost.isEmpty() }

// ForRollback returns the part of the loss that matters to a rollback. It takes its config from history, and only
// its variables from the file's environments.
func (l Loss) ForRollback() Loss {
	l.lost.Config = nil
	return l
}

// OfVariables returns the part of the loss that may have set variables.
func (l Loss) OfVariables() Loss {
	l.lost = contents{Environment: l.withVariables}
	return l
}

// CheckBeforeRun refuses to run the program at all without the stack file, and to refresh without the variables.
func (l Loss) CheckBeforeRun(refresh bool) error {
	if l.total && !l.IsEmpty() {
		return fmt.Errorf("%s. A deploy could delete what that config asked for. %s", l.problem(), l.advice())
	}
	if refresh {
		return l.checkVariables()
	}
	return nil
}

// CheckPlan refuses a plan that may delete an object while config is missing, or that has any step while variables are.
// It warns of any other.
func (l Loss) CheckPlan(p *plan.Plan, events event.Sink) error {
	if l.IsEmpty() {
		return nil
	}
	for _, c := range p.Changes {
		if c.Held == "" && (c.Op.Destructive() || c.Op == plan.Undetermined) {
			return fmt.Errorf("%s, and this deploy could delete %s. %s", l.problem(), c.URN.Name(), l.advice())
		}
	}
	if slices.ContainsFunc(p.Changes, (*plan.Change).IsStep) {
		if err := l.checkVariables(); err != nil {
			return err
		}
	}
	sinks.Warn(events, l.problem()+". "+l.advice())
	return nil
}

// checkVariables refuses to go on if variables may be lost.
func (l Loss) checkVariables() error {
	if len(l.withVariables) == 0 {
		return nil
	}
	l = l.OfVariables()
	return fmt.Errorf("%s. Without those variables a provider could look for the objects in another place. %s",
		l.problem(), l.advice())
}

func (l Loss) problem() string {
	what := "is missing"
	if !stackfile.IsBlank(l.file) {
		what = "was made afresh without that"
	} else if l.file.Exists {
		what = "is empty"
	}
	return fmt.Sprintf("%s was deployed with %s, but its stack file %s %s", l.at.Stack, l.lost, l.file.Path(), what)
}

func (l Loss) advice() string {
	waiver := "write the one line `config: {}` in the file"
	if !stackfile.IsBlank(l.file) {
		waiver = "delete `" + unrestoredKey + ":` from the file"
	}
	if len(l.lost.Environment) == 0 && len(l.lost.Config) <= mostNamed && l.at.Override == "" {
		keys := strings.Join(l.lost.Config, " ")
		waiver = fmt.Sprintf("run `cairn config rm --stack %s %s`, or %s", l.at.Stack.Name, keys, waiver)
	}
	return "Restore the file, name it with --config-file, or set those again. To go on without them, " + waiver
}
