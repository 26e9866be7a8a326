package cmd

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/userfile"
)

// maxExportSize bounds what `stack import` reads.
const maxExportSize = 1 << 30

func (a *app) stackExportCommand() *cobra.Command {
	var options auto.ExportStateOptions
	var file string
	c := &cobra.Command{Use: "export", Short: "Print the stack's state as JSON", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		data, err := s.ExportState(ctx, options)
		if err != nil {
			return err
		}
		if file != "" {
			return atomic.WriteFile(a.path(file), bytes.NewReader(data))
		}
		_, err = a.out.Write(data)
		return err
	})
	c.Flags().StringVar(&file, "file", "", "write to this `file`")
	c.Flags().Func("version", "export this `version` from history", func(text string) (err error) {
		options.Version, err = parseVersion(text)
		return err
	})
	c.Flags().BoolVar(&options.Reveal, "show-secrets", false, "write secrets in clear")
	return c
}

func (a *app) stackImportCommand() *cobra.Command {
	var options auto.ImportStateOptions
	var file string
	c := &cobra.Command{Use: "import", Short: "Replace the stack's state with an export of Cairn's or Pulumi's", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		if file == "" && isTerminal(a.in) {
			return errors.New("give the export with --file, or on standard input")
		}
		data, err := a.readInput(ctx, cmp.Or(file, "-"), "the export", maxExportSize)
		if err == nil {
			data, err = userfile.Text(cmp.Or(file, "standard input"), data)
		}
		if err != nil {
			return err
		}
		if options.Confirm, err = a.approve(ctx, s, true, "Replace the state of "+s.String()+"?"); err != nil {
			return err
		}
		update, notes, err := s.ImportState(ctx, data, options)
		if err != nil {
			return err
		}
		for _, note := range notes {
			a.err.warn(note)
		}
		a.out.sayf("Imported as version %d of %s. `cairn preview` shows how it stands to the program.", update.Version, s)
		return nil
	})
	c.Flags().StringVar(&file, "file", "", "read this `file`, not standard input")
	c.Flags().BoolVarP(&options.Force, "force", "f", false, "take the export of another stack")
	messageFlag(c.Flags(), &options.Message)
	return c
}
