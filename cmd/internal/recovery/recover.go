package recovery

import (
	"context"
	"fmt"
	"strings"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/layout"
	"github.com/cairn/cairn/cmd/internal/cli/output"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/engine/report/styled"
)

// recoverer is one run of `cairn recover`.
type recoverer struct {
	proc *process.Process
	ask  *prompt.Asker

	edit cmdline.EditFlags
	// adoptions holds each --adopt, as NAME=ID.
	adoptions     []string
	forgetUnknown bool
}

func (r *recoverer) run(ctx context.Context, s *auto.Stack, _ []string) error {
	notes, err := s.TakeInRescued(ctx)
	if err != nil {
		return err
	}
	for _, note := range notes {
		r.proc.Out.Say(note)
	}
	findings, err := s.Investigate(ctx)
	if err != nil {
		return err
	}
	if len(findings) == 0 {
		r.proc.Out.Sayf("%s has no open steps; there is nothing to recover.", s)
		return nil
	}
	if err := r.decide(ctx, s, findings); err != nil {
		return err
	}
	printFindings(r.proc.Out, findings)
	return r.settle(ctx, s, findings)
}

// decide updates the findings that providers left undecided, from the flags or by asking the operator.
func (r *recoverer) decide(ctx context.Context, s *auto.Stack, findings []auto.Finding) error {
	for _, adoption := range r.adoptions {
		at, id, err := matchAdoption(findings, adoption)
		if err != nil {
			return err
		}
		findings[at], err = s.Adopt(ctx, findings[at], id)
		if err != nil {
			return err
		}
	}
	for i, f := range findings {
		if f.Warning != "" {
			r.proc.Err.Warn(f.Operation.Record.URN.Name() + ": " + f.Warning)
		}
		if f.Verdict != auto.Undecided {
			continue
		}
		if r.forgetUnknown {
			findings[i] = f.Forget()
		} else if r.ask.Interactive() && !r.edit.Yes {
			answered, err := r.askAbout(ctx, s, f)
			if err != nil {
				return err
			}
			findings[i] = answered
		}
	}
	return nil
}

// matchAdoption returns the index of the finding that NAME=ID names, and the id. Either side may hold "=".
func matchAdoption(findings []auto.Finding, adoption string) (at int, id string, err error) {
	matched := false
	for i, f := range findings {
		urn := f.Operation.Record.URN
		for _, name := range []string{string(urn), urn.Name()} {
			rest, found := strings.CutPrefix(adoption, name+"=")
			if !found {
				continue
			}
			if matched {
				return 0, "", fmt.Errorf("several open steps are named %q; give the URN", name)
			}
			matched = true
			at, id = i, rest
		}
	}
	if id == "" {
		return 0, "", fmt.Errorf("--adopt %s names no open step; write NAME=ID", adoption)
	}
	return at, id, nil
}

// askAbout asks the operator what became of a step, and again if the id that they give cannot be adopted.
func (r *recoverer) askAbout(ctx context.Context, s *auto.Stack, f auto.Finding) (auto.Finding, error) {
	record := f.Operation.Record
	r.proc.Err.Line(layout.Strong(record.URN.Name()), layout.Plain("  "+record.URN.Type().Short()+": "+f.Detail))
	r.proc.Err.Lines(layout.Indent(2, progress.Properties(record.Inputs)))
	for {
		answer, err := r.ask.Line(ctx, "Its id to adopt it, `forget`, or nothing to leave it open:")
		if err != nil || answer == "" {
			return f, err
		}
		if answer == "forget" {
			return f.Forget(), nil
		}
		adopted, err := s.Adopt(ctx, f, answer)
		if err == nil {
			return adopted, nil
		}
		r.proc.Err.Report(err)
	}
}

func printFindings(stdout *output.Printer, findings []auto.Finding) {
	var rows []layout.Row
	for _, f := range findings {
		detail := layout.Plain(f.Detail)
		if f.Verdict == auto.Undecided {
			detail.Tone = styled.Warning
		}
		urn := f.Operation.Record.URN
		rows = append(rows, layout.Row{
			layout.Strong(urn.Name()),
			layout.Plain(urn.Type().Short()),
			layout.Plain(string(f.Operation.Action)),
			detail,
		})
	}
	stdout.Table(rows, "RESOURCE", "TYPE", "IN FLIGHT", "FINDING")
}

// settle records the findings that are decided, and fails if any is not.
func (r *recoverer) settle(ctx context.Context, s *auto.Stack, findings []auto.Finding) error {
	undecided := 0
	for _, f := range findings {
		if f.Verdict == auto.Undecided {
			undecided++
		}
	}
	if decided := len(findings) - undecided; decided > 0 {
		name, err := r.ask.Approve(ctx, s, r.edit.Yes, "Record these findings in "+s.String()+"?")
		if err != nil {
			return err
		}
		update, err := s.Settle(ctx, findings, auto.EditOptions{Message: r.edit.Message, Confirm: name})
		if err != nil {
			return err
		}
		r.proc.Out.Sayf("Settled %s (version %d).", layout.Count(decided, "step"), update.Version)
	}
	if undecided > 0 {
		return fmt.Errorf("%s still open; look for the objects yourself, then pass --adopt NAME=ID for each that "+
			"exists, and --forget-unknown for the rest", layout.Count(undecided, "step"))
	}
	return nil
}
