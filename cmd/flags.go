package cmd

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/engine/auto"
)

func yesFlag(flags *pflag.FlagSet, yes *bool) {
	flags.BoolVarP(yes, "yes", "y", false, "go ahead without asking")
}

func jsonFlag(flags *pflag.FlagSet, asJSON *bool) {
	flags.BoolVarP(asJSON, "json", "j", false, "print JSON")
}

func messageFlag(flags *pflag.FlagSet, message *string) {
	flags.StringVarP(message, "message", "m", "", "a `note` for history")
}

func runProgramFlag(flags *pflag.FlagSet, runProgram *bool) {
	flags.BoolVar(runProgram, "run-program", false, "run the program first, for today's credentials of its explicit providers")
}

// parallelFlag is read by loadPreferences.
func parallelFlag(flags *pflag.FlagSet) {
	flags.IntP("parallel", "p", 0, "how many provider calls run at once (default 16)")
}

// hideFlagErrors is for a command whose argument may be a secret, which the flag parser would echo if it started
// with a dash.
func hideFlagErrors(c *cobra.Command) {
	c.SetFlagErrorFunc(func(c *cobra.Command, _ error) error {
		return fmt.Errorf("unknown or incomplete flag; put -- before a value that starts with a dash, or see `%s --help`", c.CommandPath())
	})
}

// configFileFlag lets a command, and those below it, work with another stack file.
func (a *app) configFileFlag(c *cobra.Command) {
	c.PersistentFlags().StringVar(&a.configFile, "config-file", "", "use this `file` in place of the stack's own")
}

// ignoreFlags accepts switches that scripts written for Pulumi pass, and that have nothing to act on here.
func ignoreFlags(c *cobra.Command, names ...string) {
	for _, name := range names {
		c.Flags().Bool(name, false, "")
		c.Flags().Lookup(name).Hidden = true
	}
}

// mayMakeConfigFile runs before the commands that can start a stack file. To any other, a --config-file that is missing
// is a slip, and not an empty config.
func (a *app) mayMakeConfigFile(*cobra.Command, []string) { a.newConfigFile = true }

// policyFlags are as in Pulumi: the nth config file is for the nth pack.
func (a *app) policyFlags(flags *pflag.FlagSet) {
	packs, files := 0, 0
	nth := func(count *int) *auto.PolicyPack {
		if *count++; *count > len(a.policyPacks) {
			a.policyPacks = append(a.policyPacks, auto.PolicyPack{})
		}
		return &a.policyPacks[*count-1]
	}
	flags.Func("policy-pack", "also run the policy pack in this `folder`, or cairn:baseline", func(path string) error {
		nth(&packs).Path = path
		return nil
	})
	flags.Func("policy-pack-config", "a JSON or YAML `file` of config for the pack in the same position", func(path string) error {
		nth(&files).ConfigFile = path
		return nil
	})
}
