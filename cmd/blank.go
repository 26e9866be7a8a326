package cmd

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/engine/auto"
)

// A blank value nearly always comes from a shell variable that was not set, as in `destroy --stack "$STACK"`. To take
// it for "not given" would act on the default, which the author did not choose. So it is refused everywhere, and
// these are the exceptions: free text, and what chooses nothing to change.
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

// refuseBlanks fails on a blank flag or argument. commandLine is all that was typed, and args the command's arguments.
func refuseBlanks(c *cobra.Command, commandLine, args []string) error {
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

// commandsThatOnlyRead holds the last word of each command that looks up a stack or environment and changes neither.
var commandsThatOnlyRead = []string{
	"preview", "drift", "cost", "stack", "ls", "output", "export", "history", "diff", "audit", "config", "get", "uses",
	"open", "run",
}

// blankVariables applies the same rule to the variables that choose a stack and its backend, when they are set and
// empty. `NAME= command` is also a way to unset a variable, and Pulumi reads its own so. Therefore only one of Cairn's
// own stops a command, and only a command that changes something. Any other gets a warning.
type blankVariables struct {
	env     auto.Env
	changes bool
	warn    func(string)
	warned  sync.Map
}

func newBlankVariables(c *cobra.Command, env auto.Env, warn func(string)) *blankVariables {
	return &blankVariables{env: env, changes: !slices.Contains(commandsThatOnlyRead, c.Name()), warn: warn}
}

// check comes before a stack is looked up. ref is what the command line says of the stack, and may be "".
func (b *blankVariables) check(ref string) error {
	if ref == "" {
		if err := b.checkPair("CAIRN_STACK", "PULUMI_STACK", "the selected stack"); err != nil {
			return err
		}
	}
	return b.checkBackend()
}

// checkBackend comes before a stack or an environment is looked up.
func (b *blankVariables) checkBackend() error {
	return b.checkPair("CAIRN_BACKEND_URL", "PULUMI_BACKEND_URL", "the project's backend or the default one")
}

func (b *blankVariables) checkPair(cairns, pulumis, fallback string) error {
	if b.env.First(cairns, pulumis) != "" {
		return nil
	}
	for _, name := range []string{cairns, pulumis} {
		if !slices.Contains(b.env, name+"=") {
			continue
		}
		if name == cairns && b.changes {
			return fmt.Errorf("%s is set, and empty; give it a value, or unset it to use %s", name, fallback)
		}
		if _, warned := b.warned.LoadOrStore(name, true); !warned {
			b.warn(fmt.Sprintf("%s is set, and empty, so %s is used", name, fallback))
		}
	}
	return nil
}
