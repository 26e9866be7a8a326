package start

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/tui"
	"github.com/cairn/cairn/tui/demo"
)

// Demo returns `cairn demo`.
func (cmds Commands) Demo() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try the console on a throwaway workspace",
		Long: "Opens the console on several stacks of real files in a temporary folder, " +
			"which is removed afterwards.\n" +
			"It needs no network, account or keyring, and touches none of your own stacks.",
		Args: cmdline.Takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error { return cmds.showDemo(c.Context()) },
	}
}

func (cmds Commands) showDemo(ctx context.Context) (err error) {
	if !cmds.Ask.CanShowConsole() {
		return errors.New("the demo opens the console, so it needs a terminal")
	}
	dir, err := os.MkdirTemp("", "cairn-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	options, err := demo.Build(ctx, dir)
	if err != nil {
		return err
	}
	options.ReadOnly = cmds.Prefs.ReadOnly()
	w, err := auto.Open(ctx, options)
	if err != nil {
		return err
	}
	err = cmds.Console.Show(ctx, w, tui.Options{Label: "demo workspace", Tip: demo.Tip})
	return errors.Join(err, w.Close())
}
