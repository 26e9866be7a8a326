package start

import (
	"cmp"
	"context"
	"slices"

	"github.com/cairn/cairn/cmd/internal/cli/prompt"
	"github.com/cairn/cairn/engine/auto"
	"github.com/cairn/cairn/engine/template"
)

// askSettings asks for whatever the flags have not said, and puts the answers in options.
func askSettings(
	ctx context.Context, ask *prompt.Asker, options *auto.NewProjectOptions, defaults auto.NewProjectOptions,
) (err error) {
	if options.Name == "" {
		options.Name, err = askWithDefault(ctx, ask, "Project name", defaults.Name)
		if err != nil {
			return err
		}
	}
	if options.GenerateOnly {
		return nil
	}
	if options.Stack == "" {
		options.Stack, err = askWithDefault(ctx, ask, "Stack name", defaults.Stack)
		if err != nil {
			return err
		}
	}
	for _, setting := range options.Template.Settings {
		if slices.ContainsFunc(options.Config, func(v auto.ConfigValue) bool { return v.Key == setting.Key }) {
			continue
		}
		value, err := askSetting(ctx, ask, setting)
		if err != nil {
			return err
		}
		options.Config = append(options.Config, auto.ConfigValue{Key: setting.Key, Value: value})
	}
	return nil
}

// askSetting shows neither the answer nor the default of a secret.
func askSetting(ctx context.Context, ask *prompt.Asker, setting template.Setting) (string, error) {
	question := setting.Key
	if setting.Description != "" {
		question += ": " + setting.Description
	}
	if !setting.Secret {
		return askWithDefault(ctx, ask, question, setting.Default)
	}
	answer, err := ask.Hidden(ctx, question+":")
	return cmp.Or(answer, setting.Default), err
}

func askWithDefault(ctx context.Context, ask *prompt.Asker, question, fallback string) (string, error) {
	if fallback != "" {
		question += " (" + fallback + ")"
	}
	answer, err := ask.Line(ctx, question+":")
	return cmp.Or(answer, fallback), err
}
