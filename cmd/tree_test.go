package cmd

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/process"
)

// commandTree returns the root command, for tests that inspect the commands and run none.
func commandTree() *cobra.Command {
	return rootCommand(newServices(process.New(nil, nil, io.Discard, io.Discard)), nil)
}
