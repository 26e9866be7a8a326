package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/secrets"
	"github.com/cairn/cairn/state/resource"
)

func (a *app) envCommand() *cobra.Command {
	c := &cobra.Command{
		Use: "env", Short: "Keep named sets of config, secrets and variables in the backend", Args: takes(0, 0), RunE: showHelp,
		Long: "An environment is YAML in the shape of Pulumi ESC's. A stack uses one by listing it under `environment:` in its\n" +
			"file, which `cairn config env add NAME` does.",
	}
	c.AddCommand(a.envInitCommand(), a.envListCommand(), a.envGetCommand(), a.envSetCommand(), a.envEditCommand(), a.envRemoveCommand(),
		a.envOpenCommand(), a.envRunCommand(), a.envHistoryCommand(), a.envAuditCommand(), a.envShareCommand(), a.envUnshareCommand())
	return c
}

// envCall is a command on the environment that its first argument names.
type envCall struct {
	*environment.Store
	environment.Ref
	args []string
}

// onEnvironment adapts a function to a command. One that is not readOnly works on the latest revision.
func (a *app) onEnvironment(readOnly bool, run func(context.Context, envCall) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		ref, err := environment.ParseRef(args[0])
		if err != nil {
			return err
		}
		if ref.Revision != 0 && !readOnly {
			return fmt.Errorf("`%s` is for an environment, not one revision; write %s", c.CommandPath(), ref.Name)
		}
		store, err := a.environments(c.Context())
		if err != nil {
			return err
		}
		return run(c.Context(), envCall{store, ref, args[1:]})
	}
}

func (a *app) environments(ctx context.Context) (*environment.Store, error) {
	if err := a.blankVariables.checkBackend(); err != nil {
		return nil, err
	}
	w, err := a.workspace(ctx)
	if err != nil {
		return nil, err
	}
	return w.Environments(ctx)
}

// readDefinition reads a file, or standard input for "-".
func (a *app) readDefinition(ctx context.Context, name string) (string, error) {
	data, err := a.readInput(ctx, name, "the definition", environment.MaxSize)
	if err == nil && len(data) == 0 {
		err = errors.New("the definition is empty; write `values: {}` for one with nothing in it")
	}
	return string(data), err
}

func (a *app) envInitCommand() *cobra.Command {
	var file string
	c := &cobra.Command{Use: "init NAME", Aliases: []string{"new"}, Short: "Make an environment", Args: takes(1, 1)}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) (err error) {
		definition := "values: {}\n"
		if file != "" {
			if definition, err = a.readDefinition(ctx, file); err != nil {
				return err
			}
		}
		if err := e.Create(ctx, e.Name, definition); err != nil {
			return err
		}
		a.err.sayf("Made the environment %s.", e.Name)
		return nil
	})
	c.Flags().StringVarP(&file, "file", "f", "", "take the definition from this `file`, or - for standard input")
	return c
}

func (a *app) envListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "ls", Aliases: []string{"list"}, Short: "List the environments", Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			store, err := a.environments(c.Context())
			if err != nil {
				return err
			}
			names, err := store.List(c.Context())
			for _, name := range names {
				a.out.say(name)
			}
			if err == nil && len(names) == 0 {
				a.err.say("There are no environments; `cairn env init NAME` makes one.")
			}
			return err
		},
	}
}

func (a *app) envSetCommand() *cobra.Command {
	var secret, plaintext, text, raw bool
	c := &cobra.Command{
		Use: "set NAME PATH [VALUE]", Short: "Set one value, such as pulumiConfig.aws:region", Args: takes(2, 3),
		Long: "PATH leads into `values`, or into `imports` if it starts there. A VALUE that is JSON keeps its type; any other is\n" +
			"text, in which ${…} is a reference. Without VALUE it is asked for, or read from standard input.",
	}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) error {
		path, err := resource.ParsePath(e.args[0])
		if err != nil {
			return err
		}
		var given string
		if len(e.args) == 2 {
			given = e.args[1]
		} else if given, err = a.readValue(ctx, secret, raw); err != nil {
			return err
		}
		if !secret && !plaintext && looksSecret(e.args[0], given) {
			return fmt.Errorf("the value of %s looks like a secret; pass --secret to seal it, or --plaintext to store it in clear", path)
		}
		v, err := resource.ParseJSON(given)
		if err != nil || text || secret {
			v = resource.String(given).SecretIf(secret)
		}
		if err := project.CheckText(path.String(), v); err != nil {
			return err
		}
		return e.Set(ctx, e.Name, path, v)
	})
	hideFlagErrors(c)
	c.Flags().BoolVar(&secret, "secret", false, "seal the value")
	c.Flags().BoolVar(&plaintext, "plaintext", false, "keep a value in clear although it looks like a secret")
	c.Flags().BoolVar(&text, "string", false, "take the value as text although it is JSON")
	c.Flags().BoolVar(&raw, "raw", false, "keep a final newline on standard input")
	c.MarkFlagsMutuallyExclusive("secret", "plaintext")
	return c
}

func (a *app) envRemoveCommand() *cobra.Command {
	var yes bool
	c := &cobra.Command{Use: "rm NAME [PATH]", Short: "Remove one value, or a whole environment", Args: takes(1, 2)}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) error {
		if len(e.args) == 0 {
			if err := a.confirm(ctx, yes, "Remove "+e.Name+" with all its secrets and revisions?"); err != nil {
				return err
			}
			return e.Remove(ctx, e.Name)
		}
		path, err := resource.ParsePath(e.args[0])
		if err != nil {
			return err
		}
		return e.Unset(ctx, e.Name, path)
	})
	yesFlag(c.Flags(), &yes)
	return c
}

func (a *app) envHistoryCommand() *cobra.Command {
	c := &cobra.Command{Use: "history NAME", Short: "List an environment's revisions; NAME@NUMBER names one", Args: takes(1, 1)}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) error {
		revisions, err := e.History(ctx, e.Name)
		if err != nil {
			return err
		}
		var rows [][]progress.Span
		for _, r := range slices.Backward(revisions) {
			rows = append(rows, []progress.Span{strong(strconv.Itoa(r.Number)), plain(r.Time.Local().Format(minutes)), plain(r.User)})
		}
		a.out.lines(table([]string{"REVISION", "WHEN", "WHO"}, rows))
		return nil
	})
	return c
}

func (a *app) envShareCommand() *cobra.Command {
	var name string
	c := &cobra.Command{
		Use: "share NAME [RECIPIENT]", Short: "Let another open an environment's secrets, and list who can", Args: takes(1, 2),
		Long: "RECIPIENT is an age public key, `passphrase`, or the URL of a key in a key service.",
	}
	c.RunE = a.onEnvironment(false, func(ctx context.Context, e envCall) error {
		if len(e.args) == 1 {
			if err := e.Share(ctx, e.Name, secrets.Recipient{Name: name, Address: strings.TrimSpace(e.args[0])}); err != nil {
				return err
			}
		}
		recipients, err := e.Recipients(ctx, e.Name)
		for _, r := range recipients {
			a.out.say(r.String())
		}
		return err
	})
	c.Flags().StringVar(&name, "name", "", "a `label` for the recipient")
	return c
}

func (a *app) envUnshareCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unshare NAME RECIPIENT", Short: "Give an environment a new key that a recipient cannot open", Args: takes(2, 2),
		RunE: a.onEnvironment(false, func(ctx context.Context, e envCall) error {
			err := e.Unshare(ctx, e.Name, e.args[0])
			if err == nil {
				a.err.say("Done. Change every secret that the recipient may have read.")
			}
			return err
		}),
	}
}

func (a *app) configEnvCommand() *cobra.Command {
	edit := func(use, short string, least, most int, change func(listed, named []string) ([]string, error)) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: takes(least, most), RunE: a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
			listed, err := s.Environments()
			if err == nil && change != nil {
				if listed, err = change(listed, args); err == nil {
					err = s.SetEnvironments(ctx, listed)
				}
			}
			if err == nil && len(listed) > 0 {
				a.out.say(strings.Join(listed, "\n"))
			}
			return err
		})}
	}
	without := func(listed, named []string) []string {
		return slices.DeleteFunc(slices.Clone(listed), func(name string) bool { return slices.Contains(named, name) })
	}
	c := &cobra.Command{Use: "env", Short: "List and change the environments that the stack uses", Args: takes(0, 0), RunE: showHelp}
	c.AddCommand(
		edit("ls", "List them; a later one overrides an earlier one", 0, 0, nil),
		edit("add NAME...", "Add environments at the end", 1, -1, func(listed, named []string) ([]string, error) {
			return append(without(listed, named), named...), nil
		}),
		edit("rm NAME", "Stop using an environment", 1, 1, func(listed, named []string) ([]string, error) {
			if !slices.Contains(listed, named[0]) {
				return nil, fmt.Errorf("the stack does not use %s; `cairn config env ls` lists what it does", named[0])
			}
			return without(listed, named), nil
		}),
	)
	return c
}
