// Package cmdline holds the flags and the checks of arguments that several commands share.
package cmdline

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/state/spelling"
)

// Unlimited, as the most that Takes accepts, allows any number of arguments.
const Unlimited = -1

// Takes accepts between least and most arguments. Its error shows the usage and not the arguments, one of which may
// be a secret.
func Takes(least, most int) cobra.PositionalArgs {
	return func(c *cobra.Command, args []string) error {
		switch {
		case len(args) > 0 && most == 0 && c.HasSubCommands():
			hint := fmt.Sprintf("see `%s --help`", c.CommandPath())
			c.SuggestionsMinimumDistance = 2
			if near := c.SuggestionsFor(args[0]); len(near) > 0 {
				hint = spelling.DidYouMean(near...)
			}
			return fmt.Errorf("`%s` has no command %q; %s", c.CommandPath(), args[0], hint)
		case len(args) < least || most != Unlimited && len(args) > most:
			return fmt.Errorf("wrong number of arguments; the usage is `%s`", c.UseLine())
		}
		return nil
	}
}

// Optional returns the argument at a position, or "" if it was left out.
func Optional(args []string, position int) string {
	if position < len(args) {
		return args[position]
	}
	return ""
}

// ShowHelp is the action of a command that only groups others.
func ShowHelp(c *cobra.Command, _ []string) error { return c.Help() }

// ParseVersion reads a version of a stack, such as 12 or #12.
func ParseVersion(text string) (int, error) {
	version, err := strconv.Atoi(strings.TrimPrefix(text, "#"))
	if err != nil || version < 1 {
		return 0, fmt.Errorf("%q is not a version; `cairn stack history` lists them", text)
	}
	return version, nil
}
