package env

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/configvalue"
	"github.com/cairn/cairn/cmd/internal/cli/process"
	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/project"
	"github.com/cairn/cairn/state/resource"
)

const fileUsage = "take the definition from this `file`, or - for standard input"

// readDefinition reads a file, or standard input for "-".
func readDefinition(ctx context.Context, proc *process.Process, name string) (string, error) {
	data, err := proc.ReadInput(ctx, name, "the definition", environment.MaxSize)
	if err == nil && len(data) == 0 {
		err = errors.New("the definition is empty; write `values: {}` for one with nothing in it")
	}
	return string(data), err
}

func (cmds Commands) create() *cobra.Command {
	var file string
	c := &cobra.Command{
		Use:     "init NAME",
		Aliases: []string{"new"},
		Short:   "Make an environment",
		Args:    cmdline.Takes(1, 1),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) (err error) {
		definition := "values: {}\n"
		if file != "" {
			definition, err = readDefinition(ctx, cmds.Proc, file)
			if err != nil {
				return err
			}
		}
		if err := e.store.Create(ctx, e.ref.Name, definition); err != nil {
			return err
		}
		cmds.Proc.Err.Sayf("Made the environment %s.", e.ref.Name)
		return nil
	})
	c.Flags().StringVarP(&file, "file", "f", "", fileUsage)
	return c
}

func (cmds Commands) edit() *cobra.Command {
	var file string
	c := &cobra.Command{
		Use:   "edit NAME",
		Short: "Edit an environment's YAML in $EDITOR, or replace it from a file",
		Long: "Secrets stay sealed while you edit. " +
			"Text typed after `fn::secret:` is sealed when the definition is saved.",
		Args: cmdline.Takes(1, 1),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error {
		if file == "" {
			return editor{proc: cmds.Proc, ask: cmds.Ask}.edit(ctx, e)
		}
		definition, err := readDefinition(ctx, cmds.Proc, file)
		if err != nil {
			return err
		}
		return e.store.Write(ctx, e.ref.Name, definition, anyRevision)
	})
	c.Flags().StringVarP(&file, "file", "f", "", fileUsage)
	return c
}

type setFlags struct {
	secret    bool
	plaintext bool
	asString  bool
	raw       bool
}

func (cmds Commands) set() *cobra.Command {
	var f setFlags
	c := &cobra.Command{
		Use:   "set NAME PATH [VALUE]",
		Short: "Set one value, such as pulumiConfig.aws:region",
		Long: "PATH leads into `values`, or into `imports` if it starts there. " +
			"A VALUE that is JSON keeps its type; any other is\n" +
			"text, in which ${…} is a reference. Without VALUE it is asked for, or read from standard input.",
		Args: cmdline.Takes(2, 3),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error { return cmds.setValue(ctx, e, f) })
	cmdline.HideFlagErrors(c)
	flags := c.Flags()
	flags.BoolVar(&f.secret, "secret", false, "seal the value")
	flags.BoolVar(&f.plaintext, "plaintext", false, "keep a value in clear although it looks like a secret")
	flags.BoolVar(&f.asString, "string", false, "take the value as text although it is JSON")
	flags.BoolVar(&f.raw, "raw", false, "keep a final newline on standard input")
	c.MarkFlagsMutuallyExclusive("secret", "plaintext")
	return c
}

func (cmds Commands) setValue(ctx context.Context, e target, f setFlags) error {
	path, err := resource.ParsePath(e.args[0])
	if err != nil {
		return err
	}
	var text string
	if len(e.args) == 2 {
		text = e.args[1]
	} else {
		text, err = configvalue.Read(ctx, cmds.Proc, cmds.Ask, f.secret, f.raw)
		if err != nil {
			return err
		}
	}
	if !f.secret && !f.plaintext {
		if err := configvalue.RefuseIfSecret(path.String(), e.args[0], text); err != nil {
			return err
		}
	}
	v, err := resource.ParseJSON(text)
	if err != nil || f.asString || f.secret {
		v = resource.String(text).SecretIf(f.secret)
	}
	if err := project.CheckText(path.String(), v); err != nil {
		return err
	}
	return e.store.Set(ctx, e.ref.Name, path, v)
}

func (cmds Commands) remove() *cobra.Command {
	var yes bool
	c := &cobra.Command{
		Use:   "rm NAME [PATH]",
		Short: "Remove one value, or a whole environment",
		Args:  cmdline.Takes(1, 2),
	}
	c.RunE = cmds.onEnvironment(func(ctx context.Context, e target) error {
		if len(e.args) == 0 {
			question := "Remove " + e.ref.Name + " with all its secrets and revisions?"
			if err := cmds.Ask.Confirm(ctx, yes, question); err != nil {
				return err
			}
			return e.store.Remove(ctx, e.ref.Name)
		}
		path, err := resource.ParsePath(e.args[0])
		if err != nil {
			return err
		}
		return e.store.Unset(ctx, e.ref.Name, path)
	})
	cmdline.YesFlag(c.Flags(), &yes)
	return c
}
