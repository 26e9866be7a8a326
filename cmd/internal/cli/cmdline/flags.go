package cmdline

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/engine/plan"
)

// SecretsProviderUsage is the help of --secrets-provider.
const SecretsProviderUsage = "`how` the stack's key is kept: default (the OS keyring), passphrase, " +
	"an age recipient or a key service's URL"

// YesFlag adds --yes.
func YesFlag(flags *pflag.FlagSet, yes *bool) {
	flags.BoolVarP(yes, "yes", "y", false, "go ahead without asking")
}

// JSONFlag adds --json.
func JSONFlag(flags *pflag.FlagSet, asJSON *bool) {
	flags.BoolVarP(asJSON, "json", "j", false, "print JSON")
}

// MessageFlag adds --message.
func MessageFlag(flags *pflag.FlagSet, message *string) {
	flags.StringVarP(message, "message", "m", "", "a `note` for history")
}

// EditFlags are the flags of every command that edits state.
type EditFlags struct {
	Yes     bool
	Message string
}

// Add adds --yes and --message.
func (f *EditFlags) Add(flags *pflag.FlagSet) {
	YesFlag(flags, &f.Yes)
	MessageFlag(flags, &f.Message)
}

// ScopeFlags adds --target, --exclude and their variants.
func ScopeFlags(flags *pflag.FlagSet, scope *plan.Scope) {
	flags.StringArrayVarP(&scope.Targets, "target", "t", nil,
		"only this `resource`: a name, a URN, or a URN with * and **")
	flags.BoolVar(&scope.TargetDependents, "target-dependents", false, "also whatever depends on a target")
	flags.StringArrayVarP(&scope.Excludes, "exclude", "x", nil, "leave out this `resource`")
	flags.BoolVar(&scope.ExcludeDependents, "exclude-dependents", false,
		"also leave out whatever depends on an excluded resource")
}

// HideFlagErrors is for a command whose argument may be a secret, which the flag parser would echo if it started
// with a dash.
func HideFlagErrors(c *cobra.Command) {
	c.SetFlagErrorFunc(func(c *cobra.Command, _ error) error {
		return fmt.Errorf("unknown or incomplete flag; "+
			"put -- before a value that starts with a dash, or see `%s --help`", c.CommandPath())
	})
}

// IgnoreFlags accepts switches that scripts written for Pulumi pass, and that have nothing to act on here.
func IgnoreFlags(c *cobra.Command, names ...string) {
	for _, name := range names {
		c.Flags().Bool(name, false, "")
		c.Flags().Lookup(name).Hidden = true
	}
}
