package config

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/cli/cmdline"
	"github.com/cairn/cairn/cmd/internal/cli/configvalue"
	"github.com/cairn/cairn/cmd/internal/cli/view"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/state/resource"
)

type setFlags struct {
	secret    bool
	plaintext bool
	isPath    bool
	raw       bool
	typeName  string
}

func (cmds Commands) set() *cobra.Command {
	var f setFlags
	c := &cobra.Command{
		Use:   "set KEY [VALUE]",
		Short: "Set one value",
		Long: "Sets one value, and changes nothing else in the stack file. " +
			"Without VALUE it is asked for, or read from\n" +
			"standard input less one final newline. Put -- before a value that starts with a dash.",
		Args:   cmdline.Takes(1, 2),
		PreRun: cmds.Find.AllowNewConfigFile,
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, args []string) error {
		return cmds.setValue(ctx, s, args, f)
	})
	cmdline.HideFlagErrors(c)
	flags := c.Flags()
	flags.BoolVar(&f.secret, "secret", false, "seal the value")
	flags.BoolVar(&f.plaintext, "plaintext", false, "store the value in clear even if it looks like a secret")
	flags.BoolVar(&f.isPath, "path", false, pathUsage)
	flags.BoolVar(&f.raw, "raw", false, "keep the final newline of standard input")
	flags.StringVar(&f.typeName, "type", "",
		"store the value as a string, bool, int or float, where it would be guessed")
	c.MarkFlagsMutuallyExclusive("secret", "plaintext")
	return c
}

func (cmds Commands) setValue(ctx context.Context, s *auto.Stack, args []string, f setFlags) error {
	entries, err := s.Config(ctx, false)
	if err != nil {
		return err
	}
	value := auto.ConfigValue{Key: args[0], Path: f.isPath, Secret: f.secret}
	// A new value for a secret is a secret too, unless the operator says otherwise.
	if !f.plaintext && isSecretKey(entries, s.Project.Name, value.Key) {
		value.Secret = true
	}
	if len(args) == 2 {
		value.Value = args[1]
	} else {
		value.Value, err = configvalue.Read(ctx, cmds.Proc, cmds.Ask, value.Secret, f.raw)
		if err != nil {
			return err
		}
	}
	if !value.Secret && !f.plaintext {
		if err := configvalue.RefuseIfSecret(value.Key, value.Key, value.Value); err != nil {
			return err
		}
	}
	if f.typeName != "" {
		value.Data, err = parseAs(f.typeName, value.Value)
		if err != nil {
			return err
		}
	}
	if err := s.SetConfig(ctx, value); err != nil {
		return err
	}
	if value.Secret {
		view.WarnOfKey(ctx, cmds.Proc.Err, s)
	}
	return nil
}

// isSecretKey reports whether a key's whole value is a secret, or is declared as one and not set yet.
func isSecretKey(entries []auto.ConfigEntry, projectName, key string) bool {
	return slices.ContainsFunc(entries, func(e auto.ConfigEntry) bool {
		sameKey := e.Key == key || e.Key == projectName+":"+key
		return sameKey && e.Secret && (e.Value.IsSecret() || e.Value.IsNull())
	})
}

// parseAs returns text as a value of the type that --type names.
func parseAs(typeName, text string) (resource.Value, error) {
	v, _ := resource.ParseJSON(text)
	switch {
	case typeName == "string":
		return resource.String(text), nil
	case typeName == "bool" && v.Kind() == resource.KindBool,
		typeName == "float" && v.Kind() == resource.KindNumber,
		typeName == "int" && v.Kind() == resource.KindNumber && !strings.ContainsAny(text, ".eE"):
		return v, nil
	default:
		return v, fmt.Errorf("the value is not of type %q; the types are string, bool, int and float", typeName)
	}
}

func (cmds Commands) setAll() *cobra.Command {
	var plainTexts, secretTexts []string
	var isPath bool
	var document string
	c := &cobra.Command{
		Use:    "set-all",
		Short:  "Set several values, all or none",
		Args:   cmdline.Takes(0, 0),
		PreRun: cmds.Find.AllowNewConfigFile,
	}
	c.RunE = cmds.Find.OnStack(func(ctx context.Context, s *auto.Stack, _ []string) error {
		plain, plainErr := configvalue.ParseAssignments(plainTexts, auto.ConfigValue{Path: isPath})
		secret, secretErr := configvalue.ParseAssignments(secretTexts, auto.ConfigValue{Path: isPath, Secret: true})
		var listed []auto.ConfigValue
		var listErr error
		if document != "" {
			listed, listErr = valuesFromJSON(document)
		}
		if err := errors.Join(plainErr, secretErr, listErr); err != nil {
			return err
		}
		return s.SetConfig(ctx, slices.Concat(plain, secret, listed)...)
	})
	flags := c.Flags()
	flags.StringArrayVar(&plainTexts, "plaintext", nil, "set `key=value` in clear")
	flags.StringArrayVar(&secretTexts, "secret", nil, "set `key=value` sealed")
	flags.StringVar(&document, "json", "", "set the values of a JSON `document` in the shape that config --json prints")
	flags.BoolVar(&isPath, "path", false, pathUsage)
	c.MarkFlagsOneRequired("plaintext", "secret", "json")
	return c
}

// valuesFromJSON reads what `cairn config --json` prints.
func valuesFromJSON(document string) ([]auto.ConfigValue, error) {
	parsed, err := resource.ParseJSON(document)
	if err != nil || parsed.Kind() != resource.KindMap {
		return nil, errors.New(`--json takes an object such as {"app:key": {"value": "text", "secret": false}}`)
	}
	var values []auto.ConfigValue
	for key, entry := range parsed.Fields() {
		value := auto.ConfigValue{Key: key, Data: entry.Field("objectValue"), Secret: entry.Field("secret").IsTrue()}
		if value.Data.IsNull() {
			value.Data = entry.Field("value")
		}
		if value.Data.IsNull() {
			return nil, fmt.Errorf("--json gives no value for %s; "+
				"list secrets with `cairn config --json --show-secrets`", key)
		}
		values = append(values, value)
	}
	return values, nil
}
