package stack

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/userfile"
)

// maxExportSize bounds what `stack import` reads.
const maxExportSize = 1 << 30

func (cmds Commands) exportState() *cobra.Command {
	var options auto.ExportStateOptions
	var file string
	c := &cobra.Command{Use: "export", Short: "Print the stack's state as JSON", Args: cmdline.Takes(0, 0)}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		data, err := s.ExportState(ctx, options)
		if err != nil {
			return err
		}
		if file != "" {
			return atomic.WriteFile(cmds.Proc.Path(file), bytes.NewReader(data))
		}
		_, err = cmds.Proc.Out.Write(data)
		return err
	})
	c.Flags().StringVar(&file, "file", "", "write to this `file`")
	c.Flags().Func("version", "export this `version` from history", func(text string) (err error) {
		options.Version, err = cmdline.ParseVersion(text)
		return err
	})
	c.Flags().BoolVar(&options.Reveal, "show-secrets", false, "write secrets in clear")
	return c
}

func (cmds Commands) importState() *cobra.Command {
	var options auto.ImportStateOptions
	var file string
	c := &cobra.Command{
		Use:   "import",
		Short: "Replace the stack's state with an export of Cairn's or Pulumi's",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		data, err := readExport(ctx, cmds.Proc, file)
		if err != nil {
			return err
		}
		options.Confirm, err = cmds.Ask.Approve(ctx, s, true, "Replace the state of "+s.String()+"?")
		if err != nil {
			return err
		}
		update, notes, err := s.ImportState(ctx, data, options)
		if err != nil {
			return err
		}
		for _, note := range notes {
			cmds.Proc.Err.Warn(note)
		}
		cmds.Proc.Out.Sayf("Imported as version %d of %s. `cairn preview` shows how it stands to the program.",
			update.Version, s)
		return nil
	})
	c.Flags().StringVar(&file, "file", "", "read this `file`, not standard input")
	c.Flags().BoolVarP(&options.Force, "force", "f", false, "take the export of another stack")
	cmdline.MessageFlag(c.Flags(), &options.Message)
	return c
}

// readExport reads a file, or for "" standard input.
func readExport(ctx context.Context, proc *process.Process, file string) ([]byte, error) {
	if file == "" && proc.InputIsTerminal() {
		return nil, errors.New("give the export with --file, or on standard input")
	}
	data, err := proc.ReadInput(ctx, cmp.Or(file, "-"), "the export", maxExportSize)
	if err != nil {
		return nil, err
	}
	return userfile.Text(cmp.Or(file, "standard input"), data)
}

func (cmds Commands) migrate() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:   "migrate URL",
		Short: "Move the stack, with its history, to another backend",
		Args:  cmdline.Takes(1, 1),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		confirm, err := cmds.Ask.Approve(ctx, s, yes, fmt.Sprintf("Move %s to %s?", s, args[0]))
		if err != nil {
			return err
		}
		// A URL means that the stack has moved, even if an error comes with it.
		url, err := s.Migrate(ctx, args[0], auto.EditOptions{Confirm: confirm})
		if url == "" {
			return err
		}
		cmds.Proc.Out.Sayf("Moved %s to %s. To work on it there, run `cairn login` with that URL.", s, url)
		left, listErr := s.Environments()
		if listErr != nil {
			cmds.Proc.Err.Warnf("the stack's environments did not move, and cannot be listed: %v", listErr)
		}
		if len(left) > 0 {
			cmds.Proc.Err.Warnf("the stack's environments did not move: %s. "+
				"Make any that the new backend lacks with `cairn env init`", strings.Join(left, ", "))
		}
		return err
	})
	cmdline.YesFlag(c.Flags(), &yes)
	return c
}

func (cmds Commands) repair() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:   "repair",
		Short: "Bring damaged or lost state back from history",
		Args:  cmdline.Takes(0, 0),
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		question := fmt.Sprintf("If the state of %s is damaged, go back to its last good version?", s)
		confirm, err := cmds.Ask.Approve(ctx, s, yes, question)
		if err != nil {
			return err
		}
		repaired, err := s.Repair(ctx, auto.EditOptions{Confirm: confirm})
		if repaired != nil {
			cmds.Proc.Out.Sayf("Repaired %s: %s.", s, repaired.Message)
			cmds.Proc.Err.Warn("objects that were made after that point are not in state. " +
				"Run `cairn drift` and `cairn preview`, and `cairn import` what exists already")
		} else if err == nil {
			cmds.Proc.Out.Sayf("The state of %s is not damaged.", s)
		}
		return err
	})
	cmdline.YesFlag(c.Flags(), &yes)
	return c
}
