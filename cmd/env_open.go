package cmd

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/engine/environment"
	"github.com/cairn/cairn/engine/language/expression"
	"github.com/cairn/cairn/engine/report/progress"
	"github.com/cairn/cairn/state/resource"
)

// open returns the environment, and what the call's optional path leads to in it.
func (e envCall) open(ctx context.Context, reveal bool) (opened *environment.Opened, path resource.Path, v resource.Value, err error) {
	if len(e.args) > 0 {
		if path, err = resource.ParsePath(e.args[0]); err != nil {
			return nil, nil, v, err
		}
	}
	if opened, err = e.Open(ctx, e.Ref, reveal); err != nil {
		return nil, nil, v, err
	}
	v = opened.Values
	for i := 0; i < len(path) && err == nil; i++ {
		v, err = expression.Step(v, append(resource.Keys(e.Name), path[:i]...), path[i])
	}
	return opened, path, v, err
}

func (a *app) envGetCommand() *cobra.Command {
	var definition, reveal, asJSON bool
	c := &cobra.Command{
		Use: "get NAME [PATH]", Short: "Show an environment's values, and where each comes from", Args: takes(1, 2),
		Long: "Without --show-secrets it needs no key, and reads nothing from Vault or AWS.",
	}
	c.RunE = a.onEnvironment(true, func(ctx context.Context, e envCall) error {
		if definition {
			revision, err := e.Read(ctx, e.Ref)
			if err != nil {
				return err
			}
			return a.out.value(strings.TrimSuffix(revision.Definition, "\n"))
		}
		opened, path, v, err := e.open(ctx, reveal)
		if err != nil {
			return err
		}
		if reveal {
			v = v.Reveal()
		}
		if asJSON {
			return a.printJSON(v)
		}
		var rows [][]progress.Span
		var list func(resource.Path, resource.Value)
		list = func(at resource.Path, v resource.Value) {
			if v.Kind() == resource.KindMap && !v.IsSecret() {
				for key, field := range v.Fields() {
					list(at.Child(resource.Key(key)), field)
				}
				return
			}
			rows = append(rows, []progress.Span{strong(at.String()), plain(textOf(v)), muted(opened.Origin(at).String())})
		}
		list(path, v)
		a.out.lines(table([]string{"PATH", "VALUE", "FROM"}, rows))
		return nil
	})
	c.Flags().BoolVar(&definition, "definition", false, "print the YAML as it is stored, with its secrets sealed")
	c.Flags().BoolVar(&reveal, "show-secrets", false, "show secrets in clear")
	jsonFlag(c.Flags(), &asJSON)
	c.MarkFlagsMutuallyExclusive("definition", "show-secrets")
	c.MarkFlagsMutuallyExclusive("definition", "json")
	return c
}

func (a *app) envOpenCommand() *cobra.Command {
	var format string
	c := &cobra.Command{Use: "open NAME [PATH]", Short: "Print an environment's values, secrets in clear", Args: takes(1, 2)}
	spellings := map[string]func(name, value string) string{
		"shell": func(name, value string) string {
			return "export " + name + "=" + shellQuote(value)
		},
		"dotenv": func(name, value string) string {
			return name + "=" + strings.ReplaceAll(strconv.Quote(value), "$", `\$`)
		},
	}
	c.RunE = a.onEnvironment(true, func(ctx context.Context, e envCall) error {
		format = strings.ToLower(format)
		spell := spellings[format]
		if spell == nil && format != "json" && format != "string" || spell != nil && len(e.args) > 0 {
			return errors.New("--format is json or string, or for a whole environment's variables shell or dotenv")
		}
		_, _, v, err := e.open(ctx, true)
		switch v = v.Reveal(); {
		case err != nil:
			return err
		case format == "json":
			return a.printJSON(v)
		case format == "string":
			return a.out.value(textOf(v))
		case v.Field(environment.FilesKey).Len() > 0:
			a.err.warn("the environment's files are left out, since nothing would remove them; `cairn env run` provides them")
		}
		for name, value := range v.Field(environment.VariablesKey).Fields() {
			err = errors.Join(err, a.out.value(spell(name, value.Text())))
		}
		return err
	})
	c.Flags().StringVarP(&format, "format", "f", "json", "the `form`: json, string, shell or dotenv")
	return c
}
