package cmd

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

const pathUsage = "the key is a path into lists and maps, such as network.zones[0]"

// configDigest is a config value in JSON, in Pulumi's shape. A secret that is not shown has no value.
type configDigest struct {
	Value       *string        `json:"value,omitempty"`
	ObjectValue resource.Value `json:"objectValue,omitzero"`
	Secret      bool           `json:"secret"`
}

func configDigestOf(v resource.Value, reveal bool) configDigest {
	d := configDigest{Secret: v.HasSecret()}
	if d.Secret && (!reveal || v.HasSealed()) {
		return d
	}
	if v = v.Reveal(); v.Kind() == resource.KindList || v.Kind() == resource.KindMap {
		d.ObjectValue = v
	}
	d.Value = new(textOf(v))
	return d
}

// textOf spells a string as it is, and anything else as JSON. Secrets are masked.
func textOf(v resource.Value) string {
	switch {
	case v.IsSecret():
		return resource.SecretText
	case v.Kind() == resource.KindString:
		return v.Text()
	default:
		return v.String()
	}
}

func (a *app) configCommand() *cobra.Command {
	var reveal, asJSON bool
	c := &cobra.Command{Use: "config", Short: "List and edit the stack's configuration", Args: takes(0, 0)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		entries, err := s.Config(ctx, reveal)
		if err != nil {
			return err
		}
		for _, warning := range s.ConfigWarnings(ctx) {
			a.err.warn(warning)
		}
		digests := map[string]configDigest{}
		var rows [][]progress.Span
		for _, e := range entries {
			key, note := strong(strings.TrimPrefix(e.Key, s.Project.Name+":")), ""
			if e.Value.IsNull() {
				rows = append(rows, []progress.Span{key, span(progress.Warning, "(required, and not set)")})
				continue
			}
			if digests[e.Key] = configDigestOf(e.Value, reveal); reveal {
				e.Value = e.Value.Reveal()
			}
			if e.Default {
				note = "(project default)"
			} else if e.Origin != "" {
				note = "(from " + e.Origin + ")"
			}
			rows = append(rows, []progress.Span{key, plain(textOf(e.Value)), muted(note)})
		}
		if asJSON {
			return a.printJSON(digests)
		}
		a.out.lines(table([]string{"KEY", "VALUE"}, rows))
		return nil
	})
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show secrets in clear")
	jsonFlag(c.Flags(), &asJSON)
	a.configFileFlag(c)
	c.AddCommand(a.configGetCommand(), a.configSetCommand(), a.configSetAllCommand(), a.configRemoveCommand(),
		a.configCopyCommand(), a.configUsesCommand(), a.configEnvCommand())
	return c
}

func (a *app) configGetCommand() *cobra.Command {
	var path, asJSON bool
	c := &cobra.Command{Use: "get KEY", Short: "Print one value, a secret in clear", Args: takes(1, 1)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		v, err := s.GetConfig(ctx, args[0], path)
		if err != nil {
			return err
		}
		for _, warning := range s.ConfigWarnings(ctx) {
			if strings.Contains(warning, args[0]+" as ") {
				a.err.warn(warning)
			}
		}
		if asJSON {
			return a.printJSON(configDigestOf(v, true))
		}
		return a.out.value(textOf(v.Reveal()))
	})
	c.Flags().BoolVar(&path, "path", false, pathUsage)
	jsonFlag(c.Flags(), &asJSON)
	return c
}

func (a *app) configRemoveCommand() *cobra.Command {
	var path bool
	c := &cobra.Command{Use: "rm KEY...", Aliases: []string{"rm-all", "remove"}, Short: "Remove values", Args: takes(1, -1)}
	c.RunE = a.onStack(func(_ context.Context, s *auto.Stack, keys []string) error {
		for _, key := range keys {
			if err := s.RemoveConfig(key, path); err != nil {
				return err
			}
		}
		return nil
	})
	c.Flags().BoolVar(&path, "path", false, pathUsage)
	return c
}

func (a *app) configCopyCommand() *cobra.Command {
	var path bool
	var destination string
	c := &cobra.Command{Use: "cp [KEY]", Aliases: []string{"copy"}, Short: "Copy one value, or all, to another stack", Args: takes(0, 1)}
	c.RunE = a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		to, err := a.stackNamed(ctx, destination)
		if err != nil {
			return err
		}
		if to.String() == s.String() {
			return errors.New("--dest names the stack that is copied from")
		}
		if len(args) == 0 {
			return copyAllConfig(ctx, s, to, a.err)
		}
		return s.CopyConfig(ctx, to, args[0], path)
	})
	c.Flags().StringVarP(&destination, "dest", "d", "", "the `stack` to copy to")
	c.Flags().BoolVar(&path, "path", false, pathUsage)
	_ = c.MarkFlagRequired("dest")
	return c
}

func (a *app) configUsesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "uses KEY", Short: "List the deployed resources whose inputs hold a value", Args: takes(1, 1),
		RunE: a.onStack(func(ctx context.Context, s *auto.Stack, args []string) error {
			uses, err := s.ConfigUses(ctx, args[0])
			if err != nil {
				return err
			}
			var rows [][]progress.Span
			for _, u := range uses {
				rows = append(rows, []progress.Span{strong(u.URN.Name()), plain(u.URN.Type().Short()), plain(u.Path.String()), muted(u.Source.String())})
			}
			a.out.lines(table([]string{"RESOURCE", "TYPE", "PROPERTY", "SOURCE"}, rows))
			return nil
		}),
	}
}
