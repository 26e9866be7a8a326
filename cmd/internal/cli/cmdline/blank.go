package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A blank value nearly always comes from a shell variable that was not set, as in `destroy --stack "$STACK"`. To take
// it for "not given" would act on the default, which the author did not choose. So it is refused everywhere, and
// these are the exceptions: free text, and values that do not choose what a command changes.
var (
	flagsThatMayBeBlank = []string{
		"message", "description", "reason", "name", "confirm", "type",
		"event-log", "junit", "filter", "ignore", "notify", "region",
		// A blank holds the place of a pack that has no config file.
		"policy-pack-config",
	}
	// These are spelt as in a command's usage line.
	argumentsThatMayBeBlank = []string{"VALUE", "ARGUMENT", "PREFIX", "FILE|FOLDER"}
)

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// RefuseBlanks fails on a blank flag or argument. commandLine is all that was typed; args are the command's arguments.
func RefuseBlanks(c *cobra.Command, commandLine, args []string) error {
	// The shell's completion passes an empty last word.
	if c.DisableFlagParsing {
		return nil
	}
	const advice = "if it comes from a shell variable, check that the variable is set"

	// A flag does not keep the text that it was given, so the command line is read again, without setting anything.
	flags := pflag.NewFlagSet(c.Name(), pflag.ContinueOnError)
	flags.AddFlagSet(c.Flags())
	err := flags.ParseAll(commandLine, func(flag *pflag.Flag, value string) error {
		if isBlank(value) && !slices.Contains(flagsThatMayBeBlank, flag.Name) {
			return fmt.Errorf("--%s is empty; %s", flag.Name, advice)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for i, arg := range args {
		name := argumentName(c, i)
		if isBlank(arg) && !slices.Contains(argumentsThatMayBeBlank, name) {
			return fmt.Errorf("the argument %s of `%s` is empty; %s", name, c.CommandPath(), advice)
		}
	}
	return nil
}

// argumentName returns what a usage line such as "set KEY [VALUE]" calls an argument. The last name repeats.
func argumentName(c *cobra.Command, position int) string {
	words := strings.Fields(strings.ReplaceAll(c.Use, " | ", "|"))[1:]
	words = slices.DeleteFunc(words, func(word string) bool { return word == "--" })
	if len(words) == 0 {
		return fmt.Sprint(position + 1)
	}
	return strings.Trim(words[min(position, len(words)-1)], "[].")
}
